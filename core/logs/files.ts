// A log's file, for those who need only a plain walk through its lines.
import { readStamp } from './clock';
import { containedLines } from './containers';
import { decoded, linesOf } from './containers/text';
import { LineParser } from './line-parser';
import { textOf } from './lines';

const HEAD_LINES = 200;

export interface LogFile {
  readonly name: string;
  readonly path: string;
}

/** Each line, with its number from 1. */
export function* linesIn({ path }: LogFile): Generator<[text: string, line: number], undefined> {
  let number = 0;
  for (const line of containedLines(path) ?? linesOf(decoded(path))) yield [textOf(line), ++number];
}

/** When a log begins, if its stamps have a year. */
export function datedStart(file: LogFile): number | undefined {
  const parser = new LineParser();
  return linesIn(file)
    .take(HEAD_LINES)
    .map(([text]) => parser.parse(text).stamp ?? '')
    .map((stamp) => (/^\d{4}/.test(stamp) ? readStamp(stamp, { latest: 0 })?.time : undefined))
    .find((time) => time !== undefined);
}
