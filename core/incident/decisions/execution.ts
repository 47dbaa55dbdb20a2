// Runs an approved proposal once. Each command is journalled before it starts, so a crash can never cause a second run.
import * as z from 'zod';
import { DispatchError } from '../../errors';
import { describeOperation, type Proposal } from '../../remediation/proposal';
import { CaseFile, ITSELF, type Queued, waitingIn } from '../case-file';
import type { Desk } from '../desk';
import { remember } from '../memory';
import { writeRecord } from '../record/record-file';
import { compareCaptured, LONGEST_OUTPUT, runChecks } from './checking';
import { isGone, thisProcess } from './leases';

export type OnOutput = (text: string) => void;

export function claimRunner({ desk, id }: CaseFile, { position }: Queued): void {
  desk.store.change(
    'UPDATE proposals SET runner = ? WHERE incident_id = ? AND position = ?',
    thisProcess(desk),
    id,
    position,
  );
}

/** How many executions have ended on the incident's target. */
export function executionsSoFar(file: CaseFile): number {
  return file.desk.store.rows(
    z.object({ position: z.int() }),
    "SELECT position FROM proposals JOIN incidents ON id = incident_id WHERE target = ? AND runner IS NOT NULL AND state != 'executing'",
    file.row.target,
  ).length;
}

/** `executions` is the count from before the drift check, which says nothing of a change that was made after it. */
export function refuseBusyTarget(file: CaseFile, { operations }: Proposal, executions: number): void {
  const { target } = file.row;
  if (!operations.some((operation) => 'argv' in operation)) return;
  const [busy] = CaseFile.where(file.desk, "status = 'executing' AND target = ?", target);
  if (!busy && executionsSoFar(file) === executions) return;
  throw new DispatchError(
    'refused',
    `${busy ? `${busy.id} is executing` : 'Another fix has just been executed'} on ${target}, and one execution runs on a target at a time. Nothing was decided. Approve again when it has ended.`,
  );
}

/** True if every operation succeeded. The first that fails ends it. */
export async function execute(file: CaseFile, queued: Queued, onOutput: OnOutput = () => {}): Promise<boolean> {
  const { desk } = file;
  const { operations, hash } = queued.proposal;
  const captured: string[] = [];
  writeRecord(file);
  for (const operation of operations) {
    const text = describeOperation(operation);
    if ('byHand' in operation) {
      file.note({ kind: 'confirmed', text: `The analyst confirmed having done this by hand: ${text}`, hash });
      continue;
    }
    desk.store.atomically(() => {
      if (stateOf(file, queued) !== 'executing')
        throw new DispatchError(
          'failed',
          `${file.id} was marked as interrupted, so its remaining commands were not run.`,
        );
      file.note({ kind: 'started', text: `Started: ${text}`, hash });
    });
    onOutput(`$ ${text}\n`);
    const { exitCode, stdout, output, failure } = await desk.run(operation, onOutput);
    if (operation.captures) captured.push(stdout);
    file.note({
      kind: 'finished',
      text: failure ? `Failed, as ${failure}: ${text}` : `Succeeded (exit code 0): ${text}`,
      hash,
      exit_code: exitCode,
      output: output.slice(-LONGEST_OUTPUT),
    });
    if (failure) {
      settle(file, queued, 'execution-failed', 'The execution failed. It is not run again by itself.');
      return false;
    }
  }
  settle(
    file,
    queued,
    'approved-executed',
    operations.length > 0 ? 'The execution is complete.' : 'There was nothing to execute.',
  );
  for (const printed of captured) await compareCaptured(file, printed, hash);
  await runChecks(file, queued.proposal);
  return true;
}

function stateOf(file: CaseFile, { position }: Pick<Queued, 'position'>): Queued['state'] | undefined {
  return file.proposals.find((each) => each.position === position)?.state;
}

function settle(
  file: CaseFile,
  queued: Pick<Queued, 'position'>,
  state: 'approved-executed' | 'execution-failed' | 'interrupted',
  text: string,
): void {
  file.desk.store.atomically(() => {
    if (stateOf(file, queued) !== 'executing') return;
    file.move(queued, state);
    // What waits behind it was proposed for a network on which it had worked.
    if (state !== 'approved-executed') for (const each of waitingIn(file.proposals)) file.move(each, 'dropped');
    file.note({ actor: ITSELF, kind: 'ended', text });
    const goesOn = state === 'approved-executed' && file.load('workflow') !== undefined;
    file.set({ status: goesOn ? 'investigating' : waitingIn(file.proposals).length > 0 ? 'pending' : state });
    remember(file);
  });
}

const Runner = z.object({ incident_id: z.string(), position: z.int(), runner: z.string() });

/** Marks the executions whose process has gone. They are never run again: the journal shows which commands had begun. */
export function markInterrupted(desk: Desk): void {
  for (const runner of desk.store.rows(Runner, "SELECT * FROM proposals WHERE state = 'executing'")) {
    if (isGone(desk, runner.runner))
      settle(
        CaseFile.open(desk, runner.incident_id),
        runner,
        'interrupted',
        'The execution was cut off. A command that started and has no result may or may not have taken effect. Nothing is run again by itself.',
      );
  }
}
