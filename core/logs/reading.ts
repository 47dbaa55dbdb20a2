// All that one line tells by itself, through each layer in turn. What it means beside its neighbours is the log's job.
import { SIGNALS } from '../flows/signal';
import type { Level } from '../trace/lines';
import type { Entry } from './format';
import { subscriberIn } from './identities';
import type { LineParser, ParsedLine } from './line-parser';
import { type Meaning, meaningOf } from './meaning';
import { levelIn } from './vocabulary/levels';

const LOOSE_STAMP = /\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?/;

export interface Reading {
  readonly parsed: ParsedLine;
  /** What its format makes of it. In no known format, it is all message. */
  readonly entry: Entry;
  /** A line that gives no level is an error if it tells of trouble. */
  readonly level: Level;
  /** The stamp of its format or its wrappers, else the first thing in it that looks like one. */
  readonly stamp: string | undefined;
  readonly meaning: Meaning | undefined;
  readonly subscriber: string | undefined;
}

export function readLine(line: string, parser: LineParser): Reading {
  const parsed = parser.parse(line);
  const { format, text, isHeading } = parsed;
  const stamp = parsed.stamp ?? (format ? undefined : LOOSE_STAMP.exec(line)?.[0]);
  const entry = parsed.entry ?? { stamp, level: levelIn(text), text };
  const meaning = isHeading ? undefined : meaningOf(entry, format);
  const isTrouble = meaning !== undefined && SIGNALS[meaning.phrase.signal] !== 'context';
  return {
    parsed,
    entry,
    level: entry.level ?? (isTrouble ? 'error' : 'info'),
    stamp,
    meaning,
    subscriber: meaning ? meaning.subscriber : subscriberIn(entry),
  };
}
