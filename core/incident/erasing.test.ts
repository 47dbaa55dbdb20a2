import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { incidentFrom, testDesk } from '../../e2e/support/desk';
import { scratch } from '../../e2e/support/scratch';
import { close, deleteIncident } from '../decisions/closing';
import { approve } from '../decisions/gate';
import { recover } from '../decisions/recovery';
import { followUp } from '../intake';
import { Settings } from '../store/settings';
import { thisProcess } from './leases';

const holding = (home, text) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.endsWith('processes'))
    .filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text))
    .map(({ name }) => name);

const restart = (desk) => recover(desk, (error) => expect.fail(String(error)));

it('leaves no byte of a deleted incident, while the store is still open', async () => {
  const desk = testDesk();
  const { incident_id } = await incidentFrom(desk, 'auth_failure');
  expect(holding(desk.home, '999700000000002')).toContain('dispatch.db-wal');
  deleteIncident(desk, incident_id);
  expect(holding(desk.home, '999700000000002')).toEqual([]);
});

it('takes its episode out of the incidents that recalled it', async () => {
  const desk = testDesk();
  const { incident_id: id } = await incidentFrom(desk, 'n4_upf_timeout');
  await approve(desk, id, { execute: true });
  close(desk, id, 'resolved', 'Confirmed under TICKET-KQZV');
  expect((await followUp(desk, id)).seen_before).toHaveLength(1);
  deleteIncident(desk, id);
  expect(holding(desk.home, 'TICKET-KQZV')).toEqual([]);
});

it('finishes at the next start a deletion that was cut off', async () => {
  const desk = testDesk();
  const { incident_id } = await incidentFrom(desk, 'auth_failure');
  const { atomically } = desk.store;
  let depth = 0;
  const killed = vi.spyOn(desk.store, 'atomically').mockImplementation((work) => {
    depth++;
    const result = atomically.call(desk.store, work);
    if (--depth === 0) throw new Error('Killed after the commit');
    return result;
  });
  expect(() => deleteIncident(desk, incident_id)).toThrow('Killed');
  killed.mockRestore();
  await restart(desk);
  expect(holding(desk.home, '999700000000002')).toEqual([]);
});

it('removes a half-written export once its writer is gone, and not before', async () => {
  const [desk, folder] = [testDesk(), scratch()];
  const writers = { 'dead.dispatch.123': 'feedc0de', 'living.dispatch.456': thisProcess(desk) };
  for (const [name, writer] of Object.entries(writers)) {
    writeFileSync(join(folder, name), '');
    new Settings(desk.store, 'unfinished').set(join(folder, name), writer);
  }
  await restart(desk);
  expect(Object.keys(writers).map((name) => existsSync(join(folder, name)))).toEqual([false, true]);
});
