import { SIGNALS } from '../flows/signal';
import { EPISODE_GAP_SECONDS } from '../logs/findings';
import { printable } from '../wording';
import { type Citation, distinct } from './citation';
import { type Evidence, type Folded, type Observation, overlap } from './evidence';
import { isAlarming } from './harmless';

const MOST_CITATIONS = 16;
const MOST_KEYS = 12;
/** Two hosts' stamps on one event differ by less than this. */
const SAME_ATTEMPT_SECONDS = 0.5;

/** Makes one item of every run of repeats. Failures that went wrong in different ways underneath stay apart. */
export function collapse(observations: readonly Observation[]): Evidence[] {
  const sorted = observations.toSorted(
    (a, b) =>
      Number(a.source === 'kpi') - Number(b.source === 'kpi') ||
      (a.time ?? a.start) - (b.time ?? b.start) ||
      kindOf(a).localeCompare(kindOf(b)),
  );
  const concurrent = whatRanDuring(sorted);
  const groups: Observation[][] = [];
  const open = new Map<string, { members: Observation[]; end: number }>();
  const indexes = new Map<Observation, number>();
  const positions = new Map<Observation[], number>();
  for (const item of sorted) {
    const beneath = (concurrent.get(item) ?? []).filter(
      ({ source, signal }) => source === 'pcap' && item.source === 'pcap' && signal !== 'error',
    );
    const key = `${kindOf(item)} ${[...new Set(beneath.map(({ signal, about, cause }) => `${signal} ${about} ${cause}`))].sort()}`;
    let group = open.get(key);
    if (!group || item.start - group.end > EPISODE_GAP_SECONDS) {
      group = { members: [], end: item.end };
      open.set(key, group);
      positions.set(group.members, groups.push(group.members) - 1);
    }
    group.members.push(item);
    group.end = Math.max(group.end, item.end);
    indexes.set(item, positions.get(group.members) ?? 0);
  }
  return groups.map((members) => {
    const during = new Set(
      members.flatMap((member) => (concurrent.get(member) ?? []).map((other) => indexes.get(other) ?? 0)),
    );
    return itemOf(
      members as [Observation, ...Observation[]],
      [...during].sort((a, b) => a - b),
    );
  });
}

function kindOf({
  source,
  signal,
  group,
  entry,
  reporter,
  about,
  address,
  cause,
  stage,
  values,
  alarm,
}: Observation): string {
  return `${source} ${signal} ${group ?? entry} ${reporter} ${about} ${address} ${cause} ${stage} ${alarm} ${Object.values(values ?? {})}`;
}

/** For each failure, the other trouble that names the same subscriber. Time only tells one attempt from the next. */
function whatRanDuring(observations: readonly Observation[]): Map<Observation, Observation[]> {
  const found = new Map<Observation, Observation[]>();
  const named = observations.filter(
    ({ subscriber, signal }) => subscriber !== undefined && SIGNALS[signal] !== 'context',
  );
  for (const own of Map.groupBy(named, ({ subscriber }) => subscriber).values()) {
    const troubles = own.filter(({ signal }) => signal !== 'failed').sort((a, b) => a.start - b.start);
    let first = 0;
    for (const failure of own.filter(({ signal }) => signal === 'failed').sort((a, b) => a.start - b.start)) {
      // A log gives only the moment of a failure, and what led to it may have waited out a timer.
      const attempt =
        failure.source === 'log' ? { start: failure.start && failure.start - 16, end: failure.end } : failure;
      while (troubles[first] && (troubles[first] as Observation).end < attempt.start - 60 && attempt.start > 0) first++;
      const during: Observation[] = [];
      for (
        let at = first;
        at < troubles.length && (attempt.end === 0 || (troubles[at] as Observation).start <= attempt.end + 1);
        at++
      ) {
        const trouble = troubles[at] as Observation;
        const span =
          trouble.source === 'pcap' && failure.source === 'pcap'
            ? { start: trouble.start, end: trouble.start }
            : trouble;
        if (overlap(attempt, span, SAME_ATTEMPT_SECONDS)) during.push(trouble);
      }
      found.set(failure, during);
    }
  }
  return found;
}

function itemOf(members: readonly [Observation, ...Observation[]], during: number[]): Evidence {
  const [first] = members;
  const { source, signal, entry, start, time = start, reporter, about, address, procedure, stage, cause } = first;
  const spans = new Map<string, [number, number]>();
  let [end, count] = [0, 0];
  for (const member of members) {
    end = Math.max(end, member.end);
    count += member.count ?? 1;
    if (member.subscriber === undefined) continue;
    const [since, until] = spans.get(member.subscriber) ?? [member.start, 0];
    spans.set(member.subscriber, [since, Math.max(until, member.end)]);
  }
  const named = [...spans].sort(([a], [b]) => (a < b ? -1 : 1));
  const keys = new Map(
    members
      .slice(0, MOST_KEYS)
      .flatMap((member) => member.keys ?? [])
      .map((key) => [`${key.key} ${key.value}`, key]),
  );
  return {
    source,
    signal,
    entry: printable(entry),
    alarm: isAlarming(first),
    time,
    start: members.reduce((earliest, member) => Math.min(earliest, member.start), start),
    end,
    count,
    reporter,
    about,
    address,
    procedure,
    stage,
    cause,
    values: Object.fromEntries(Object.entries(first.values ?? {}).map(([name, value]) => [name, printable(value)])),
    subscribers: named.map(([subscriber]) => subscriber),
    spans: named.map(([, span]) => span),
    keys: [...keys.values()],
    citations: citationsOf(members),
    during,
  };
}

/** Each subscriber's first occurrence comes before anyone's second, and the latest of all is always there. */
function citationsOf(members: readonly Observation[]): Citation[] {
  const firsts = new Set(new Map(members.toReversed().map((member) => [member.subscriber, member])).values());
  const ordered = [
    ...members.filter((member) => firsts.has(member)),
    ...members.filter((member) => !firsts.has(member)),
  ];
  const early = distinct(ordered.slice(0, MOST_CITATIONS).flatMap(({ citations }) => citations)).slice(
    0,
    MOST_CITATIONS,
  );
  return distinct([...early, ...(members.at(-1)?.citations.slice(0, 1) ?? [])]);
}

export function fold(observations: readonly Observation[]): Folded[] {
  return [
    ...Map.groupBy(
      observations,
      ({ group, entry, reporter, harmless }) => `${group ?? entry} ${reporter} ${harmless}`,
    ).values(),
  ].map((members) => ({
    entry: printable(members[0]?.entry ?? ''),
    reason: members[0]?.harmless ?? '',
    count: members.reduce((sum, { count }) => sum + (count ?? 1), 0),
    citations: members.slice(0, 3).flatMap(({ citations }) => citations.slice(0, 1)),
  }));
}
