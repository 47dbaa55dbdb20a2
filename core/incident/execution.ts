// Runs an approved proposal once. Each command is journalled before it starts, so a crash can never cause a second run.
import * as z from 'zod';
import { DispatchError, messageOf } from '../errors';
import { describeOperation, type Proposal } from '../remediation/proposal';
import { printable } from '../wording';
import { CaseFile, ITSELF, type Queued, waitingIn } from './case-file';
import { keptOutput, runChecks } from './checking';
import type { Desk } from './desk';
import { isGone, thisProcess } from './leases';
import { ledgerOf, statusOf } from './ledger';
import { remember } from './memory';
import { writeRecord } from './record/record-file';
import { giveUp } from './workflow-checkpoint';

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

const UNSURE = 'may or may not have taken effect';

/** True if every operation succeeded. The first that fails ends it, and so does `signal`. */
export async function execute(
  file: CaseFile,
  queued: Queued,
  signal: AbortSignal,
  onOutput: OnOutput = () => {},
): Promise<boolean> {
  const captured: string[] = [];
  const ending = await runOperations(file, queued, captured, signal, onOutput).catch((error) => {
    // This process lives on, so no other would ever take the execution for ended.
    const text = printable(`The execution broke off: ${messageOf(error)} A command that has no result ${UNSURE}.`);
    settle(file, queued, { state: 'interrupted', text });
    throw error;
  });
  settle(file, queued, ending);
  if (ending.state !== 'approved-executed') return false;
  await runChecks(file, queued, captured, signal);
  return true;
}

interface Ending {
  readonly state: 'approved-executed' | 'execution-failed' | 'interrupted';
  readonly text: string;
  /** Why the command failed, for a workflow to end with. */
  readonly failure?: string;
}

/** What its capture commands print is added to `captured`. */
async function runOperations(
  file: CaseFile,
  { proposal: { operations, hash } }: Queued,
  captured: string[],
  signal: AbortSignal,
  onOutput: OnOutput,
): Promise<Ending> {
  writeRecord(file);
  for (const operation of operations) {
    const text = describeOperation(operation);
    if (signal.aborted)
      return {
        state: 'interrupted',
        text: 'The execution was stopped before its next command, and the rest did not run.',
      };
    if ('byHand' in operation) {
      file.note({ kind: 'confirmed', text: `The analyst confirmed having done this by hand: ${text}`, hash });
      continue;
    }
    file.desk.store.atomically(() => {
      if (file.row.status !== 'executing')
        throw new DispatchError(
          'failed',
          `${file.id} was marked as interrupted, so its remaining commands were not run.`,
        );
      file.note({ kind: 'started', text: `Started: ${text}`, hash });
    });
    onOutput(`$ ${text}\n`);
    const { exitCode, stdout, output, failure } = await file.desk.run(operation, onOutput, undefined, signal);
    if (operation.captures) captured.push(stdout);
    const finished = { kind: 'finished', hash, exit_code: exitCode, output: keptOutput(output) } as const;
    if (failure && signal.aborted) {
      file.note({ ...finished, result: 'inconclusive', text: `Stopped: ${text}` });
      return {
        state: 'interrupted',
        text: `The execution was stopped. The command that was running ${UNSURE}, and on another host may still be running. The rest did not run.`,
      };
    }
    if (failure) {
      file.note({ ...finished, result: 'failed', text: `Failed, as ${failure}: ${text}` });
      return { state: 'execution-failed', text: 'The execution failed. It is not run again by itself.', failure };
    }
    file.note({ ...finished, result: 'passed', text: `Succeeded (exit code 0): ${text}` });
  }
  return {
    state: 'approved-executed',
    text: operations.length > 0 ? 'The execution is complete.' : 'There was nothing to execute.',
  };
}

/** Sets the status that the proposals now amount to. Call it in the transaction that moved them, after its journal entry. */
export function updateStatus(file: CaseFile): void {
  file.set({ status: statusOf(ledgerOf(file.proposals, file.journal), file.row.outcome !== null) });
}

function settle(file: CaseFile, { position }: Pick<Queued, 'position'>, { state, text, failure }: Ending): void {
  file.desk.store.atomically(() => {
    const queued = file.proposals.find((each) => each.position === position);
    if (queued?.state !== 'executing') return;
    file.move(queued, state);
    // What waits behind it was proposed for a network on which it had worked.
    if (state !== 'approved-executed') for (const each of waitingIn(file.proposals)) file.move(each, 'dropped');
    file.note({ actor: ITSELF, kind: 'ended', text });
    const { title } = queued.proposal;
    // The status of an interruption outlasts the workflow's ending, as it warns that the router's state is unknown.
    if (state === 'interrupted') giveUp(file, `“${title}” was cut short, and ${UNSURE}.`);
    updateStatus(file);
    if (state === 'execution-failed')
      giveUp(file, `“${title}” failed, as ${failure}. Part of it may have taken effect.`);
    if (state === 'approved-executed' && file.load('workflow')) file.set({ status: 'investigating' });
    remember(file);
  });
}

const Runner = z.object({ incident_id: z.string(), position: z.int(), runner: z.string() });

/** Marks the executions whose process has gone. They are never run again: the journal shows which commands had begun. */
export function markInterrupted(desk: Desk): void {
  for (const runner of desk.store.rows(Runner, "SELECT * FROM proposals WHERE state = 'executing'")) {
    if (isGone(desk, runner.runner))
      settle(CaseFile.open(desk, runner.incident_id), runner, {
        state: 'interrupted',
        text: `The execution was cut off. A command that started and has no result ${UNSURE}. Nothing is run again by itself.`,
      });
  }
}
