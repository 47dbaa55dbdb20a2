// Format 1 as it was released, changed here into the states that its own faults left behind.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { testDesk } from '../../../../e2e/support/desk';
import { ROOT } from '../../../../e2e/support/recordings';
import { scratch } from '../../../../e2e/support/scratch';
import { approve } from '../../../decisions/gate';
import { recover } from '../../../decisions/recovery';
import { CaseFile } from '../../../incident/case-file';
import { restoreRecord } from '../../../incident/record/record-file';
import { viewOf } from '../../../incident/view';
import { replay } from '../../../sharing/replay';
import { retrace } from '../../../workflows/run';

const STORED = join(ROOT, 'e2e/stored/format-1');
const [WAITING, ROLLED_BACK, WORKFLOW] = ['inc-human-ffbedc44', 'inc-human-e6e99284', 'inc-alarm-727b9427'];

async function upgraded(id, sql = '') {
  const home = join(scratch(), 'data');
  cpSync(join(STORED, 'data'), home, { recursive: true });
  new Sqlite(join(home, 'dispatch.db')).exec(sql.replaceAll('$ID', `'${id}'`)).close();
  const desk = testDesk(home);
  await recover(desk, expect.unreachable);
  return { desk, file: CaseFile.open(desk, id), incident: viewOf(CaseFile.open(desk, id)) };
}

it('guards the wording of a waiting proposal, which keeps its hash', async () => {
  const { desk, file, incident } = await upgraded(WAITING);
  desk.store.change("UPDATE proposals SET data = json_set(data, '$.drops', 'Nobody.')");
  restoreRecord(file);
  await expect(approve(desk, WAITING, { execute: false, hash: incident.proposal.hash })).rejects.toThrow(
    /no longer matches its hash/,
  );
});

it('writes every proposal into an old record, and takes no record for edited', async () => {
  const { desk, incident } = await upgraded(ROLLED_BACK);
  expect(readFileSync(incident.record_path, 'utf8')).toMatch(/- Rolled back: Revert[\s\S]*action: revert_config/);
  expect(readdirSync(join(desk.home, 'records')).filter((name) => name.includes('edited'))).toEqual([]);
  expect(incident.event.from_drop).toBe(true);
  expect(incident.journal.flatMap(({ result, outcome }) => result ?? outcome ?? [])).toEqual([
    ...Array(6).fill('passed'),
    'unresolved',
  ]);
});

it('gives back its status to an incident whose rollback was rejected', async () => {
  const { incident } = await upgraded(
    ROLLED_BACK,
    `UPDATE incidents SET status = 'rejected', outcome = NULL WHERE id = $ID;
     UPDATE proposals SET state = 'rejected' WHERE incident_id = $ID AND position = 1`,
  );
  expect(incident).toMatchObject({ status: 'approved-executed', proposals: [{ standing: 'in-force' }, {}] });
});

it.each([
  ['approved-dry-run', 'escalated'],
  ['execution-failed', 'escalated'],
  ['interrupted', 'interrupted'],
])('ends a workflow that was left %s', async (state, status) => {
  const { incident } = await upgraded(
    WORKFLOW,
    `UPDATE incidents SET status = '${state}' WHERE id = $ID; UPDATE proposals SET state = '${state}' WHERE incident_id = $ID`,
  );
  expect([incident.status, incident.workflow.progress.ending.outcome]).toEqual([status, 'escalated']);
  expect(retrace(incident.workflow).progress).toEqual(incident.workflow.progress);
});

it('marks as interrupted what the earlier release left executing', async () => {
  const { incident } = await upgraded(
    WAITING,
    `UPDATE incidents SET status = 'executing' WHERE id = $ID;
     UPDATE proposals SET state = 'executing', runner_host = 'h', runner_pid = 1, runner_seen = 1 WHERE incident_id = $ID;
     INSERT INTO journal (incident_id, data) SELECT incident_id,
       json_object('at', 1, 'actor', 'a', 'kind', 'approved', 'text', 'Approved', 'hash', data ->> 'hash')
       FROM proposals WHERE incident_id = $ID`,
  );
  expect(incident.status).toBe('interrupted');
});

it.each(['unmasked', 'masked', 'workflow'])('lists the proposals of the %s export as the store does', async (name) => {
  const { incident, moments } = replay(join(STORED, `${name}.dispatch`));
  const stored = (await upgraded(incident.incident_id)).incident;
  const gist = ({ proposals, position }) => [
    position,
    proposals.map(({ title, state, turn, undoes, standing }) => ({ title, state, turn, undoes, standing })),
  ];
  expect(gist(incident)).toEqual(gist(stored));
  expect(moments.at(-1).status).toBe(incident.status);
});
