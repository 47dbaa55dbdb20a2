// Captures along the user plane come from different hosts too. They hold the same packets, which tells their clocks apart.
import type { CaptureSummary } from '../capture/capture-set';
import { COPY_SECONDS } from '../capture/traffic/carried';
import type { Landmark } from '../capture/traffic/tally';
import { rotatedSetsIn } from './horizon';
import { spanOfFiles } from './rotation';

const FEWEST_AGREEING = 3;
/** A UPF passes a packet on within this. */
const TRANSIT_SECONDS = 0.25;
/** A packet is followed through NAT only if it is read on N3 first. */
const LEAD_SECONDS = 0.0005;

type Clocks = ReadonlyMap<string, number>;

/** The files of one rotated set, by the name of one of them. */
interface Point extends Pick<CaptureSummary, 'name' | 'start' | 'end'> {
  readonly files: readonly CaptureSummary[];
  readonly tunnelled: readonly Landmark[];
  readonly plain: readonly Landmark[];
}

/** By file, the seconds that its clock is ahead, but for those in `settled`. A rotated set has one clock. */
export function trafficSkewsOf(captures: readonly CaptureSummary[], settled: Clocks): Map<string, number> {
  const points = rotatedSetsIn(captures).map((files) => pointOf(files, settled));
  const skews = new Map([...settled, ...skewsOfPoints(points, settled)]);
  return new Map(
    points.flatMap(({ name, files }) => {
      const skew = skews.get(name);
      return skew ? files.filter((file) => !settled.has(file.name)).map((file) => [file.name, skew] as const) : [];
    }),
  );
}

/** Two phones can send the same ask. As in one file, only the first counts. */
function pointOf(files: readonly CaptureSummary[], settled: Clocks): Point {
  const firstsOn = (side: 'tunnelled' | 'plain'): Landmark[] => {
    const all = files.flatMap(({ carried }) => carried.landmarks[side]);
    return [...Map.groupBy(all, ({ print }) => print).values()].flatMap((alike) => alike.slice(0, 1));
  };
  const { name } = files.find((file) => settled.has(file.name)) ?? (files[0] as CaptureSummary);
  return { name, ...spanOfFiles(files), files, tunnelled: firstsOn('tunnelled'), plain: firstsOn('plain') };
}

/**
 * By point, the seconds that its clock is ahead of N3's, where that matters. Those in `settled` keep the skew that they have
 * there, and the others are held against them, or else against the point of N3 with the latest clock that begins
 * before they end. Traffic that is moved too early would come before its session.
 */
function skewsOfPoints(points: readonly Point[], settled: Clocks): Map<string, number> {
  const skews = new Map<string, number>();
  const known = new Map<number, number>();
  const placed: { start: number; end: number }[] = [];
  const rankOf = ({ name, tunnelled }: Point): number => (settled.has(name) ? 0 : tunnelled.length > 0 ? 1 : 2);
  const signalledUntil = Math.max(
    ...points.map(({ name, end }) => (settled.has(name) ? end - (settled.get(name) as number) : 0)),
  );
  const isAfterAll = ({ start }: Point): number => Number(start > signalledUntil);
  const inOrder = points.toSorted((a, b) => rankOf(a) - rankOf(b) || isAfterAll(a) - isAfterAll(b) || b.end - a.end);
  for (const { name, start, end, tunnelled, plain } of inOrder) {
    const overlaps = placed.some((other) => other.start < end && start < other.end);
    const found = tunnelled.length > 0 ? skewOnN3(tunnelled, known, overlaps) : skewOnN6(plain, known);
    if (found !== undefined && !settled.has(name)) skews.set(name, found);
    const skew = settled.get(name) ?? found ?? 0;
    for (const { print, time } of tunnelled) if (!known.has(print)) known.set(print, time - skew);
    if (tunnelled.length > 0) placed.push({ start: start - skew, end: end - skew });
  }
  return skews;
}

/** A simulator sends the very same pings in every run, so those alone do not show two files to be of one time. */
function skewOnN3(own: readonly Landmark[], known: ReadonlyMap<number, number>, overlaps: boolean): number | undefined {
  const lags = agreeingLags(overlaps ? own : own.filter(({ isEcho }) => !isEcho), known);
  const lag = lags[lags.length >> 1] ?? 0;
  return Math.abs(lag) > COPY_SECONDS / 2 ? lag : undefined;
}

function skewOnN6(own: readonly Landmark[], known: ReadonlyMap<number, number>): number | undefined {
  const [least = 0] = agreeingLags(own, known);
  return least < 0 || least > TRANSIT_SECONDS ? least - LEAD_SECONDS : undefined;
}

/** How much later this file has the same packets, from the least up. Empty unless most of them agree. */
function agreeingLags(own: readonly Landmark[], known: ReadonlyMap<number, number>): number[] {
  const lags = own
    .flatMap(({ print, time }) => (known.has(print) ? time - (known.get(print) as number) : []))
    .sort((a, b) => a - b);
  const middle = lags[lags.length >> 1] ?? 0;
  const agreeing = lags.filter((lag) => Math.abs(lag - middle) < TRANSIT_SECONDS);
  return agreeing.length >= FEWEST_AGREEING && 2 * agreeing.length > lags.length ? agreeing : [];
}
