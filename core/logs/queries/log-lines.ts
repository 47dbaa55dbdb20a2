// Lines of a trace as they are shown: by their place in a file, or by their subscriber.
import * as z from 'zod';
import { subscriberKey } from '../../protocols/identities';
import type { LineIndex } from '../../trace/line-index';
import { LEVELS } from '../../trace/lines';
import { codeOf, identityCoded, subscriberIn } from '../identities';
import { LineParser } from '../line-parser';
import { LineFetcher } from '../lines';

export const LogLine = z.object({
  file: z.string(),
  line: z.int(),
  time: z.number(),
  element: z.string().nullable(),
  level: z.enum(LEVELS),
  subscriber: z.string().optional(),
  text: z.string(),
  /** Where the message begins in `text`, after the stamp and the wrappers. */
  from: z.int(),
});
export type LogLine = z.infer<typeof LogLine>;

export const LinePlace = LogLine.pick({ file: true, line: true });
export type LinePlace = z.infer<typeof LinePlace>;

export function linesAt(index: LineIndex, rows: readonly number[]): LogLine[] {
  const [indexed, fetcher, parser] = [index.read(rows), new LineFetcher(), new LineParser()];
  const numbers = [...new Set(indexed.flatMap(({ subscriber }) => subscriber || []))].sort((a, b) => a - b);
  const codes = index.named.pick(
    'code',
    numbers.map((number) => number - 1),
  );
  const supis = new Map(numbers.map((number, at) => [number, identityCoded(codes[at] as number)]));
  return indexed.map(({ file, line, offset, time, level, element, subscriber }) => {
    const text = fetcher.textAt(file.path, offset);
    const parsed = parser.parse(text);
    return {
      file: file.name,
      line,
      time,
      element,
      level,
      subscriber: subscriber === 0 ? undefined : (supis.get(subscriber) ?? subscriberIn(parsed.entry ?? parsed)),
      text,
      from: parsed.entry ? Math.max(0, text.indexOf(parsed.entry.text.slice(0, 40))) : 0,
    };
  });
}

/** The rows of a file's lines from `first` to `last`, or of as many of them as it has. */
export function rowsBetween(index: LineIndex, name: string, first: number, last: number): number[] {
  const file = index.fileNamed(name);
  if (!file) return [];
  const from = Math.max(1, first);
  return Array.from({ length: Math.min(last, file.lines) - from + 1 }, (_, at) => index.rowOf(file, from + at));
}

export function linesAround(index: LineIndex, { file, line }: LinePlace, reach: number): LogLine[] {
  return linesAt(index, rowsBetween(index, file, line - reach, line + reach));
}

/** The numbers under which the index knows a subscriber: that of its SUPI, and those of the SUCIs that stood for it. */
export function numbersOf(index: LineIndex, identity: string): number[] {
  return index.named.rowsWith('code', [codeOf(subscriberKey(identity))]).map((row) => row + 1);
}
