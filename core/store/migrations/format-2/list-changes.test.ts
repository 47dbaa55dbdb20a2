import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { format1 } from '../format-1';
import { listChanges } from './list-changes';

const RESTORE = { action: 'restore_config', args: { path: 'smf.yaml', text: 'mtu: 1400' } };
const FIX = { action: 'set_config', args: { path: 'smf.yaml', key: 'mtu', value: '1300' } };

it.each([
  ['approved-executed', 'rolled-back'],
  ['interrupted', 'uncertain'],
  ['rejected', 'in-force'],
])('finds that a fix whose rollback is %s is %s', (state, standing) => {
  const database = new Sqlite(':memory:');
  format1(database);
  database.exec("INSERT INTO incidents (id, status, target, created_at) VALUES ('a', 'closed', 'lab', 0)");
  const propose = database.prepare(
    "INSERT INTO proposals (incident_id, position, state, cause, data) VALUES ('a', ?, ?, ?, ?)",
  );
  propose.run(0, 'approved-executed', 0, JSON.stringify({ ...FIX, title: 'Set mtu', rollback: RESTORE }));
  propose.run(1, state, -1, JSON.stringify({ ...RESTORE, title: 'Restore', rollback: null }));
  const episode = { incident_id: 'a', ...FIX, decision: 'approved-executed' };
  database.prepare("INSERT INTO episodes VALUES (1, 'a', ?)").run(JSON.stringify(episode));
  listChanges.database(database);
  expect(JSON.parse(database.prepare('SELECT data FROM episodes').pluck().get())).toEqual({
    ...episode,
    title: 'Set mtu',
    changes: [{ ...FIX, title: 'Set mtu', standing }],
  });
});
