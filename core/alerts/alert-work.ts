// Investigates the incidents that alerts have raised. It may talk to routers and wait, so only some hosts do it.
import { setTimeout as sleep } from 'node:timers/promises';
import { consult } from '../consulting/second-opinion';
import { messageOf } from '../errors';
import { CaseFile, ITSELF } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { markInterrupted } from '../incident/execution';
import { withLease } from '../incident/leases';
import { advance } from '../incident/pipeline';
import { writeRecord } from '../incident/record/record-file';
import { gatherFor } from '../incident/survey';
import { targetNamed } from '../incident/targets';
import { adoptStaged, withStaging } from '../incident/traces/kept-files';
import { MANUAL } from '../remediation/targets/manual';
import { printable } from '../wording';
import { Alert } from '../workflows/alert';
import { newRun } from './workflow-context';
import { driveWorkflow } from './workflow-run';

const AT_ONCE = 16;
const LOOK_EVERY_MS = 250;

async function triageCore(file: CaseFile): Promise<void> {
  if (file.row.kept) return advance(file);
  const event = file.need('event');
  await withStaging(file.desk, async (staging) => {
    const { facts, ...gathered } = await gatherFor(file.desk, event, event.time_window, staging);
    // The alert says that something is wrong, and the evidence has to say what.
    const reported = file
      .need('facts')
      .evidence.slice(-1)
      .map((item) => ({ ...item, about: null, alarm: false }));
    adoptStaged(file.desk, staging, gathered.kept, () =>
      file.keep({ ...gathered, facts: { ...facts, evidence: [...facts.evidence, ...reported] } }),
    );
  });
  await advance(file);
}

/** Takes it to the gate or to its end, unless another process is doing so. Then it gives false. */
function investigateAlert(file: CaseFile, signal: AbortSignal = new AbortController().signal): Promise<boolean> {
  return withLease(file.desk, `incident ${file.id}`, async () => {
    if (file.row.status !== 'investigating') return;
    try {
      const { name, device } = targetNamed(file.desk, file.row.target);
      if (device || name === MANUAL)
        return await driveWorkflow(
          file,
          file.load('workflow') ?? newRun(file, Alert.parse(file.need('event').alert)),
          signal,
        );
      await triageCore(file);
      await consult(file.desk, file.id, signal);
    } catch (error) {
      if (signal.aborted || file.row.status !== 'investigating') return;
      file.desk.store.atomically(() => {
        file.note({
          actor: ITSELF,
          kind: 'concluded',
          text: printable(`The investigation failed: ${messageOf(error)}`),
        });
        file.set({ status: 'failed' });
      });
      writeRecord(file);
    }
  });
}

/** For a command that has to show the result, whichever process gets to do the work. */
export async function seeThrough(file: CaseFile, signal?: AbortSignal): Promise<void> {
  while (file.row.status === 'investigating' && !signal?.aborted && !(await investigateAlert(file, signal)))
    await sleep(LOOK_EVERY_MS);
}

export const waitingAlerts = (desk: Desk): CaseFile[] =>
  CaseFile.where(desk, "status = 'investigating' AND alert_key IS NOT NULL ORDER BY created_at");

/** Until `signal`, works through new alerts and through those that a process which died left behind. */
export async function workOnAlerts(
  desk: Desk,
  signal: AbortSignal,
  onProblem: (error: unknown) => void,
): Promise<void> {
  const working = new Map<string, Promise<unknown>>();
  while (!signal.aborted) {
    try {
      markInterrupted(desk);
      for (const file of waitingAlerts(desk)) {
        if (working.size >= AT_ONCE) break;
        if (working.has(file.id)) continue;
        const work = investigateAlert(file, signal).catch(onProblem);
        working.set(
          file.id,
          work.then((wasOurs) => sleep(wasOurs ? 0 : LOOK_EVERY_MS)).finally(() => working.delete(file.id)),
        );
        // A storm must not keep the relay from answering.
        await sleep(0);
      }
      for (const file of CaseFile.where(desk, "record_stale AND status != 'investigating'")) writeRecord(file);
    } catch (error) {
      onProblem(error);
    }
    await Promise.race([sleep(LOOK_EVERY_MS), ...working.values()]);
  }
  await Promise.all(working.values());
}
