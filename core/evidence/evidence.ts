import * as z from 'zod';
import { PROCEDURE_KINDS, STAGES } from '../flows/procedure';
import { SIGNAL_NAMES } from '../flows/signal';
import { Citation } from './citation';

export const SOURCES = ['pcap', 'log', 'kpi', 'live'] as const;

export const Key = z.object({ key: z.string(), value: z.string() });
export type Key = z.infer<typeof Key>;

/** One thing that was seen, with all its repeats. Times are epoch seconds; 0 is a log line that has none. */
export const Evidence = z.object({
  source: z.enum(SOURCES),
  signal: z.enum(SIGNAL_NAMES),
  entry: z.string(),
  /** It raises an incident, and a root cause has to account for it. */
  alarm: z.boolean(),
  /** When it first showed. For a reject that is later than `start`, when its procedure began. */
  time: z.number(),
  start: z.number(),
  end: z.number(),
  count: z.int(),
  /** The NF that made the call or wrote the line, and the NF that it is about. */
  reporter: z.string().nullable(),
  about: z.string().nullable(),
  address: z.string().optional(),
  procedure: z.enum(PROCEDURE_KINDS).optional(),
  stage: z.enum(STAGES).optional(),
  cause: z.string().optional(),
  values: z.record(z.string(), z.string()),
  subscribers: z.array(z.string()),
  /** When it first and last happened to each of `subscribers`. */
  spans: z.array(z.tuple([z.number(), z.number()])),
  keys: z.array(Key),
  citations: z.array(Citation).min(1),
  /** For a failed procedure: the items that happened to the same subscribers while it ran. */
  during: z.array(z.int()),
  /** It came from a stub, and no specialist has confirmed it. */
  placeholder: z.boolean().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

/** Something that looks alarming and did no harm. */
export const Folded = z.object({ entry: z.string(), reason: z.string(), count: z.int(), citations: z.array(Citation) });
export type Folded = z.infer<typeof Folded>;

/** One occurrence, or one subscriber's run of them, before repeats are collapsed. */
export interface Observation
  extends Pick<Evidence, 'source' | 'signal' | 'entry' | 'start' | 'end' | 'reporter' | 'about' | 'citations'>,
    Partial<
      Pick<Evidence, 'time' | 'count' | 'address' | 'procedure' | 'stage' | 'cause' | 'values' | 'keys' | 'alarm'>
    > {
  subscriber?: string;
  /** Tells repeats apart where `entry` is too particular to. */
  group?: string;
  /** Why it did no harm. */
  harmless?: string;
}

/** How far the clocks of two hosts may disagree. */
const SLACK_SECONDS = 1;

export interface Span {
  readonly start: number;
  readonly end: number;
}

export function overlap(a: Span, b: Span, slack: number = SLACK_SECONDS): boolean {
  return a.start === 0 || b.start === 0 || (a.start <= b.end + slack && b.start <= a.end + slack);
}
