import * as z from 'zod';
import { SIGNALS } from '../flows/signal';
import { type Evidence, type Key, overlap, type Span } from './evidence';

export const Link = z.discriminatedUnion('kind', [
  /** An item names a subscriber or an element. */
  z.object({ kind: z.literal('subject'), from: z.int(), to: z.string(), key: z.string(), value: z.string() }),
  /** Two items, and no others, carry the same identifier. */
  z.object({ kind: z.literal('key'), from: z.int(), to: z.int(), key: z.string(), value: z.string() }),
  /** From cause to effect. The key is what the two have in common. */
  z.object({ kind: z.literal('cause'), from: z.int(), to: z.int(), key: z.string(), value: z.string() }),
]);
export type Link = z.infer<typeof Link>;

function keysOf({ subscribers, keys }: Evidence): Key[] {
  return [...subscribers.map((value) => ({ key: value.startsWith('suci-') ? 'suci' : 'supi', value })), ...keys];
}

/** The graph's edges. Items join on exact identifiers only: the window picks the candidates, and links nothing. */
export function correlate(evidence: readonly Evidence[], window: Span): Link[] {
  return sortLinks([...subjectLinks(evidence), ...keyLinks(evidence, window)]);
}

export function sortLinks(links: readonly Link[]): Link[] {
  const rank = ({ to }: Link): number => (typeof to === 'number' ? to : Number.MAX_SAFE_INTEGER);
  return links.toSorted((a, b) => a.from - b.from || rank(a) - rank(b));
}

function subjectLinks(evidence: readonly Evidence[]): Link[] {
  const isContext = ({ signal, placeholder }: Evidence): boolean => SIGNALS[signal] === 'context' && !placeholder;
  // Thousands of subscribers for whom all went well would bury the ones who matter.
  const troubled = new Set(evidence.filter((item) => !isContext(item)).flatMap(({ subscribers }) => subscribers));
  return evidence.flatMap((item, from): Link[] => [
    ...keysOf({ ...item, keys: [] })
      .filter(({ value }) => troubled.has(value))
      .map(({ key, value }) => ({ kind: 'subject', from, to: value, key, value }) as const),
    ...[...new Set([item.about, item.reporter])].flatMap((nf) =>
      nf ? [{ kind: 'subject', from, to: nf, key: 'nf', value: nf } as const] : [],
    ),
  ]);
}

function keyLinks(evidence: readonly Evidence[], window: Span): Link[] {
  const keys = evidence.map((item) => (overlap(item, window, 0) ? keysOf(item) : []));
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
