import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright';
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
import { scaledLoad } from './inputs';
import { median, type Row } from './measure';
import { stallsDuring } from './stalls';

const INCIDENTS = 10_000;
const RUNS = 5;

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

export async function* window(folder: string): AsyncGenerator<Row> {
  const stopDisplay = await startDisplay();
  const [home, empty, capture] = [await crowdedFolder(folder), join(folder, 'empty'), scaledLoad(folder, 10)];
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

    yield await stallsDuring({ app, page }, 'load × 10 is triaged', async () => {
      await drop(page, capture, ...capturesIn(recording('auth_failure')));
      await page.waitForFunction(() => document.querySelector('.facts .mono')?.textContent.startsWith('inc-'));
    });
    await app.close();
  } finally {
    stopDisplay();
  }
}
