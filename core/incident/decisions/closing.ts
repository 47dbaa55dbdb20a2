import { readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DispatchError } from '../../errors';
import { type Draft, draftOf, writeDraft } from '../../memory/drafts';
import { signatureOf } from '../../memory/episode';
import { applicable, bind } from '../../memory/runbook';
import { VOCABULARY } from '../../remediation/actions';
import { CaseFile } from '../case-file';
import type { Desk } from '../desk';
import { releaseFiles } from '../gathering/kept-files';
import { ownRunbooks, remember, runbookShelves } from '../memory';
import { writeRecord } from '../record/record-file';
import type { Outcome, Status } from '../states';
import { canClose, type Incident, recordPath, viewOf } from '../view';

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
    file.note({ kind: 'closed', text: `Closed as ${outcome}` });
    remember(file);
    const lesson = outcome === 'resolved' ? lessonOf(file) : null;
    if (lesson) {
      writeDraft(lesson);
      file.note({ kind: 'noted', text: `Drafted the runbook ${lesson.path}` });
    }
    return lesson;
  });
  writeRecord(file);
  return { incident: viewOf(file), draft };
}

/** A draft, if a real action cured it and no runbook says so yet. */
function lessonOf(file: CaseFile): Draft | null {
  const { desk, proposals } = file;
  const executed = proposals.filter(({ state }) => state === 'approved-executed');
  const cure = executed.find(
    ({ cause, proposal }) => cause === 0 && proposal.action !== 'observe_only' && VOCABULARY.has(proposal.action),
  );
  if (!cure || executed.some(({ cause }) => cause < 0)) return null;
  const { root_cause } = file.need('diagnosis');
  const signature = signatureOf(root_cause, file.need('facts'), file.row.target);
  const { shipped, operator } = runbookShelves(desk);
  const { action, args } = cure.proposal;
  const same = [...operator.runbooks, ...shipped.runbooks].filter((runbook) =>
    bind(runbook, signature).some(
      (choice) =>
        choice.action === action && Object.entries(choice.args).every(([name, value]) => args[name]?.endsWith(value)),
    ),
  );
  return applicable(same, signature).length > 0
    ? null
    : draftOf(ownRunbooks(desk), file.id, root_cause.title, signature, cure.proposal, desk.now());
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
  });
  releaseFiles(desk, kept);
  const folder = dirname(recordPath(file));
  for (const name of readdirSync(folder))
    if (name === `${file.id}.md` || name.startsWith(`${file.id}.md.edited-`)) rmSync(join(folder, name));
}
