import { type JSX, useState } from 'react';
import type { Scenario } from '../../core/remediation/actions/rerun-capture';
import { useOpenedOn } from '../incident/dialogs';
import { update } from '../incident/store';
import { ask } from '../shell/bridge';
import { Field, FormDialog } from '../shell/dialog';

const SCENARIOS: readonly Scenario[] = [
  'auth_failure',
  'registration_reject',
  'registration_timeout',
  'pdu_session_reject_slice',
  'pdu_session_reject_other',
  'pdu_session_timeout',
  'pdu_session_rsp_timeout',
  'sbi_udm_timeout',
  'sbi_nssf_reject',
  'n4_upf_timeout',
];

const ACTIONS: Readonly<Record<string, readonly [label: string, ...args: string[]]>> = {
  restart_nf: ['Restart an NF', 'nf'],
  revert_config: ['Revert a configuration file', 'path'],
  set_config: ['Change one setting', 'path', 'key', 'value'],
  reseed_subscriber: ['Provision a subscriber again', 'imsi'],
  rerun_capture: ['Take a fresh capture', 'scenario'],
  observe_only: ['Change nothing'],
};

const ARGS: Readonly<Record<string, readonly [label: string, hint?: string]>> = {
  nf: ['NF'],
  path: ['File', "From the target's directory."],
  key: ['Key', 'Such as amf.tai[0].tac'],
  value: ['Value'],
  imsi: ['IMSI'],
  scenario: ['Scenario'],
};

export function ChooseDialog(): JSX.Element {
  const { incident_id: id, elements, root_cause } = useOpenedOn();
  const [action, setAction] = useState('restart_nf');
  const [, ...names] = ACTIONS[action] ?? [];
  const suggestions: Record<string, readonly string[]> = {
    nf: elements.map(({ nf }) => nf).filter((nf) => nf !== 'ue'),
    path: elements.flatMap(({ config }) => config ?? []),
    imsi: root_cause?.affected_supis.slice(0, 20).map((supi) => supi.replace('imsi-', '')) ?? [],
    scenario: SCENARIOS,
  };
  const run = async (args: Record<string, string>): Promise<void> =>
    update(await ask('choose', { id, choice: { action, args } }));
  return (
    <FormDialog title="Choose another action" submits={[{ label: 'Propose', tone: 'primary', run }]}>
      <p>It becomes a new proposal with a new hash, and waits for approval like any other.</p>
      <Field label="Action">
        <select value={action} onChange={({ target }) => setAction(target.value)}>
          {Object.entries(ACTIONS).map(([name, [label]]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      {names.map((name) => (
        <Field key={name} label={ARGS[name]?.[0] ?? name} hint={ARGS[name]?.[1]}>
          <input name={name} required list={`known-${name}`} />
          <datalist id={`known-${name}`}>
            {[...new Set(suggestions[name])].map((value) => (
              <option key={value} value={value} />
            ))}
          </datalist>
        </Field>
      ))}
    </FormDialog>
  );
}
