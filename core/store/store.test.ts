import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { incidentFrom, testDesk } from '../../e2e/support/desk';
import { saved } from '../../e2e/support/packets';
import { scratch } from '../../e2e/support/scratch';
import { MIGRATIONS, migrate } from './migrations';
import { reshape } from './migrations/step';
import { Store } from './store';

it('applies only the migrations that a database lacks, each whole or not at all', () => {
  const database = new Sqlite(':memory:');
  const running = (...scripts) => scripts.map((sql) => (each) => each.exec(sql));
  migrate(database, running('CREATE TABLE a (x); INSERT INTO a VALUES (1)'));
  expect(() => migrate(database, running('', 'ALTER TABLE a ADD y', 'DELETE FROM a; NONSENSE'))).toThrow();
  expect([database.pragma('user_version', { simple: true }), database.prepare('SELECT * FROM a').all()]).toEqual([
    2,
    [{ x: 1, y: null }],
  ]);
});

it('lets a migration reshape the journal, which is append-only again afterwards', () => {
  const database = new Sqlite(':memory:');
  migrate(database);
  database.exec(`INSERT INTO journal (incident_id, data) VALUES ('a', '{"n":1}'), ('b', '{"n":2}')`);
  reshape(database, 'journal', "incident_id = 'b'", (entry, row) => {
    entry.of = row.incident_id;
  });
  expect(database.prepare('SELECT data FROM journal').pluck().all()).toEqual(['{"n":1}', '{"n":2,"of":"b"}']);
  expect(() => database.exec("UPDATE journal SET data = '{}'")).toThrow(/append-only/);
});

it('refuses a newer database, and leaves it untouched', () => {
  const home = scratch();
  const newer = new Sqlite(join(home, 'dispatch.db'));
  newer.pragma(`user_version = ${MIGRATIONS.length + 1}`);
  newer.close();
  const before = readFileSync(join(home, 'dispatch.db'));
  expect(() => new Store(home)).toThrow(/newer Dispatch/);
  expect(readFileSync(join(home, 'dispatch.db'))).toEqual(before);
});

it('names a database that is damaged', () => {
  const home = scratch();
  saved(home, 'dispatch.db', 'This is no database, and it is long enough for SQLite to look at it.'.repeat(4));
  expect(() => new Store(home)).toThrow(/dispatch\.db is damaged/);
});

it('keeps the journal append-only, and everything for its owner alone', async () => {
  const desk = testDesk();
  const { record_path } = await incidentFrom(desk, 'auth_failure');
  expect(() => desk.store.change("UPDATE journal SET data = '{}'")).toThrow(/append-only/);
  expect(() => desk.store.change('DELETE FROM journal')).toThrow(/append-only/);
  expect(
    [desk.home, join(desk.home, 'dispatch.db'), join(desk.home, 'evidence'), record_path].map(
      (path) => statSync(path).mode & 0o077,
    ),
  ).toEqual([0, 0, 0, 0]);
});
