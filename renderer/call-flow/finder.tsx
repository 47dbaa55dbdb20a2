import { type JSX, useEffect, useState } from 'react';
import type { Listed, SubscriberPage } from '../../core/browsing/pages';
import { useAnswer } from '../shell/answer';
import { shortIdentity } from '../shell/labels';
import type { FlowSource } from './sources';

/** A search starts once the typing has paused for this long. */
const PAUSE_MS = 150;

interface Props {
  readonly source: FlowSource;
  /** The list before any search. */
  readonly first: SubscriberPage;
  readonly current: Listed | undefined;
  onChoose(handle: string): void;
  onNone(findsNone: boolean): void;
}

/** A search for subscribers, which shows the first that it finds, and the list to pick another from. */
export function Finder({ source, first, current, onChoose, onNone }: Props): JSX.Element {
  const [typed, setTyped] = useState('');
  const [text, setText] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { value: found, problem } = useAnswer(() => (text ? source.find(text) : undefined), [source, text]);
  useEffect(() => {
    const [best] = found?.subscribers ?? [];
    onNone(found !== undefined && !best);
    if (best) onChoose(best.handle);
  }, [found, onChoose, onNone]);

  const { subscribers, more } = found ?? first;
  const isListed = subscribers.some(({ handle }) => handle === current?.handle);
  const options = current && !isListed ? [current, ...subscribers] : subscribers;
  return (
    <>
      <input
        type="search"
        className="flow-search"
        placeholder="SUPI, TMSI, UE address or TEID"
        aria-label="Find a subscriber"
        maxLength={1000}
        spellCheck={false}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {options.length > 0 && (
        <select
          className="compact"
          aria-label="Subscriber"
          value={current?.handle ?? ''}
          onChange={({ target }) => onChoose(target.value)}
        >
          {!current && <option value="" hidden />}
          {options.map(({ handle, name, outcome }) => (
            <option key={handle} value={handle}>{`${shortIdentity(name)} (${outcome})`}</option>
          ))}
          {more && <option disabled>Search to reach the others</option>}
        </select>
      )}
      <small role="status">
        {problem ?? (found && subscribers.length > 1 && `${more ? 'Over ' : ''}${subscribers.length} match`)}
      </small>
    </>
  );
}
