// Takes an incident from triage to close, and is killed at its Nth write: doomed.js HOME ROOT FILES N [DELAY_MS]
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { close } from '../../core/decisions/closing';
import { approve } from '../../core/decisions/gate';
import { gatherHere } from '../../core/gathering/gather-job';
import { type Desk, openDesk } from '../../core/incident/desk';
import { triage } from '../../core/intake';

const [home = '', root = '', files = '', fatal, delay] = process.argv.slice(2);
const { writeSync } = fs;
const say = (text: string): number => writeSync(1, `${text}\n`);
// From a thread of its own, the kill can also land inside SQLite or a system call.
const trigger = new Int32Array(new SharedArrayBuffer(8));
const killer = `const { workerData: trigger } = require('node:worker_threads');
  Atomics.wait(trigger, 0, 0); Atomics.wait(trigger, 1, 0, ${delay}); process.kill(process.pid, 'SIGKILL');`;
if (delay) new Worker(killer, { eval: true, workerData: trigger, execArgv: [] }).unref();

let points = 0;
function point(): void {
  if (++points !== Number(fatal)) return;
  if (!delay) process.kill(process.pid, 'SIGKILL');
  Atomics.store(trigger, 0, 1);
  Atomics.notify(trigger, 0);
}

function watch(owner: object, ...names: string[]): void {
  for (const name of names) {
    const original = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
      point();
      const result = original.apply(this, args);
      point();
      return result;
    });
  }
}

watch(Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1')), 'run');
watch(fs, 'writeSync', 'fsyncSync', 'renameSync', 'copyFileSync');
syncBuiltinESMExports();

const opened = openDesk(home, root, 'doomed', gatherHere);
const desk: Desk = {
  ...opened,
  async run(...args) {
    point();
    const result = await opened.run(...args);
    point();
    return result;
  },
};
const id = (await triage(desk, { paths: [files], target: 'lab' })).incident?.incident_id ?? '';
say('raised');
await approve(desk, id, { execute: true }, () => say('approved'));
say('executed');
close(desk, id, 'resolved');
say(`closed ${points}`);
