// Which year the stamps that have none belong to.
import { statSync } from 'node:fs';
import { type Calendar, readStamp } from './clock';
import { datedStart, type LogFile } from './files';
import { LineParser } from './line-parser';
import { readAt, textOf } from './lines';

const DAY = 86_400;
const HALF_A_YEAR = 183 * DAY;
/** For zones, and for clocks that are off. */
const SLACK = 2 * DAY;
/** Excerpts may be pasted in any order. A log that seems to end longer than this before it begins has two years mixed up. */
const MOST_DISORDER = 30 * DAY;
const END_BYTES = 8192;

/** They take it from a capture, else from a log that has one, else from the files' own dates. No log runs backwards for it. */
export function calendarOf(logs: readonly LogFile[], captured: number | undefined, modified: number): Calendar {
  const dated =
    captured ??
    logs
      .values()
      .map(datedStart)
      .find((time) => time !== undefined);
  const guess = { latest: dated === undefined ? modified + SLACK : dated + HALF_A_YEAR };
  const timeOf = (stamp: string | undefined, calendar: Calendar): number =>
    readStamp(stamp ?? '', calendar)?.time ?? Number.NaN;
  const lastStamps = logs
    .map(yearlessEnds)
    .filter(([first, last]) => timeOf(first, guess) - timeOf(last, guess) > MOST_DISORDER)
    .map(([, last]) => last);
  // What is dated was written before those logs end.
  const later = dated === undefined ? guess : { latest: dated + 2 * HALF_A_YEAR - 2 * SLACK };
  return lastStamps.length > 0 ? { latest: Math.max(...lastStamps.map((last) => timeOf(last, later))) + SLACK } : guess;
}

/** The first and the last stamp of a log in plain text, if they have no year. */
function yearlessEnds({ path }: LogFile): [first?: string, last?: string] {
  const linesAt = (offset: number): string[] =>
    readAt(path, offset, Buffer.allocUnsafe(END_BYTES)).toString().split('\n');
  const parser = new LineParser();
  const stampIn = (lines: readonly string[]): string | undefined =>
    lines
      .values()
      .map((line) => parser.parse(textOf(line)).stamp)
      .find(Boolean);
  const first = stampIn(linesAt(0));
  if (first === undefined || /^\d{4}/.test(first)) return [];
  return [first, stampIn(linesAt(Math.max(0, statSync(path).size - END_BYTES)).reverse())];
}
