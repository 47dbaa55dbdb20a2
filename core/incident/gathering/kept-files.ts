// An incident's own copy of its files, so that they can be moved or deleted. Incidents on the same files share one.
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { DispatchError, messageOf } from '../../errors';
import type { Desk } from '../desk';

export function keptFolder({ home }: Pick<Desk, 'home'>): string {
  return join(home, 'evidence');
}

export function keptPath(desk: Desk, digest: string | null): string | undefined {
  const path = digest === null ? undefined : join(keptFolder(desk), digest);
  return path !== undefined && existsSync(path) ? path : undefined;
}

export function keepFiles(files: readonly { name: string; path: string }[], folder: string, digest: string): void {
  const place = join(folder, digest);
  if (existsSync(place)) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const partial = mkdtempSync(join(folder, 'partial-'));
  try {
    for (const { name, path } of files) {
      const copy = join(partial, name);
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(path, copy, constants.COPYFILE_FICLONE);
      // A log's date gives the year to stamps that have none.
      const { atime, mtime } = statSync(path);
      utimesSync(copy, atime, mtime);
    }
    renameSync(partial, place);
  } catch (error) {
    if (!existsSync(place))
      throw new DispatchError(
        'failed',
        `The evidence could not be kept in ${folder} (${messageOf(error)}). Nothing was stored.`,
      );
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** Deletes the copy, unless an incident still has it. */
export function releaseFiles(desk: Desk, digest: string | null): void {
  const path = keptPath(desk, digest);
  const users = desk.store.rows(
    z.object({ id: z.string() }),
    'SELECT id FROM incidents WHERE kept = ? LIMIT 1',
    digest,
  );
  if (path && users.length === 0) rmSync(path, { recursive: true, force: true });
}
