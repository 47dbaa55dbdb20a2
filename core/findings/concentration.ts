// Where a failure concentrates: the same procedure, at the same time, fails here and not there.
import { nfLabel } from '../flows/nf';
import { memo } from '../protocols/memo';
import type { Concentration } from './finding';
import type { Observation } from './observation';
import { describeSlices } from './request';
import type { Scope, Sighting } from './sighting';
import { chanceOfExcess, type Tally } from './significance';
import { endOf, startOf } from './spans';

const FEWEST_FAILURES = 3;
/** Of all the failures, in at most so many places. */
const SHARE = 0.9;
const MOST_PLACES = 3;
const CHANCE = 0.01;
/** What succeeded just before is the contrast for a brief failure. */
const AROUND_SECONDS = 5;

/** Attempts that are alike in every dimension. */
interface Group {
  readonly what: Observation;
  readonly scope: Scope | undefined;
  count: number;
}

interface Dimension {
  readonly by: Concentration['by'];
  readonly nf?: string;
  placeOf(group: Group): string | undefined;
}

const serving = (nf: string): Dimension => ({
  by: 'instance',
  nf,
  placeOf: ({ scope }) => named(nfLabel(nf), scope?.instances.find((each) => each.nf === nf)?.addresses[0]),
});
const named = (label: string, value: string | number | undefined): string | undefined =>
  value === undefined ? undefined : `${label} ${value}`;

/** Where two divide the attempts alike, the first is the one that a person can act on. */
const DIMENSIONS: readonly Dimension[] = [
  ...['upf', 'smf', 'amf'].map(serving),
  { by: 'gnb', nf: 'gnb', placeOf: ({ scope }) => named('gNB', scope?.gnb?.addresses[0]) },
  { by: 'cell', nf: 'gnb', placeOf: ({ scope }) => named('cell', scope?.location?.cell) },
  { by: 'tac', placeOf: ({ scope }) => named('TAC', scope?.location?.tac) },
  { by: 'slice', placeOf: ({ what }) => what.slice && describeSlices([what.slice]) },
  { by: 'dnn', placeOf: ({ what }) => what.dnn && `DNN "${what.dnn}"` },
];

/** `completed` are the packets' completions of the same procedure. */
export function concentrationsOf(failures: readonly Sighting[], completed: readonly Sighting[]): Concentration[] {
  if (failures.length < FEWEST_FAILURES) return [];
  const [from, to] = [startOf(failures), endOf(failures)];
  const meanwhile = completed.filter(({ start }) => start >= from - AROUND_SECONDS && start <= to + AROUND_SECONDS);
  const [failed, worked] = [groupsOf(failures), groupsOf(meanwhile)];
  const found = DIMENSIONS.flatMap((dimension) => concentrationIn(dimension, failed, worked) ?? []);
  const isFirst = ({ inside, outside }: Concentration, at: number): boolean =>
    at ===
    found.findIndex((each) => each.inside.attempts === inside.attempts && each.outside.attempts === outside.attempts);
  const sharpest = found.filter(isFirst).sort((a, b) => a.inside.attempts - b.inside.attempts);
  return [...sharpest.slice(0, 2), ...inTime(failures.length, completed, from)];
}

function groupsOf(sightings: readonly Sighting[]): Group[] {
  const groups: Group[] = [];
  const groupOf = memo((what: Observation) =>
    memo((scope: Scope | undefined) => groups[groups.push({ what, scope, count: 0 }) - 1] as Group),
  );
  for (const { what, scope } of sightings) groupOf(what)(scope).count++;
  return groups;
}

function countsBy({ placeOf }: Dimension, groups: readonly Group[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const group of groups) {
    const place = placeOf(group);
    if (place) counts.set(place, (counts.get(place) ?? 0) + group.count);
  }
  return counts;
}

const sumOf = (counts: Iterable<number>): number => [...counts].reduce((sum, count) => sum + count, 0);

function concentrationIn(
  dimension: Dimension,
  failed: readonly Group[],
  worked: readonly Group[],
): Concentration | undefined {
  const [failures, successes] = [countsBy(dimension, failed), countsBy(dimension, worked)];
  const wanted = SHARE * sumOf(failed.map(({ count }) => count));
  const worst = [...failures].sort((a, b) => b[1] - a[1]).slice(0, MOST_PLACES);
  const size = 1 + worst.findIndex((_, at) => sumOf(worst.slice(0, at + 1).map(([, count]) => count)) >= wanted);
  if (size === 0) return undefined;
  const places = worst.slice(0, size).map(([place]) => place);
  const tally = (isInside: boolean): Tally => {
    const within = (counts: Map<string, number>): number =>
      sumOf([...counts].flatMap(([place, count]) => (places.includes(place) === isInside ? count : [])));
    return { failures: within(failures), attempts: within(failures) + within(successes) };
  };
  const [inside, outside] = [tally(true), tally(false)];
  // Among many places, some have the most failures by chance alone.
  const tried = new Set([...failures.keys(), ...successes.keys()]).size;
  const isSignificant = chanceOfExcess(inside, outside) < CHANCE / Math.max(1, tried - 1) ** size;
  return isSignificant ? { by: dimension.by, nf: dimension.nf, places, inside, outside } : undefined;
}

function inTime(failures: number, completed: readonly Sighting[], from: number): Concentration[] {
  const before = completed.reduce((count, { start }) => count + Number(start < from), 0);
  const inside = { failures, attempts: failures + completed.length - before };
  const outside = { failures: 0, attempts: before };
  return chanceOfExcess(inside, outside) < CHANCE ? [{ by: 'time', places: [], inside, outside }] : [];
}
