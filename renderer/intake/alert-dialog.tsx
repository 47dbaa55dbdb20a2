import { type JSX, useState } from 'react';
import { openIncident } from '../incident/store';
import { ask } from '../shell/bridge';
import { Field, FormDialog } from '../shell/dialog';
import { toast, useShell } from '../shell/store';

export function AlertDialog(): JSX.Element {
  const [text, setText] = useState('');
  const router = useShell(({ targets }) => targets.find(({ definition }) => 'platform' in definition)?.definition.name);
  const result = {
    alert_def_id: 'AD000002',
    device_name: router ?? 'edge-1',
    neighbor_ip: '192.0.2.2',
    vrf_name: 'default',
    neighbor_as: '65002',
  };
  const run = async (): Promise<void> => {
    const [{ incident_id = null, folded = false } = {}] = await ask('alert', { text });
    if (incident_id) await openIncident(incident_id);
    if (folded || !incident_id)
      toast(incident_id ? 'It repeats this incident.' : 'That is the end of an alert that was never seen to begin.');
  };
  return (
    <FormDialog title="Paste an alert" submits={[{ label: 'Send', tone: 'primary', run }]}>
      <Field label="A Splunk or Alertmanager webhook's body">
        <textarea className="mono" required rows={12} value={text} onChange={({ target }) => setText(target.value)} />
      </Field>
      <div className="row">
        <button
          type="button"
          className="button small"
          onClick={() => setText(JSON.stringify({ search_name: 'BGP neighbour shut down', result }, null, 2))}
        >
          Use a sample
        </button>
      </div>
    </FormDialog>
  );
}
