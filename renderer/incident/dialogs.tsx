import { type JSX, useState } from 'react';
import type { Incident } from '../../core/incident/view';
import { TargetOptions } from '../intake/intake';
import { ask } from '../shell/bridge';
import { Field, FormDialog, Option } from '../shell/dialog';
import { toast } from '../shell/store';
import { liveIncident, showIncident } from './store';

/** The incident as it was when the dialog opened. What the analyst confirms must not change under them. */
export function useOpenedOn(): Incident {
  return useState(liveIncident)[0] as Incident;
}

export function FollowUpDialog(): JSX.Element {
  const { incident_id: id, target: same } = useOpenedOn();
  const run = async ({ target = same }: Record<string, string>): Promise<void> =>
    showIncident(await ask('followUp', { id, target }));
  return (
    <FormDialog title="Follow up" submits={[{ label: 'Follow up', tone: 'primary', run }]}>
      <p>This raises a new, linked incident on the same evidence, with a fresh proposal.</p>
      <Field label="Target">
        <select name="target" defaultValue={same}>
          <TargetOptions />
        </select>
      </Field>
    </FormDialog>
  );
}

export function DeleteDialog(): JSX.Element {
  const { incident_id: id, root_cause, proposals } = useOpenedOn();
  const undoables = proposals.filter(({ standing, undoes, can_undo }) => can_undo && standing && undoes === null);
  return (
    <FormDialog
      title={`Delete “${root_cause?.title ?? id}”?`}
      startOnCancel
      submits={[{ label: 'Delete', tone: 'danger', run: () => ask('remove', { id }) }]}
    >
      <p>
        Its record, journal and episode go with it, and so does Dispatch's copy of its files. Your own files are not
        touched. This cannot be undone.
      </p>
      {undoables.map(({ hash, title }) => (
        <p key={hash}>
          <strong>{`“${title}” stays on the network, and Dispatch can then no longer roll it back.`}</strong>
        </p>
      ))}
    </FormDialog>
  );
}

export function ExportDialog(): JSX.Element {
  const { incident_id: id } = useOpenedOn();
  const run = async ({ as }: Record<string, string>): Promise<void> => {
    const path = await ask('export', { id, as: as === 'report' || as === 'unmasked' ? as : 'replay' });
    if (path) toast(`Wrote ${path}`);
  };
  return (
    <FormDialog title="Export" submits={[{ label: 'Save…', tone: 'primary', run }]}>
      <Option name="as" value="replay" title="Replay file" first>
        Opens read-only in Dispatch on any machine. Identities become pseudonyms, and keys and packets stay here.
      </Option>
      <Option name="as" value="report" title="HTML report">
        One page for a ticket, masked in the same way.
      </Option>
      <Option name="as" value="unmasked" title="Replay file, unmasked">
        Holds real subscriber identities and the trimmed capture, which may contain their keys.
      </Option>
    </FormDialog>
  );
}
