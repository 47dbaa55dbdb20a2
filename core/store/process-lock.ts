// A file that is locked for as long as its process lives. The system lifts the lock however the process ends, so the
// answer rests on no clock, and on no process id, which is handed out again and differs inside a container.
// SQLite does the locking, since Node has no call for it.
import { closeSync, existsSync, openSync } from 'node:fs';
import Sqlite, { type Database } from 'better-sqlite3';
import { codeOf } from '../errors';

/** A connection that was collected would give its lock up. */
const held = new Set<Database>();

/** Makes the file, which must be new, and locks it. Gives the function that lets it go. */
export function holdLock(path: string): () => void {
  closeSync(openSync(path, 'wx', 0o600));
  const lock = new Sqlite(path);
  lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  held.add(lock);
  return () => {
    held.delete(lock);
    lock.close();
  };
}

/** Whether a living process, this one included, holds it. */
export function isLocked(path: string): boolean {
  let probe: Database | undefined;
  try {
    probe = new Sqlite(path, { readonly: true, timeout: 0 });
    probe.pragma('user_version');
    return false;
  } catch (error) {
    if (codeOf(error).startsWith('SQLITE_BUSY')) return true;
    if (!existsSync(path)) return false;
    throw error;
  } finally {
    probe?.close();
  }
}
