import { type JSX, useEffect, useState } from 'react';
import type { RelayStatus, Request } from '../../electron/contract';
import { ask } from '../shell/bridge';
import { runCommand } from '../shell/commands';
import { Field, fieldsOf } from '../shell/dialog';
import { Problem } from '../shell/parts';
import { attempt } from '../shell/store';

export function RelaySettings(): JSX.Element | null {
  const [status, setStatus] = useState<RelayStatus | null>(null);
  useEffect(() => void attempt(async () => setStatus(await ask('relay'))), []);
  if (!status) return null;
  const { url, problem, hasToken, hasWebex } = status;
  const set = (typed: Request<'setRelay'>): Promise<void> =>
    attempt(async () => setStatus(await ask('setRelay', typed)));
  const submit = (event: React.SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const { host = '', port, token = '' } = fieldsOf(event.currentTarget);
    void set({ host, port: Number(port), token });
  };
  return (
    <>
      <p>
        {url
          ? `Splunk can post to ${url}/fault-alert, and Alertmanager to ${url}/alertmanager.`
          : 'The relay is off: nothing listens.'}{' '}
        Webex is {hasWebex ? 'on' : 'off'}.
      </p>
      <form className="fields" onSubmit={submit}>
        <Field label="Address to listen on">
          <input name="host" required defaultValue={status.host} />
        </Field>
        <Field label="Port">
          <input name="port" type="number" required min={0} max={65_535} defaultValue={status.port} />
        </Field>
        {!hasToken && (
          <Field label="Token" hint="Senders have to give it. Without a keyring, it is kept only until Dispatch quits.">
            <input name="token" type="password" required autoComplete="off" />
          </Field>
        )}
        <footer>
          {problem && <Problem>{problem}</Problem>}
          <div className="row">
            <button type="submit" className="button primary">
              Listen for alerts
            </button>
            {(url || problem) && (
              <button type="button" className="button" onClick={() => void set(null)}>
                Stop listening
              </button>
            )}
            <button type="button" className="button" onClick={() => runCommand('alert')}>
              Paste an alert…
            </button>
          </div>
        </footer>
      </form>
    </>
  );
}
