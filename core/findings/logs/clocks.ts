import type { Flows } from '../../flows/flows';
import { formatZone, voteOnZone, zoneByOverlap } from '../../logs/clock';
import type { LogReading } from '../../logs/reader';
import { listed } from '../../wording';

const MOST_TIMES_PER_SUBSCRIBER = 20;

export interface Alignment {
  /** By log: how far its zoneless stamps are ahead of UTC, where that could be worked out. */
  readonly offsets: ReadonlyMap<LogReading, number>;
  readonly notes: readonly string[];
}

/** Puts logs that have no time zone on the clock of the captures, or of the logs that have one. */
export function alignClocks(
  logs: readonly LogReading[],
  flows: Flows | undefined,
  supiOf: (identity: string) => string,
): Alignment {
  const reference = new Map<string, number[]>();
  const note = (subscriber: string | undefined, time: number): void => {
    if (subscriber === undefined || time === 0) return;
    const times = reference.get(subscriber) ?? [];
    if (times.length < MOST_TIMES_PER_SUBSCRIBER) reference.set(subscriber, [...times, time]);
  };
  const local = logs.filter(({ start, findings }) => start?.zoned === false || findings.some(({ zoned }) => !zoned));
  if (local.length === 0) return { offsets: new Map(), notes: [] };
  for (const { subscriber, last } of flows?.procedures ?? []) note(subscriber?.name, last.time);
  for (const { subscriber, start, zoned } of logs.flatMap(({ findings }) => findings))
    if (zoned) note(subscriber && supiOf(subscriber), start);

  const offsets = new Map<LogReading, number>();
  for (const log of local) {
    const sightings = log.findings.flatMap(({ subscriber, start, zoned }) =>
      subscriber && !zoned ? [[supiOf(subscriber), start] as const] : [],
    );
    const offset = voteOnZone(sightings, reference);
    if (offset !== undefined) offsets.set(log, offset);
  }
  const [commonest] =
    [...Map.groupBy(offsets.values(), (offset) => offset)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  const span = spanOf(flows, logs);
  for (const log of local) {
    if (offsets.has(log)) continue;
    const byOverlap =
      span && log.start && log.end
        ? zoneByOverlap({ start: log.start.time - 60, end: log.end.time + 60 }, span)
        : undefined;
    const offset = byOverlap ?? commonest;
    if (offset !== undefined) offsets.set(log, offset);
  }
  const notes = [...Map.groupBy(offsets, ([, offset]) => offset)]
    .filter(([offset]) => offset !== 0)
    .map(
      ([offset, own]) =>
        `The clock of ${listed(
          own.map(([{ name }]) => name),
          3,
        )} is ${formatZone(offset)}. Its times are shown in UTC.`,
    );
  const unaligned = local.filter((log) => !offsets.has(log)).map(({ name }) => name);
  if (unaligned.length > 0)
    notes.push(`Nothing tells the time zone of ${listed(unaligned, 3)}. Times from there are shown as written.`);
  return { offsets, notes };
}

function spanOf(flows: Flows | undefined, logs: readonly LogReading[]): { start: number; end: number } | undefined {
  const zoned = logs.flatMap(({ start, end }) => (start?.zoned && end ? [{ start: start.time, end: end.time }] : []));
  const spans = flows?.captures.filter(({ frames }) => frames > 0) ?? zoned;
  if (spans.length === 0) return undefined;
  return { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
}
