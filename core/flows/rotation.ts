// Adds up the counts of files that follow each other but were not read together, as when some are added to a trace.
import type { CaptureSummary } from '../capture/capture-set';
import { ASKS_KEPT, type Exchange, type Mark, type Probed, type Tunnelled, withMarks } from '../capture/traffic/tally';

export type InFile<Counted> = Counted & { readonly file: string };

type Asks = NonNullable<Exchange['asks']>;

type Span = Pick<CaptureSummary, 'start' | 'end'>;

export const spanOfFiles = (captures: readonly CaptureSummary[]): Span => ({
  start: Math.min(...captures.map(({ start }) => start)),
  end: Math.max(...captures.map(({ end }) => end)),
});

/** Of the files that were counted together, by the name of the first. */
export function spansOfSeries(captures: readonly CaptureSummary[]): Map<string, Span> {
  const series = Map.groupBy(captures, ({ name, countedIn }) => countedIn ?? name);
  return new Map([...series].map(([name, own]) => [name, spanOfFiles(own)]));
}

export class Rotation {
  private readonly spans: ReadonlyMap<string, Span>;
  private readonly isRotated: boolean;

  constructor(captures: readonly CaptureSummary[]) {
    this.spans = spansOfSeries(captures);
    const counting = captures
      .filter(({ carried }) => carried.tunnels.length + carried.plain.length + carried.probed.length > 0)
      .flatMap(({ name }) => this.spans.get(name) ?? []);
    this.isRotated = counting.some((a) => counting.some((b) => a !== b && a.end <= b.start));
  }

  tunnels(all: InFile<Tunnelled>[]): InFile<Tunnelled>[] {
    return this.joined(all, ({ from, to, teid }) => `${from} ${to} ${teid}`, addTunnels);
  }

  exchanges(all: InFile<Exchange>[]): InFile<Exchange>[] {
    return this.joined(all, keyOf, (a, b) => ({ ...addExchanges(a, b), file: a.file }));
  }

  probes(all: InFile<Probed>[]): InFile<Probed>[] {
    return this.joined(all, ({ how, by, target }) => `${how} ${by} ${target}`, addProbes);
  }

  /** Each sum goes by its first file, so the marks of later ones are given their own. */
  private joined<Item extends { file: string }>(
    all: Item[],
    keyOf: (item: Item) => string,
    add: (a: Item, b: Item) => Item,
  ): Item[] {
    if (!this.isRotated) return all;
    const spanOf = ({ file }: Item) => this.spans.get(file) ?? { start: 0, end: 0 };
    const inOrder = all.toSorted((a, b) => spanOf(a).start - spanOf(b).start);
    return [...Map.groupBy(inOrder, keyOf).values()].flatMap((alike) => {
      const sums: { item: Item; end: number }[] = [];
      for (const item of alike) {
        const { start, end } = spanOf(item);
        const earlier = sums.findLast((each) => each.end <= start);
        if (earlier)
          Object.assign(earlier, {
            item: add(
              earlier.item,
              withMarks(item, (mark) => (mark.file ??= item.file)),
            ),
            end,
          });
        else sums.push({ item, end });
      }
      return sums.map(({ item }) => item);
    });
  }
}

const keyOf = ({ source, destination, service, phone, isInward }: Exchange): string =>
  `${source} ${destination} ${service} ${phone} ${isInward}`;

function both<Value>(
  a: Value | undefined,
  b: Value | undefined,
  add: (a: Value, b: Value) => Value,
): Value | undefined {
  return a && b ? add(a, b) : (a ?? b);
}

function longest<Value>(values: readonly (Value | undefined)[], length: (value: Value) => number): Value | undefined {
  return values.filter((each) => each !== undefined).sort((a, b) => length(b) - length(a))[0];
}

function addTunnels(a: InFile<Tunnelled>, b: InFile<Tunnelled>): InFile<Tunnelled> {
  const heard = both(a.heard, b.heard, (one, other) => ({ start: one.start, end: other.end }));
  const between = a.heard && b.heard && { start: a.heard.end, end: b.heard.start };
  const alike = Map.groupBy([...a.exchanges, ...b.exchanges], keyOf);
  return {
    ...a,
    packets: a.packets + b.packets,
    isUplink: a.isUplink ?? b.isUplink,
    ended: b.ended ?? a.ended,
    heard,
    quiet: longest([a.quiet, between, b.quiet], ({ start, end }) => end - start),
    exchanges: [...alike.values()].map((own) => own.reduce(addExchanges)),
  };
}

function addExchanges(a: Exchange, b: Exchange): Exchange {
  return {
    ...a,
    packets: a.packets + b.packets,
    lastTime: b.lastTime,
    lastAsks: [...a.lastAsks, ...b.lastAsks].slice(-ASKS_KEPT),
    lastSegment: Math.max(a.lastSegment, b.lastSegment),
    asks: both(a.asks, b.asks, (one, other) => addAsks(one, other, b.first)),
    answers: both(a.answers, b.answers, (one, other) => ({
      ...summed(one, other, ['count', 'paired', 'seconds', 'accepts', 'failures']),
      last: other.last,
      failing: other.failing + (other.failing === other.count ? one.failing : 0),
    })),
    data: both(a.data, b.data, (one, other) => ({
      ...summed(one, other, ['count', 'large', 'resent', 'gaps']),
      lastResent: other.lastResent ?? one.lastResent,
      stall: one.stall ?? other.stall,
    })),
  };
}

/** A run of unanswered asks at the end of one file goes on into the next. */
function addAsks(a: Asks, b: Asks, first: Mark): Asks {
  const isAllWaiting = b.waiting === b.count;
  const opening = b.lapse?.time === first.time ? b.lapse : { count: 0, until: first.time };
  const across =
    a.waiting > 1 && !isAllWaiting
      ? { ...a.waitingSince, count: a.waiting + opening.count, until: opening.until }
      : undefined;
  const goesOn = isAllWaiting && a.waiting > 1;
  return {
    ...summed(a, b, ['count', 'skipped', 'repeats']),
    waiting: goesOn ? a.waiting + b.waiting : b.waiting,
    waitingSince: goesOn ? a.waitingSince : b.waitingSince,
    lapse: longest([a.lapse, across, b.lapse], ({ count }) => count),
    mostTtl: Math.max(a.mostTtl, b.mostTtl),
    leastTtl: Math.min(a.leastTtl, b.leastTtl),
  };
}

function addProbes(a: InFile<Probed>, b: InFile<Probed>): InFile<Probed> {
  if (b.lastReply) return { ...b, file: a.file };
  const unanswered = both(a.unanswered, b.unanswered, (one, other) => ({
    ...one,
    count: one.count + other.count,
    last: other.last,
  }));
  return { ...a, unanswered };
}

function summed<Key extends string>(
  a: Record<Key, number>,
  b: Record<Key, number>,
  keys: readonly Key[],
): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, a[key] + b[key]])) as Record<Key, number>;
}
