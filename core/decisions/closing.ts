import { DispatchError } from '../errors';
import { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { eraseDeleted, markDeleted } from '../incident/erasing';
import { remember } from '../incident/memory';
import { writeRecord } from '../incident/record/record-file';
import type { Outcome, Status } from '../incident/states';
import { unshelve } from '../incident/traces/shelf';
import { canClose, type Incident, viewOf } from '../incident/view';
import type { Draft } from '../memory/drafts';
import { draftLesson } from './lessons';

const WHY_NOT: Readonly<Partial<Record<Status, string>>> = {
  closed: 'it is already closed',
  executing: 'it is still executing',
  pending: 'it is pending, and has to be decided first',
  investigating: 'it is still being investigated',
};

/** Only a person closes an incident, and only one on which something was executed. */
export function close(
  desk: Desk,
  id: string,
  outcome: Outcome,
  evidence?: string,
): { incident: Incident; draft: Draft | null } {
  const file = CaseFile.open(desk, id);
  const draft = desk.store.atomically(() => {
    const { status } = file.row;
    if (!canClose(status, file.proposals)) {
      throw new DispatchError(
        'refused',
        `${id} cannot be closed: ${WHY_NOT[status] ?? `it is ${status}, and nothing was executed. To go on, follow it up`}.`,
      );
    }
    file.set({ status: 'closed', outcome, outcome_evidence: evidence || null });
    file.note({ kind: 'closed', text: `Closed as ${outcome}`, outcome });
    remember(file);
    return draftLesson(file);
  });
  writeRecord(file);
  return { incident: viewOf(file), draft };
}

/** Removes the incident with its evidence, record, journal and episode. */
export function deleteIncident(desk: Desk, id: string): void {
  const file = CaseFile.open(desk, id);
  const { kept } = file.row;
  desk.store.atomically(() => {
    if (file.row.status === 'executing')
      throw new DispatchError('refused', `${id} is executing, and cannot be deleted until that has ended.`);
    desk.store.change('DELETE FROM incidents WHERE id = ?', file.id);
    desk.store.change('DELETE FROM journal WHERE incident_id = ?', file.id);
    markDeleted(desk, file.id);
  });
  unshelve(desk, kept);
  eraseDeleted(desk);
}
