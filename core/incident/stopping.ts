// Stops a command that hangs. The request goes in the journal, where whichever process is running the command sees it.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { DispatchError } from '../errors';
import { CaseFile } from './case-file';
import type { Desk } from './desk';
import { writeRecord } from './record/record-file';
import { type Incident, isChecking, viewOf } from './view';

const LOOK_EVERY_MS = 200;
/** A command gets 5 s to end by itself before it is killed. */
const PATIENCE_MS = 15_000;

const isRunning = (file: CaseFile): boolean => file.row.status === 'executing' || isChecking(file);

function askToStop(file: CaseFile): void {
  file.note({ kind: 'stop-asked', text: 'Asked to stop what was running' });
}

function timesAsked({ desk, id }: CaseFile): number {
  return desk.store.rows(
    z.object({ id: z.int() }),
    "SELECT id FROM journal WHERE incident_id = ? AND data ->> 'kind' = 'stop-asked'",
    id,
  ).length;
}

/** The same desk, whose commands end when `signal` is aborted. */
export function stoppable(desk: Desk, signal: AbortSignal | undefined): Desk {
  return { ...desk, run: (command, onOutput, into) => desk.run(command, onOutput, into, signal) };
}

/** The signal that `work` gets is aborted when anyone asks for a stop from now on, and when the host's `own` is. */
export async function untilStopped<Result>(
  file: CaseFile,
  own: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const [stopped, before] = [new AbortController(), timesAsked(file)];
  // The command matters more than the watch on it, so a store that is busy or full does not end it.
  const look = (): unknown => Promise.try(() => timesAsked(file) > before && stopped.abort()).catch(() => {});
  const onOwn = (): void => {
    stopped.abort();
    Promise.try(() => isRunning(file) && askToStop(file)).catch(() => {});
  };
  const watch = setInterval(look, LOOK_EVERY_MS);
  if (own?.aborted) stopped.abort();
  own?.addEventListener('abort', onOwn);
  try {
    return await work(stopped.signal);
  } finally {
    clearInterval(watch);
    own?.removeEventListener('abort', onOwn);
  }
}

/** Stops the incident's execution or check, and waits until it has ended. */
export async function stop(desk: Desk, id: string): Promise<Incident> {
  const file = CaseFile.open(desk, id);
  desk.store.atomically(() => {
    if (!isRunning(file)) throw new DispatchError('refused', `Nothing is running for ${id}: it is ${file.row.status}.`);
    askToStop(file);
  });
  for (let waited = 0; isRunning(file); waited += LOOK_EVERY_MS) {
    if (waited > PATIENCE_MS)
      throw new DispatchError(
        'failed',
        `The process that is running the command of ${id} has not answered, and may be suspended. It will stop when it wakes.`,
      );
    await sleep(LOOK_EVERY_MS);
  }
  writeRecord(file);
  return viewOf(file);
}
