import type { Flows } from '../../flows/flows';
import { formatZone, ZoneVote, zoneByOverlap } from '../../logs/clock';
import { codeOf } from '../../logs/identities';
import type { Log } from '../../logs/log';
import type { Logs } from '../../logs/reader';
import { listed } from '../../wording';

const MOST_TIMES_PER_SUBSCRIBER = 20;

export interface Alignment {
  /** By log: how far its zoneless stamps are ahead of UTC, where that could be worked out. */
  readonly offsets: ReadonlyMap<Log, number>;
  readonly notes: readonly string[];
}

/** Puts logs that have no time zone on the clock of the captures, or of the logs that have one. */
export function alignClocks(logs: Logs, flows: Flows | undefined): Alignment {
  const speaking = new Set(logs.statements.topics.flatMap(({ zoned, log }) => (zoned ? [] : log)));
  const local = logs.all.filter((log) => log.start?.zoned === false || speaking.has(log));
  if (local.length === 0) return { offsets: new Map(), notes: [] };
  const votes = votesOn(logs, referenceTimes(logs, flows));
  const offsets = new Map<Log, number>();
  for (const log of local) {
    const offset = votes.get(log)?.winner;
    if (offset !== undefined) offsets.set(log, offset);
  }
  const [commonest] =
    [...Map.groupBy(offsets.values(), (offset) => offset)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  const assumed: string[] = [];
  const span = spanOf(flows, logs.all);
  for (const log of local) {
    if (offsets.has(log)) continue;
    const byOverlap =
      span && log.start && log.end
        ? zoneByOverlap({ start: log.start.time - 60, end: log.end.time + 60 }, span)
        : undefined;
    const offset = byOverlap ?? commonest;
    if (byOverlap === undefined && offset !== undefined) assumed.push(log.name);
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
  if (assumed.length > 0)
    notes.push(`The time zone of ${listed(assumed, 3)} is only assumed to be that of the other logs.`);
  const unaligned = local.filter((log) => !offsets.has(log)).map(({ name }) => name);
  if (unaligned.length > 0)
    notes.push(`Nothing tells the time zone of ${listed(unaligned, 3)}. Times from there are shown as written.`);
  return { offsets, notes };
}

/** By the code of a subscriber, some times in UTC at which it was seen. */
function referenceTimes({ statements, identities }: Logs, flows: Flows | undefined): Map<number, number[]> {
  const reference = new Map<number, number[]>();
  const note = (code: number, time: number): void => {
    const times = reference.get(code) ?? [];
    if (time !== 0 && times.length < MOST_TIMES_PER_SUBSCRIBER) reference.set(code, [...times, time]);
  };
  for (const { subscriber, last } of flows?.procedures.each() ?? []) {
    const name = flows?.subscribers.nameOf(subscriber);
    if (name) note(codeOf(name), last.time);
  }
  if (statements.topics.some(({ zoned }) => zoned))
    statements.each(({ topic, subscriber, time }) => {
      if (topic.zoned && subscriber !== 0) note(identities.codeAt(subscriber), time);
    });
  return reference;
}

function votesOn({ statements, identities }: Logs, reference: ReadonlyMap<number, number[]>): Map<Log, ZoneVote> {
  const votes = new Map<Log, ZoneVote>();
  if (reference.size === 0) return votes;
  statements.each(({ topic: { log, zoned }, subscriber, time }) => {
    const known = zoned || subscriber === 0 ? undefined : reference.get(identities.codeAt(subscriber));
    if (known && !votes.has(log)) votes.set(log, new ZoneVote());
    if (known) votes.get(log)?.add(time, known);
  });
  return votes;
}

function spanOf(flows: Flows | undefined, logs: readonly Log[]): { start: number; end: number } | undefined {
  const zoned = logs.flatMap(({ start, end }) => (start?.zoned && end ? [{ start: start.time, end: end.time }] : []));
  const spans = flows?.captures.filter(({ frames }) => frames > 0) ?? zoned;
  if (spans.length === 0) return undefined;
  return { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
}
