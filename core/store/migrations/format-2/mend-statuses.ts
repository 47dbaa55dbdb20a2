import { reshape, type Step, type Stored } from '../step';

/** In format 1, declining a later proposal hid the execution before it. */
function mended(status: string, journal: Stored[]): string {
  const ending = journal.findLast(({ kind }) => kind === 'ended');
  if (!ending || (status !== 'rejected' && status !== 'approved-dry-run')) return status;
  if (ending.text.startsWith('The execution failed')) return 'execution-failed';
  return ending.text.startsWith('The execution was cut off') ? 'interrupted' : 'approved-executed';
}

/** A workflow stayed at its gate for good when its change was not made. */
const STRANDED = `stage = 'workflow' AND data ->> 'gate' IS NOT NULL AND incident_id IN
  (SELECT id FROM incidents WHERE status IN ('approved-dry-run', 'execution-failed', 'interrupted', 'closed'))`;
const NOT_MADE = 'Its change was not executed to the end, so the rest is left to a person.';

/** Answers the gate as a denial would, which is how the workflow comes to the same ending when it is run again. */
function escalate(run: Stored): void {
  run.replies.push({ failure: NOT_MADE, at: run.replies.at(-1)?.at ?? 0 });
  Object.assign(run, { gate: null, doing: '' });
  run.progress.ending = { outcome: 'escalated', message: NOT_MADE };
}

export const mendStatuses: Step = {
  database(database) {
    const setStatus = database.prepare('UPDATE incidents SET status = ? WHERE id = ?');
    reshape(database, 'checkpoints', STRANDED, escalate);
    database.exec(`UPDATE incidents SET status = 'escalated' WHERE status IN ('approved-dry-run', 'execution-failed')
      AND id IN (SELECT incident_id FROM checkpoints WHERE stage = 'workflow')`);
    const journalOf = database.prepare('SELECT data FROM journal WHERE incident_id = ? ORDER BY id').pluck();
    const declined: Stored[] = database
      .prepare("SELECT id, status FROM incidents WHERE status IN ('rejected', 'approved-dry-run')")
      .all();
    for (const { id, status } of declined)
      setStatus.run(
        mended(
          status,
          journalOf.all(id).map((data) => JSON.parse(String(data))),
        ),
        id,
      );
    // These records now say more. One that waits is left as it is, since the gate has to see any edit to it.
    database.exec(`UPDATE incidents SET record_stale = 1 WHERE status != 'pending'
      AND id IN (SELECT incident_id FROM proposals WHERE position > 0 OR state != 'rejected')`);
  },
  export({ incident }) {
    if (!incident.workflow) incident.status = mended(incident.status, incident.journal);
  },
};
