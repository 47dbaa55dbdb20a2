// The folder of each trace, named by its digest, so that the originals can go. Incidents on the same files share one.
// A copy is made in a folder that the process owns, and takes its place in the transaction that gives it an owner in the
// store. So it is never without one, and whoever holds the store's write lock can tell what is left over.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { namesIn, removePath, withOwnedFolder } from '../../work/owned-folders';
import type { Desk } from '../desk';

/** Every folder in `evidence/` that something in the store owns. */
const OWNED_IN_STORE = 'SELECT kept AS name FROM incidents WHERE kept IS NOT NULL UNION SELECT kept FROM traces';
/** What Dispatch puts there, with the temporary names of 0.1.0. Anything else is somebody's own. */
const MADE_BY_DISPATCH = /^([0-9a-f]{64}|partial-\w{6}|opened\.pcapng)$/;

const ID_DIGITS = 12;

export function traceIdOf(digest: string): string;
export function traceIdOf(digest: string | null): string | null;
export function traceIdOf(digest: string | null): string | null {
  return digest && `trc-${digest.slice(0, ID_DIGITS)}`;
}

export function digestsWithId(desk: Desk, id: string): string[] {
  return [...ownedInStore(desk)].filter((digest) => traceIdOf(digest) === id.toLowerCase());
}

export function keptFolder({ home }: Pick<Desk, 'home'>): string {
  return join(home, 'evidence');
}

export function keptPath(desk: Desk, digest: string | null): string | undefined {
  const path = digest === null ? undefined : join(keptFolder(desk), digest);
  return path !== undefined && existsSync(path) ? path : undefined;
}

/** A folder of this process, on the same file system as the kept files. */
export function withStaging<Result>(desk: Desk, work: (staging: string) => Promise<Result>): Promise<Result> {
  return withOwnedFolder(keptFolder(desk), work);
}

/** Runs `own`, which writes the owner into the store, and puts the staged folder `name` in place, as one step. */
export function adoptStaged<Result>(desk: Desk, staging: string, name: string | null, own: () => Result): Result {
  return desk.store.atomically(() => {
    // A folder that a killed process left under this name may be half removed.
    if (name !== null && !ownedInStore(desk).has(name)) removePath(join(keptFolder(desk), name));
    const result = own();
    if (name !== null && existsSync(join(staging, name)) && !keptPath(desk, name))
      renameSync(join(staging, name), join(keptFolder(desk), name));
    return result;
  });
}

/** Deletes the copy, unless something in the store still owns it. */
export function releaseFiles(desk: Desk, digest: string | null): void {
  if (digest !== null) removeOwnerless(desk, [digest]);
}

export function sweepOwnerless(desk: Desk): void {
  const owned = ownedInStore(desk);
  const suspects = namesIn(keptFolder(desk)).filter((name) => MADE_BY_DISPATCH.test(name) && !owned.has(name));
  if (suspects.length > 0) removeOwnerless(desk, suspects);
}

function removeOwnerless(desk: Desk, names: readonly string[]): void {
  desk.store.atomically(() => {
    const owned = ownedInStore(desk);
    for (const name of names) if (!owned.has(name)) removePath(join(keptFolder(desk), name));
  });
}

function ownedInStore({ store }: Desk): Set<string> {
  return new Set(store.rows(z.object({ name: z.string() }), OWNED_IN_STORE).map(({ name }) => name));
}
