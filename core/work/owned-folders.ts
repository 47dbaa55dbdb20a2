// Temporary things hold subscribers' data, so each lies in a folder beside a lock that its process holds. The folder
// goes when its work ends or the process does. After a kill, the next process to start finds the lock free.
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onExit } from 'signal-exit';
import { codeOf, DispatchError, messageOf } from '../errors';
import { holdLock, isLocked } from '../store/process-lock';

const PREFIX = 'dispatch-work-';
/** What each holds, in the order of their making. Until `TAKEN` is there, a free lock only means that it is new. */
const [LOCK, TAKEN, FILES] = ['lock', 'taken', 'files'];

export interface OwnedFolder {
  readonly path: string;
  remove(): void;
}

/** An empty folder under `parent`, which only this user can read. What is to last, it too, is renamed away. */
export function ownFolder(parent: string): OwnedFolder {
  const { holder, unlock } = take(parent);
  // This also answers SIGINT, SIGTERM and SIGHUP, which then wait for the event loop: long work belongs in a worker.
  const forget = onExit(() => dismantle(holder, unlock));
  return {
    path: join(holder, FILES),
    remove() {
      dismantle(holder, unlock);
      forget();
    },
  };
}

export async function withOwnedFolder<Result>(
  parent: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = ownFolder(parent);
  try {
    return await work(folder.path);
  } finally {
    folder.remove();
  }
}

/** Removes the owned folders in `parent` whose process has ended. */
export function sweepAbandoned(parent: string): void {
  const holders = namesIn(parent).flatMap((name) => (name.startsWith(PREFIX) ? join(parent, name) : []));
  for (const holder of holders)
    if (isOwnFolder(holder) && existsSync(join(holder, TAKEN)) && !isLocked(join(holder, LOCK))) dismantle(holder);
}

/** The temporary folder is shared with other users, whose folders and links are not ours to follow. */
export function isOwnFolder(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === (process.getuid?.() ?? stats.uid);
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

/** A worker that is being stopped may still add a file, hence the retries. */
export function removePath(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

function take(parent: string): { holder: string; unlock: () => void } {
  try {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    const holder = mkdtempSync(join(parent, PREFIX));
    const unlock = holdLock(join(holder, LOCK));
    writeFileSync(join(holder, TAKEN), '');
    mkdirSync(join(holder, FILES), { mode: 0o700 });
    return { holder, unlock };
  } catch (error) {
    throw new DispatchError('failed', `${parent} cannot be written to (${messageOf(error)}). Nothing was stored.`);
  }
}

/** The files go first, so that a kill midway leaves a folder that the next sweep still knows. */
function dismantle(holder: string, unlock?: () => void): void {
  removePath(join(holder, FILES));
  unlock?.();
  removePath(holder);
}
