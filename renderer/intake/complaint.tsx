import { type JSX, useState } from 'react';
import { openPaths } from './store';

/** Triages the same files again, with what was reported. */
export function ComplaintForm({ paths }: { paths: readonly string[] }): JSX.Element {
  const [text, setText] = useState('');
  const submit = (event: React.FormEvent): void => {
    event.preventDefault();
    void openPaths(paths, text.trim());
  };
  return (
    <form className="row" onSubmit={submit}>
      <input
        className="complaint"
        aria-label="What was reported, and by whom"
        placeholder="What was reported? Such as: no data since noon, IMSI 001010000000001"
        maxLength={4000}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <button type="submit" className="button" disabled={text.trim() === ''}>
        Triage with this complaint
      </button>
    </form>
  );
}
