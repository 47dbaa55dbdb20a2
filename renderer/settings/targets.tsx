import { type JSX, useState } from 'react';
import { ask, messageOf } from '../shell/bridge';
import { Field, fieldsOf } from '../shell/dialog';
import { nfName } from '../shell/labels';
import { Problem } from '../shell/parts';
import { attempt, toast, useShell } from '../shell/store';

export function Targets(): JSX.Element {
  const targets = useShell((shell) => shell.targets);
  const [removing, setRemoving] = useState('');
  const act = (label: string, work: () => Promise<unknown>): JSX.Element => (
    <button type="button" className="button small" onClick={() => void attempt(work)}>
      {label}
    </button>
  );
  const check = async (name: string): Promise<void> =>
    toast(`${name} lists: ${(await ask('checkTarget', { name })).map(nfName).join(', ') || 'no known NF'}.`);
  return (
    <table className="table">
      <thead>
        <tr>
          <th>Name</th>
          <th>Kind</th>
          <th>Baseline</th>
          <th className="number">Actions</th>
        </tr>
      </thead>
      <tbody>
        {targets.map(({ definition, baseline, place }) => {
          const { name, kind } = definition;
          const registration = baseline?.procedures.registration;
          return (
            <tr key={name}>
              <th scope="row">
                <strong>{name}</strong>
              </th>
              <td>
                {kind} <code className="soft">{place}</code>
              </td>
              <td className={baseline ? '' : 'soft'}>
                {baseline
                  ? `${registration?.attempts ?? 0} registrations${registration?.latency ? `, median ${Math.round(registration.latency.median_ms)} ms` : ''}`
                  : 'None'}
              </td>
              <td>
                <div className="row actions">
                  {kind !== 'manual' && act('Check', () => check(name))}
                  {baseline && act('Forget baseline', () => ask('setBaseline', { target: name, kpis: null }))}
                  {name !== 'manual' &&
                    (removing === name
                      ? act('Really remove', () => ask('removeTarget', { name }))
                      : act('Remove', async () => setRemoving(name)))}
                </div>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export function AddTarget(): JSX.Element {
  const [kind, setKind] = useState('compose');
  const [problem, setProblem] = useState('');
  const forms = useShell((shell) => shell.targetForms);
  const { fields = [] } = forms.find((form) => form.kind === kind) ?? {};
  const submit = async (event: React.SubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const form = event.currentTarget;
    try {
      await ask('addTarget', { ...fieldsOf(form), kind });
      setProblem('');
      form.reset();
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  return (
    <form className="fields" onSubmit={submit}>
      <Field label="Name">
        <input name="name" required />
      </Field>
      <Field label="Kind">
        <select value={kind} onChange={({ target }) => setKind(target.value)}>
          {forms.map(({ kind: value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      {fields.map(({ name, label, hint, required, type }) => (
        <Field key={name} label={label} hint={hint}>
          {type === 'switch' ? (
            <select name={name}>
              <option value="">No</option>
              <option value="yes">Yes</option>
            </select>
          ) : (
            <input name={name} required={required} />
          )}
        </Field>
      ))}
      <footer>
        {problem && <Problem>{problem}</Problem>}
        <button type="submit" className="button primary">
          Add target
        </button>
      </footer>
    </form>
  );
}
