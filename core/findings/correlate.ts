import * as z from 'zod';
import { SIGNALS } from '../flows/signal';
import type { Facts } from './facts';
import type { Cohort, Finding, Key } from './finding';
import { overlap, type Span } from './spans';

export const Link = z.discriminatedUnion('kind', [
  /** A finding names an element, or a cohort of `count` subscribers, which goes by the name of its first. */
  z.object({
    kind: z.literal('subject'),
    from: z.int(),
    to: z.string(),
    key: z.string(),
    value: z.string(),
    count: z.int(),
  }),
  /** Two findings, and no others, carry the same identifier. */
  z.object({ kind: z.literal('key'), from: z.int(), to: z.int(), key: z.string(), value: z.string() }),
  /** From cause to effect. The key is what the two have in common. */
  z.object({ kind: z.literal('cause'), from: z.int(), to: z.int(), key: z.string(), value: z.string() }),
]);
export type Link = z.infer<typeof Link>;

type Found = Pick<Facts, 'evidence' | 'cohorts'>;

export function keyOfCohort({ named, sample: [value = ''] }: Cohort): Key {
  return { key: named ? 'supi' : 'suci', value };
}

function keysOf({ shares, keys }: Finding, cohorts: readonly Cohort[]): Key[] {
  return [...shares.flatMap(({ cohort }) => cohorts[cohort] ?? []).map(keyOfCohort), ...keys];
}

/** The graph's edges. Findings join on exact identifiers only: the window picks the candidates, and links nothing. */
export function correlate(found: Found, window: Span): Link[] {
  return sortLinks([...subjectLinks(found), ...keyLinks(found, window)]);
}

export function sortLinks(links: readonly Link[]): Link[] {
  const rank = ({ to }: Link): number => (typeof to === 'number' ? to : Number.MAX_SAFE_INTEGER);
  return links.toSorted((a, b) => a.from - b.from || rank(a) - rank(b));
}

function subjectLinks({ evidence, cohorts }: Found): Link[] {
  const isContext = ({ signal }: Finding): boolean => SIGNALS[signal] === 'context' && signal !== 'placeholder';
  // Thousands of subscribers for whom all went well would bury the ones who matter.
  const troubled = new Set(
    evidence.flatMap((finding) => (isContext(finding) ? [] : finding.shares.map(({ cohort }) => cohort))),
  );
  return evidence.flatMap(({ shares, about, reporter }, from) => {
    const subject = ({ key, value }: Key, count: number): Link => ({
      kind: 'subject',
      from,
      to: value,
      key,
      value,
      count,
    });
    const own = shares.flatMap(({ cohort }) => (troubled.has(cohort) ? (cohorts[cohort] ?? []) : []));
    return [
      ...own.map((cohort) => subject(keyOfCohort(cohort), cohort.count)),
      ...[...new Set([about, reporter])].flatMap((nf) => (nf ? subject({ key: 'nf', value: nf }, 1) : [])),
    ];
  });
}

function keyLinks({ evidence, cohorts }: Found, window: Span): Link[] {
  const keys = evidence.map((finding) => (overlap(finding, window, 0) ? keysOf(finding, cohorts) : []));
  const carriers = Map.groupBy(
    keys.flatMap((own, index) => own.map((key) => ({ ...key, index }))),
    ({ key, value }) => `${key} ${value}`,
  );
  const values = keys.map(
    (own) =>
      new Map(
        [...Map.groupBy(own, ({ key }) => key)].map(([key, all]) => [key, new Set(all.map(({ value }) => value))]),
      ),
  );
  const disagree = (a: number, b: number): boolean =>
    [...(values[a] ?? [])].some(([key, own]) => values[b]?.get(key)?.isDisjointFrom(own));
  const links = new Map<string, Link>();
  for (const [first, second, third] of carriers.values()) {
    if (!first || !second || third || first.index === second.index) continue;
    const pair = `${first.index} ${second.index}`;
    if (!links.has(pair) && !disagree(first.index, second.index)) {
      links.set(pair, { kind: 'key', from: first.index, to: second.index, key: first.key, value: first.value });
    }
  }
  return [...links.values()];
}
