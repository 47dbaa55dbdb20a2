// What an incident costs afterwards must hardly depend on how many it hit.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { rejectedN2 } from './inputs';
import { measureCommand, median, type Row } from './measure';

const [FEW, MANY] = [3000, 300_000];
const MOST_TIMES = 2;
const RUNS = 3;

async function secondsOfCommands(folder: string, subscribers: number): Promise<Record<string, number>> {
  const home = mkdtempSync(join(folder, 'home-'));
  const triage = await measureCommand(home, 'triage', rejectedN2(folder, subscribers), '--json');
  const { incident_id: id } = JSON.parse(triage.stdout).incident;
  const secondsOf = async (runs: number, ...args: string[]): Promise<number> =>
    median(await Array.fromAsync({ length: runs }, async () => (await measureCommand(home, ...args)).seconds));
  const path = join(home, 'out.dispatch');
  return {
    show: await secondsOf(RUNS, 'show', id),
    approve: await secondsOf(1, 'approve', id),
    export: await secondsOf(RUNS, 'export', id, '-o', path),
    replay: await secondsOf(RUNS, 'replay', path),
  };
}

export async function* manyFailed(folder: string): AsyncGenerator<Row> {
  const [few, many] = [await secondsOfCommands(folder, FEW), await secondsOfCommands(folder, MANY)];
  for (const [command, seconds] of Object.entries(many)) {
    const times = seconds / (few[command] as number);
    yield [
      `${command} with 300,000 failed subscribers`,
      `${seconds.toFixed(2)} s, ${times.toFixed(1)} times that with 3,000`,
      `under ${MOST_TIMES} times`,
      times < MOST_TIMES,
    ];
  }
}
