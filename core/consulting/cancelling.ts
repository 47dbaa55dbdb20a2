// Cancel goes through the store, so it reaches a model's run whatever began it, in whichever process.
import type { Opinion } from '../diagnosis/model/opinion';
import { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { holdLease } from '../incident/leases';
import { writeRecord } from '../incident/record/record-file';
import { opinionLease } from '../incident/view';

const LOOK_EVERY_MS = 200;

export const CANCELLED = 'It was cancelled.';

/** It shows at once, even if the process that was asking has died. */
export function cancelModel(desk: Desk, id: string): void {
  const file = CaseFile.open(desk, id);
  desk.store.atomically(() => {
    const opinion = file.load('opinion');
    if (opinion?.status !== 'running') return;
    file.save('opinion', { ...opinion, status: 'cancelled', notes: [...opinion.notes, CANCELLED] });
    file.note({ kind: 'noted', text: "Cancelled the model's investigation" });
  });
  writeRecord(file);
}

/** Not once it has been cancelled, or its incident has been deleted or given other evidence. */
export function isWanted(file: CaseFile, { deadline }: Opinion): boolean {
  const stored = file.load('opinion');
  return stored?.deadline === deadline && stored.status === 'running';
}

/** Gives `work` a signal that also aborts when the opinion is no longer wanted. */
export async function whileWanted<Result>(
  file: CaseFile,
  opinion: Opinion,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const unwanted = new AbortController();
  // A store that cannot be read, as when the window has closed, is a reason to stop too.
  const look = (): Promise<void> =>
    Promise.try(() => (isWanted(file, opinion) ? undefined : unwanted.abort())).catch(() => unwanted.abort());
  const release = holdLease(file.desk, opinionLease(file, opinion));
  const timer = setInterval(look, LOOK_EVERY_MS);
  try {
    return await work(AbortSignal.any([signal, unwanted.signal]));
  } finally {
    clearInterval(timer);
    await Promise.try(release).catch(() => {});
  }
}
