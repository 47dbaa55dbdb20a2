import { hash } from 'node:crypto';
import * as z from 'zod';
import { PROCEDURE_KINDS } from '../flows/procedure';
import { Citation } from './citation';
import { Observation } from './observation';

export const Key = z.object({ key: z.string(), value: z.string() });
export type Key = z.infer<typeof Key>;

/** Subscribers who are in the same findings in the same way. The investigator reasons about these, and never one by one. */
export const Cohort = z.object({
  count: z.int(),
  /** The first of their names: all of them, for a small one. */
  sample: z.array(z.string()),
  /** They are known by SUPI, and not only by a concealed SUCI. */
  named: z.boolean(),
  /** The first five digits of their IMSIs, and whether those are of a PLMN that this network does not serve. */
  home: z.string(),
  foreign: z.boolean(),
});
export type Cohort = z.infer<typeof Cohort>;

/** One cohort's part in a finding. */
export const Share = z.object({
  /** Its place among the facts' cohorts. */
  cohort: z.int(),
  start: z.number(),
  end: z.number(),
  /** For an alarm: the procedures that every one of them completed afterwards. */
  then_completed: z.array(z.enum(PROCEDURE_KINDS)),
});
export type Share = z.infer<typeof Share>;

const Tally = z.object({ failures: z.int(), attempts: z.int() });

/** Where a failure is significantly commoner than elsewhere, among attempts at the same procedure. */
export const Concentration = z.object({
  by: z.enum(['instance', 'gnb', 'cell', 'tac', 'slice', 'dnn', 'time']),
  /** The element that the places are instances or cells of. */
  nf: z.string().optional(),
  places: z.array(z.string()),
  inside: Tally,
  outside: Tally,
});
export type Concentration = z.infer<typeof Concentration>;

/** Times are epoch seconds; 0 is a log line that has none. */
const Occurrences = z.object({
  /** The same whenever the same thing is found, however much more evidence comes with it. */
  id: z.string(),
  /** Written from the other fields, for people. No logic reads it. */
  entry: z.string(),
  /** For a line: its own words. */
  quote: z.string().optional(),
  /** It raises an incident, and a root cause has to account for it. */
  alarm: z.boolean(),
  /** When it first showed. For a reject that is later than `start`, when its procedure began. */
  time: z.number(),
  start: z.number(),
  end: z.number(),
  count: z.int(),
  /** It stands for this many rare observations, which differ in the fields that it lacks. */
  variants: z.int().optional(),
  shares: z.array(Share),
  keys: z.array(Key),
  citations: z.array(Citation).min(1),
  /** For a failed procedure: the ids of what happened to the same subscribers while it ran. */
  during: z.array(z.string()),
  /** For the commonest failures in packets. */
  concentrations: z.array(Concentration).optional(),
});

/** One observation, with all its repeats. */
export const Finding = z.intersection(Observation, Occurrences);
export type Finding = z.infer<typeof Finding>;

/** Something that looks alarming and did no harm. */
export const Folded = z.object({ entry: z.string(), reason: z.string(), count: z.int(), citations: z.array(Citation) });
export type Folded = z.infer<typeof Folded>;

const ID_LETTERS = 8;

/** Letters only, so that nothing takes it for a subscriber's number. */
export function idOf(...identity: readonly unknown[]): string {
  const bytes = hash('sha256', JSON.stringify(identity), 'buffer').subarray(0, ID_LETTERS);
  return String.fromCharCode(...bytes.map((byte) => 97 + (byte % 26)));
}

/** Something that was seen once, and names no subscriber. It raises nothing. */
export function seenOnce(what: Observation, entry: string, time: number, citations: Citation[]): Finding {
  return {
    ...what,
    id: idOf(what, citations),
    entry,
    alarm: false,
    time,
    start: time,
    end: time,
    count: 1,
    shares: [],
    keys: [],
    citations,
    during: [],
  };
}
