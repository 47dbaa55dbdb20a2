import type { Database } from 'better-sqlite3';

/** A value as an earlier format held it. A step imports no schema, since the schemas move on and it must not. */
// biome-ignore lint/suspicious/noExplicitAny: no type describes an earlier format, and zod checks the result as it is read.
export type Stored = any;

/** The JSON members of an export, after their checksums have been checked. */
export interface Exported {
  incident: Stored;
  exhibits: Stored;
  members: Stored;
  readonly masked: boolean;
}

/** One change of shape, made to whichever of the two holds that shape. Both change what they are given in place. */
export interface Step {
  database?(database: Database): void;
  export?(exported: Exported): void;
}

/**
 * Lets `change` alter, in place, the JSON in the `data` column of each row that meets the SQL condition. Rows are read one
 * at a time, and a table's append-only triggers are lifted meanwhile.
 */
export function reshape(
  database: Database,
  table: string,
  condition: string,
  change: (data: Stored, row: Stored) => void,
): void {
  const triggers: Stored[] = database
    .prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ?")
    .all(table);
  for (const { name } of triggers) database.exec(`DROP TRIGGER ${name}`);
  const read = database.prepare(`SELECT * FROM ${table} WHERE rowid = ?`);
  const write = database.prepare(`UPDATE ${table} SET data = ? WHERE rowid = ?`);
  for (const id of database.prepare(`SELECT rowid FROM ${table} WHERE ${condition} ORDER BY rowid`).pluck().all()) {
    const row: Stored = read.get(id);
    const data = JSON.parse(row.data);
    change(data, row);
    write.run(JSON.stringify(data), id);
  }
  for (const { sql } of triggers) database.exec(sql);
}
