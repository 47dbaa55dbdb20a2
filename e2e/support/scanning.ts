// Holds the lines that a scanner recalls by their shape against the parser's reading of the same.
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { NO_FORMAT, type Scanned } from '../../core/logs/scanning/batch';
import { Scanner } from '../../core/logs/scanning/scanner';
import { Shapes } from '../../core/logs/scanning/shapes';
import { CALENDAR } from './logs';

class Counting extends Shapes {
  recalled = 0;

  override recall(...args: Parameters<Shapes['recall']>): Scanned | undefined {
    const scanned = super.recall(...args);
    if (scanned) this.recalled++;
    return scanned;
  }
}

/** Leaves every line to the parser. */
class Forgetful extends Shapes {
  override recall(): undefined {}
  override learn(): void {}
}

function readings(bytes: Buffer, shapes: Shapes): string[] {
  const batch = new Scanner(CALENDAR, shapes).scan({ bytes, offset: 0, from: 0, to: bytes.length }, NO_FORMAT);
  const [voices, gists] = [batch.voices, [null, ...batch.gists]].map((list) =>
    list.map((each) => JSON.stringify(each)),
  );
  const { marks, time, subscriber, wording, voice, gist } = batch;
  return Array.from(batch.start, (start, at) =>
    [start, marks[at], time[at], subscriber[at], wording[at], voices?.[voice[at] ?? 0], gists?.[gist[at] ?? 0]].join(
      ' ',
    ),
  );
}

/** Holds the two ways of reading against each other, and gives the share of lines that were not parsed. */
export function recalledShare(text: string | Buffer): number {
  const [bytes, shapes] = [Buffer.from(text), new Counting()];
  const [fast, plain] = [readings(bytes, shapes), readings(bytes, new Forgetful())];
  const at = plain.findIndex((reading, row) => reading !== fast[row]);
  if (at !== -1) expect(fast[at], String(bytes).split('\n')[at]).toBe(plain[at]);
  expect(fast).toHaveLength(plain.length);
  return shapes.recalled / plain.length;
}

export function logsUnder(folder: string): Buffer[] {
  return globSync('**/*.{log,log.*,txt,jsonl}', { cwd: folder })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)));
}

/** One line of each shape: often enough to be learned, and then with each of its digits changed in turn. */
export function withEachDigitChanged(logs: readonly Buffer[]): string[] {
  const lines = logs.flatMap((log) => String(log).split('\n')).filter(({ length }) => length < 600);
  const shapes = new Map(lines.map((line) => [line.replace(/\b[0-9a-f-]{8,}\b/g, '#').replace(/\d+/g, '0'), line]));
  return [...shapes.values()].map((line) => {
    const changed = [...line.matchAll(/\d/g)].flatMap(({ 0: digit, index }) =>
      [1, 7].map((by) => `${line.slice(0, index)}${(Number(digit) + by) % 10}${line.slice(index + 1)}`),
    );
    // No JSON writer begins a number with a zero.
    const possible = changed.filter((each) => !/":0\d/.test(each));
    return [...Array(5).fill(line), ...possible, line].join('\n');
  });
}

/** Five times over if it is short, so that even a line that occurs once is recalled. */
export const repeated = (log: Buffer): Buffer => (log.length > 2e5 ? log : Buffer.concat(Array(5).fill(log)));
