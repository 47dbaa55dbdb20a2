// All that one line tells by itself, through each layer in turn. What it means beside its neighbours is the log's job.
import type { Level } from '../trace/lines';
import { subscriberIn } from './identities';
import type { LineParser, ParsedLine } from './line-parser';
import { type Meaning, meaningOf } from './meaning';
import { ALARMING_WORDS } from './system-phrases';

const LOOSE_STAMP = /\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?/;

export interface Reading {
  readonly parsed: ParsedLine;
  /** The text without its stamp and level, where a format knows those. */
  readonly message: string;
  /** A line in no known format counts as an error if it has an alarming word. */
  readonly level: Level;
  /** The stamp of its format or its wrappers, else the first thing in it that looks like one. */
  readonly stamp: string | undefined;
  readonly meaning: Meaning | undefined;
  readonly subscriber: string | undefined;
}

export function readLine(line: string, parser: LineParser): Reading {
  const parsed = parser.parse(line);
  const { entry, format, text } = parsed;
  const stamp = parsed.stamp ?? (entry ? undefined : LOOSE_STAMP.exec(line)?.[0]);
  const said =
    entry ?? (!parsed.isHeading && ALARMING_WORDS.test(text) ? ({ stamp, level: 'error', text } as const) : undefined);
  const meaning = said && meaningOf(said, format);
  return {
    parsed,
    message: entry ? entry.text : text,
    level: said?.level ?? 'info',
    stamp,
    meaning,
    subscriber: meaning ? meaning.subscriber : subscriberIn(entry ?? parsed),
  };
}
