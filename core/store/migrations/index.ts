import type { Database } from 'better-sqlite3';
import { DispatchError } from '../../errors';
import { format1 } from './format-1';
import { FORMAT_2 } from './format-2';
import type { Exported, Step } from './step';

export type Migration = (database: Database) => void;

/** What each format changed, from format 2 on. Released ones are never edited. */
const LATER_FORMATS: readonly (readonly Step[])[] = [FORMAT_2];

/** In order. A database at `user_version` N has had the first N. */
export const MIGRATIONS: readonly Migration[] = [
  format1,
  ...LATER_FORMATS.map((steps) => (database: Database) => {
    for (const step of steps) step.database?.(database);
  }),
];

/** Brings the members of an export in that format up to today's, in place. */
export function upgradeExport(exported: Exported, format: number): void {
  for (const step of LATER_FORMATS.slice(format - 1).flat()) step.export?.(exported);
}

/** Runs each migration that the database lacks, in a transaction of its own. */
export function migrate(database: Database, migrations: readonly Migration[] = MIGRATIONS): void {
  const version = (): number => Number(database.pragma('user_version', { simple: true }));
  if (version() > migrations.length) {
    throw new DispatchError(
      'refused',
      `${database.name} was written by a newer Dispatch (format ${version()}; this one reads up to ${migrations.length}). It was left untouched. Upgrade Dispatch.`,
    );
  }
  for (let next = version(); next < migrations.length; next++) {
    database
      .transaction(() => {
        // Another process may have got here first.
        if (version() !== next) return;
        migrations[next]?.(database);
        database.pragma(`user_version = ${next + 1}`);
      })
      .immediate();
  }
}
