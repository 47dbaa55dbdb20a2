import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, type Page } from 'playwright';
import { gatherHere } from '../../core/gathering/gather-job';
import { openDesk } from '../../core/incident/desk';
import { triage } from '../../core/intake';
import { electronBinary } from '../../electron/launcher/runtime';
import { windowArguments } from '../../electron/launcher/window';
import { drop, launch } from '../support/app';
import { environment } from '../support/cli';
import startDisplay from '../support/display';
import { capturesIn } from '../support/packets';
import { ROOT, recording } from '../support/recordings';
import { busyN2, rejectedN2, scaledLoad } from './inputs';
import { median, type Row } from './measure';
import { stallsDuring } from './stalls';

const INCIDENTS = 10_000;
const RUNS = 5;
const SMALL = ['ausf_down', 'sbi_udm_timeout', 'registration_timeout', 'pcf_down', 'udr_down'];

/** One real incident, and copies of its rows under other ids. */
async function crowdedFolder(folder: string): Promise<string> {
  const desk = openDesk(join(folder, 'crowded'), ROOT, 'benchmark', gatherHere);
  await triage(desk, { paths: [recording('n4_upf_timeout')] });
  const copies = `WITH RECURSIVE turn(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM turn WHERE n < ${INCIDENTS - 1})`;
  for (const statement of [
    "INTO incidents (id, status, target, created_at, headline, search, record_stale) SELECT 'copy-' || n, status, target, created_at - n, headline, search, 0 FROM turn, incidents",
    "INTO checkpoints SELECT 'copy-' || n, stage, data FROM turn, checkpoints WHERE stage != 'exhibits'",
    "INTO proposals (incident_id, position, state, cause, data) SELECT 'copy-' || n, position, state, cause, data FROM turn, proposals",
    "INTO journal (incident_id, data) SELECT 'copy-' || n, data FROM turn, journal",
  ])
    desk.store.change(`${copies} INSERT ${statement}`);
  desk.store.close();
  return desk.home;
}

async function secondsUntil(folder: string, home: string, selector: string): Promise<number> {
  const times: number[] = [];
  while (times.length < RUNS) {
    const began = performance.now();
    const app = await _electron.launch({
      executablePath: electronBinary(ROOT),
      args: windowArguments(folder, []),
      env: environment(home),
    });
    await (await app.firstWindow()).waitForFunction((wanted) => document.querySelector(wanted), selector);
    times.push((performance.now() - began) / 1000);
    await app.close();
  }
  return median(times);
}

async function secondsToAnswer(page: Page, paths: readonly string[]): Promise<number> {
  const [before, began] = [await page.textContent('.facts .mono'), performance.now()];
  await drop(page, ...paths);
  await page.waitForFunction((id) => (document.querySelector('.facts .mono')?.textContent ?? id) !== id, before);
  return (performance.now() - began) / 1000;
}

export async function* window(folder: string): AsyncGenerator<Row> {
  const stopDisplay = await startDisplay();
  const [home, empty] = [await crowdedFolder(folder), join(folder, 'empty')];
  const large = {
    'load × 10 is triaged': [scaledLoad(folder, 10), ...capturesIn(recording('auth_failure'))],
    'N2 of 100,000 is triaged': [busyN2(folder, 100_000)],
    '300,000 failed are triaged': [rejectedN2(folder, 300_000)],
  };
  mkdirSync(empty);
  writeFileSync(join(empty, 'package.json'), '{}');
  writeFileSync(
    join(empty, 'index.js'),
    `const { app, BrowserWindow } = require('electron'); app.setPath('userData', __dirname + '/data');
     app.whenReady().then(() => new BrowserWindow({ width: 1480, height: 920 }).loadURL('data:text/html,<h1>Empty</h1>'));`,
  );
  try {
    const [bare, own] = [await secondsUntil(empty, home, 'h1'), await secondsUntil(ROOT, home, '.entry')];
    yield ['an empty Electron window', `${bare.toFixed(2)} s`];
    yield [
      'launch to a queue of 10,000',
      `${own.toFixed(2)} s, ${(own / bare).toFixed(2)} times that`,
      'within 1 s of it',
      own - bare < 1,
    ];

    const { app, page } = await launch(home);
    const openings: number[] = [];
    for (let at = 1; at <= 9; at++) {
      openings.push(
        await page.evaluate(`(async () => { const began = performance.now(); document.getElementById('entry-copy-${at}').click();
          const frame = () => new Promise(requestAnimationFrame);
          while (document.querySelector('.facts .mono')?.textContent !== 'copy-${at}') await frame();
          await frame(); return performance.now() - began; })()`),
      );
    }
    const slowest = Math.max(...openings);
    yield [
      'an incident opens among 10,000',
      `median ${median(openings).toFixed(0)} ms, slowest ${slowest.toFixed(0)} ms`,
      'under 200 ms',
      slowest < 200,
    ];

    const small: number[] = [];
    for (const name of SMALL) small.push(await secondsToAnswer(page, [recording(name)]));
    yield ['a small recording, from the drop to its answer', `median ${median(small).toFixed(2)} s`];
    for (const [what, paths] of Object.entries(large))
      yield await stallsDuring({ app, page }, what, () => secondsToAnswer(page, paths));
    await app.close();
  } finally {
    stopDisplay();
  }
}
