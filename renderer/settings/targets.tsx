import { type JSX, useEffect, useRef, useState } from 'react';
import type { TargetEntry } from '../../core/incident/targets';
import { ask, messageOf } from '../shell/bridge';
import { Field, fieldsOf } from '../shell/dialog';
import { nfName } from '../shell/labels';
import { Problem } from '../shell/parts';
import { attempt, toast, useShell } from '../shell/store';
import { describeBaseline } from './baseline-offer';
import { unlessDoubled } from './second-click';

export function Targets({ onEdit }: { onEdit: (name: string) => void }): JSX.Element {
  const targets = useShell((shell) => shell.targets);
  const [asked, setAsked] = useState('');
  const act = (label: string, work: () => Promise<unknown>): JSX.Element => (
    <button type="button" className="button small" onClick={unlessDoubled(() => attempt(work))}>
      {label}
    </button>
  );
  /** What cannot be undone takes a second click. */
  const twice = (label: string, name: string, work: () => Promise<unknown>): JSX.Element =>
    asked === `${label} ${name}`
      ? act(`Really ${label.toLowerCase()}`, () => work().then(() => setAsked('')))
      : act(label, async () => setAsked(`${label} ${name}`));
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
          return (
            <tr key={name}>
              <th scope="row">
                <strong>{name}</strong>
              </th>
              <td>
                {kind} <code className="soft">{place}</code>
              </td>
              <td className={baseline ? '' : 'soft'}>{baseline ? describeBaseline(baseline) : 'None'}</td>
              <td>
                <div className="row actions">
                  {kind !== 'manual' && act('Check', () => check(name))}
                  {name !== 'manual' && act('Edit', async () => onEdit(name))}
                  {baseline && twice('Forget baseline', name, () => ask('setBaseline', { target: name, kpis: null }))}
                  {name !== 'manual' && twice('Remove', name, () => ask('removeTarget', { name }))}
                </div>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

interface FormProps {
  /** Without one, it adds a target. */
  readonly editing: TargetEntry | undefined;
  /** An empty name ends the editing. */
  readonly onEdit: (name: string) => void;
}

export function TargetForm({ editing, onEdit }: FormProps): JSX.Element {
  const [kind, setKind] = useState<string>(editing?.definition.kind ?? 'compose');
  const [problem, setProblem] = useState<{ text: string; taken?: string } | null>(null);
  const { targetForms: forms, targets } = useShell();
  const { fields = [] } = forms.find((form) => form.kind === kind) ?? {};
  const before = editing?.typed ?? {};
  const form = useRef<HTMLFormElement>(null);
  const isEditing = editing !== undefined;
  useEffect(() => {
    if (isEditing) form.current?.querySelector<HTMLElement>('input:not([readonly])')?.focus();
  }, [isEditing]);
  const submit = async (event: React.SubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const { name = '', ...typed } = fieldsOf(event.currentTarget);
    try {
      if (editing) await ask('editTarget', { name, fields: { ...typed, kind } });
      else await ask('addTarget', { ...typed, name, kind });
      toast(`${editing ? 'Changed' : 'Added'} the target ${name}.`);
      setProblem(null);
      form.current?.reset();
      onEdit('');
    } catch (error) {
      const names = editing ? [] : targets.map(({ definition }) => definition.name);
      const taken = names.find((each) => each !== 'manual' && each.toLowerCase() === name.toLowerCase());
      setProblem({ text: messageOf(error), taken });
    }
  };
  const taken = problem?.taken;
  return (
    <form ref={form} className="fields" onSubmit={submit}>
      <Field label="Name">
        <input name="name" required defaultValue={before.name} readOnly={isEditing} />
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
            <select name={name} defaultValue={before[name]}>
              <option value="">No</option>
              <option value="yes">Yes</option>
            </select>
          ) : (
            <input name={name} required={required} defaultValue={before[name]} />
          )}
        </Field>
      ))}
      <footer>
        {problem && <Problem>{problem.text}</Problem>}
        <div className="row">
          <button type="submit" className="button primary">
            {editing ? 'Save changes' : 'Add target'}
          </button>
          {(editing || taken) && (
            <button type="button" className="button" onClick={() => onEdit(taken ?? '')}>
              {taken ? `Edit ${taken}` : 'Cancel'}
            </button>
          )}
        </div>
      </footer>
    </form>
  );
}
