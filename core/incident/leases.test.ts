import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { deskWithLab, incidentFrom, testDesk } from '../../e2e/support/desk';
import { ROOT } from '../../e2e/support/recordings';
import { whileWanted } from '../consulting/cancelling';
import { approve } from '../decisions/gate';
import { recover } from '../decisions/recovery';
import { newOpinion } from '../diagnosis/model/opinion';
import { CaseFile } from './case-file';
import { isGone, thisProcess, withLease } from './leases';
import { viewOf } from './view';

const twoHoursAhead = ({ home }) => ({ ...testDesk(home), now: () => Date.now() / 1000 + 7200 });

it('leaves a running execution alone, for a process whose clock is two hours ahead', async () => {
  const { desk } = deskWithLab();
  const { incident_id: id } = await incidentFrom(desk, 'n4_upf_timeout', 'lab');
  const run = (command) => recover(twoHoursAhead(desk), expect.unreachable).then(() => desk.run(command));
  const { incident } = await approve({ ...desk, run }, id, { execute: true });
  expect(incident.status).toBe('approved-executed');
});

it("shows such a process a model's run as running, until nobody is making it", async () => {
  const desk = testDesk();
  const file = CaseFile.open(desk, (await incidentFrom(desk, 'n4_upf_timeout')).incident_id);
  const opinion = newOpinion('a-model', desk.now() + 90);
  const seen = () => viewOf(CaseFile.open(twoHoursAhead(desk), file.id)).opinion.status;
  file.save('opinion', opinion);
  expect([await whileWanted(file, opinion, new AbortController().signal, async () => seen()), seen()]).toEqual([
    'running',
    'failed',
  ]);
});

it('keeps a lease from such a process, until its work is done', async () => {
  const desk = testDesk();
  const other = () => withLease(twoHoursAhead(desk), 'chat', async () => {});
  await withLease(desk, 'chat', async () => expect(await other()).toBe(false));
  expect(await other()).toBe(true);
});

it('takes a suspended process as living and a killed one as gone, whose lock is then swept away', async () => {
  const desk = testDesk();
  const script = `
    import { thisProcess } from './core/incident/leases.ts';
    import { Store } from './core/store/store.ts';
    const [, home] = process.argv;
    process.stdout.write(thisProcess({ home, store: new Store(home) }));
    setInterval(() => {}, 1000);`;
  const child = spawn(process.execPath, ['--import=tsx', '--input-type=module', '--eval', script, desk.home], {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const name = String((await once(child.stdout, 'data'))[0]);
  child.kill('SIGSTOP');
  expect(isGone(desk, name)).toBe(false);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(isGone(desk, name)).toBe(true);
  const own = thisProcess(desk);
  expect([readdirSync(join(desk.home, 'processes')), isGone(desk, own), isGone(desk, name)]).toEqual([
    [own],
    false,
    true,
  ]);
});
