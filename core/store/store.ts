import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import * as z from 'zod';
import { codeOf, DispatchError, messageOf } from '../errors';
import { migrate } from './migrations';

const BUSY_MS = 20_000;

/** A column that holds JSON. */
export function json<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z
    .string()
    .transform((text): unknown => JSON.parse(text))
    .pipe(schema as z.ZodType<z.output<Schema>>);
}

/** The SQLite database that every process shares. Whatever comes out of it is checked on the way. */
export class Store {
  private readonly database: Database;
  private readonly statements = new Map<string, Statement>();

  constructor(home: string) {
    const path = join(home, 'dispatch.db');
    try {
      mkdirSync(home, { recursive: true, mode: 0o700 });
      // SQLite gives its other files the permissions of this one.
      closeSync(openSync(path, 'a', 0o600));
      this.database = new Sqlite(path, { timeout: BUSY_MS });
      // Before the migrations, whose old rows would otherwise stay readable in free pages.
      this.database.pragma('secure_delete = ON');
      migrate(this.database);
      this.useWal();
      this.database.pragma('synchronous = FULL');
    } catch (error) {
      throw (
        explained(error, path) ??
        new DispatchError(
          'failed',
          `The data folder ${home} cannot be used: ${messageOf(error)}. Set DISPATCH_HOME to another.`,
        )
      );
    }
  }

  /** All of `work` or none of it, with no other writer in between. */
  atomically<Result>(work: () => Result): Result {
    try {
      return this.database.transaction(work).immediate();
    } catch (error) {
      throw explained(error, this.database.name) ?? error;
    }
  }

  /** The same, for what may be megabytes. Moving them out of the log takes half as long again, and is left to the next commit. */
  inBulk<Result>(work: () => Result): Result {
    const usual = this.database.pragma('wal_autocheckpoint', { simple: true });
    this.database.pragma('wal_autocheckpoint = 0');
    try {
      return this.atomically(work);
    } finally {
      this.database.pragma(`wal_autocheckpoint = ${usual}`);
    }
  }

  /** `work` sees the database as it was at one moment. */
  consistently<Result>(work: () => Result): Result {
    return this.database.transaction(work).deferred();
  }

  /** Gives the number of rows that it changed. */
  change(sql: string, ...parameters: unknown[]): number {
    return this.atomically(() => this.statement(sql).run(...parameters).changes);
  }

  rows<Schema extends z.ZodType>(schema: Schema, sql: string, ...parameters: unknown[]): z.output<Schema>[] {
    return this.statement(sql)
      .all(...parameters)
      .map((row) => this.checked(schema, row));
  }

  /** The JSON in the `data` column of each row. */
  documents<Schema extends z.ZodType>(schema: Schema, sql: string, ...parameters: unknown[]): z.output<Schema>[] {
    return this.rows(z.object({ data: z.string() }), sql, ...parameters).map(({ data }) =>
      this.checked(json(schema), data),
    );
  }

  /** Changes whenever this process or another has written. */
  get version(): string {
    return `${this.database.pragma('data_version', { simple: true })} ${this.statement('SELECT total_changes()').pluck().get()}`;
  }

  /** The write-ahead log holds earlier versions of pages, deleted rows included. False if a reader is still on them. */
  emptyLog(): boolean {
    return this.database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  }

  close(): void {
    this.database.close();
  }

  /** Changing the journal mode does not wait for other processes, as every other statement does. */
  private useWal(): void {
    for (const deadline = Date.now() + BUSY_MS; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)) {
      try {
        this.database.pragma('journal_mode = WAL');
        return;
      } catch (error) {
        if (!codeOf(error).startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      }
    }
  }

  private statement(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
    try {
      return schema.parse(value);
    } catch (error) {
      const where = error instanceof z.ZodError ? ` (at ${error.issues[0]?.path.join('.')})` : '';
      throw new DispatchError(
        'failed',
        `${this.database.name} holds an entry that Dispatch did not write${where}. Restore the data folder from a backup.`,
      );
    }
  }
}

function explained(error: unknown, path: string): DispatchError | undefined {
  if (error instanceof DispatchError) return error;
  const code = codeOf(error);
  if (code === 'SQLITE_FULL' || code === 'ENOSPC' || code.startsWith('SQLITE_IOERR')) {
    return new DispatchError(
      'failed',
      `${path} could not be written: the disk is full or failing. Nothing was changed. Free some space and try again.`,
    );
  }
  if (code === 'SQLITE_NOTADB' || code.startsWith('SQLITE_CORRUPT'))
    return new DispatchError('failed', `${path} is damaged. Restore the data folder from a backup.`);
  return code.startsWith('SQLITE_BUSY')
    ? new DispatchError('failed', `${path} is locked by another process. Try again.`)
    : undefined;
}
