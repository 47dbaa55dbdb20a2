// From sightings to findings: one for each run of repeats.
import { EPISODE_GAP_SECONDS } from '../logs/clock';
import { causeLabel } from '../protocols/causes';
import { counted, printable, unique } from '../wording';
import { type Citation, distinct } from './citation';
import { type Cohorts, cohortsOf } from './cohorts';
import { concentrationsOf } from './concentration';
import { whatRanDuring } from './concurrent';
import { countOf } from './excuses/surroundings';
import { type Concentration, type Finding, type Folded, idOf, type Key } from './finding';
import { ASSORTED, byVariant, type Variant } from './long-tail';
import { describe } from './sentences';
import type { Roster, Sighting } from './sighting';
import { endOf, startOf } from './spans';

const MOST_CITATIONS = 16;
const MOST_KEYS = 12;
const MOST_FOLDED = 60;
/** Each costs a pass over every completion of its procedure. */
const MOST_CONTRASTED = 4;

/** The sightings of one finding, in order of time. */
export interface Run extends Variant {
  readonly id: string;
  readonly alarm: boolean;
}

export interface Collapsed extends Pick<Cohorts, 'cohorts' | 'members'> {
  readonly findings: Finding[];
}

const inOrder = (sightings: readonly Sighting[]): Sighting[] => sightings.toSorted((a, b) => a.time - b.time);
const firstOf = ({ sightings }: Variant): Sighting => sightings[0] as Sighting;

export function collapse(
  sightings: readonly Sighting[],
  alarms: ReadonlySet<Sighting>,
  roster: Roster,
  plmns: readonly string[],
): Collapsed {
  const concurrent = whatRanDuring(sightings);
  // Lines with the same stamp stay in the order of their log.
  const asGiven = new Map(unique(sightings.values().map(({ what }) => what)).map((what, at) => [what, at]));
  const runs = byVariant(sightings)
    .flatMap((variant) => runsOf(variant, alarms, concurrent))
    .sort(
      (a, b) =>
        Number(a.what.source === 'kpi') - Number(b.what.source === 'kpi') ||
        firstOf(a).time - firstOf(b).time ||
        (asGiven.get(firstOf(a).what) ?? 0) - (asGiven.get(firstOf(b).what) ?? 0),
    );
  const troubles = new Set([...concurrent.values()].flat());
  const runOf = new Map(
    runs.flatMap((run) => run.sightings.filter((each) => troubles.has(each)).map((each) => [each, run] as const)),
  );
  const { cohorts, members, shares } = cohortsOf(runs, roster, plmns);
  const concentrations = contrasted(runs);
  const findings = runs.map((run, at): Finding => {
    const during = run.what.signal === 'failed' ? run.sightings.flatMap((each) => concurrent.get(each) ?? []) : [];
    return {
      ...findingOf(run),
      shares: shares[at] ?? [],
      concentrations: concentrations.get(run),
      during: unique(during.flatMap((each) => runOf.get(each)?.id ?? [])),
    };
  });
  return { findings, cohorts, members };
}

function contrasted(runs: readonly Run[]): Map<Run, Concentration[]> {
  const onWire = runs.filter(({ what }) => what.source === 'pcap');
  const commonest = onWire
    .filter(({ what, alarm }) => alarm && what.signal === 'failed')
    .sort((a, b) => b.sightings.length - a.sightings.length)
    .slice(0, MOST_CONTRASTED);
  const completedLike = (failed: Run): (readonly Sighting[])[] =>
    onWire
      .filter(({ what }) => what.signal === 'completed' && what.procedure === failed.what.procedure)
      .map(({ sightings }) => sightings);
  const all = commonest.map(
    (run) => [run, concentrationsOf(run.sightings, ([] as Sighting[]).concat(...completedLike(run)))] as const,
  );
  return new Map(all.filter(([, found]) => found.length > 0));
}

/** Failures that went wrong in different ways underneath stay apart, and so do those of different episodes. */
function runsOf(variant: Variant, alarms: ReadonlySet<Sighting>, concurrent: ReadonlyMap<Sighting, Sighting[]>): Run[] {
  const wayOf = (sighting: Sighting): string => (alarms.has(sighting) ? `alarm ${beneath(sighting, concurrent)}` : '');
  return [...Map.groupBy(inOrder(variant.sightings), wayOf)].flatMap(([way, own]) =>
    byEpisode(own).map((sightings, episode) => ({
      ...variant,
      id: idOf(variant.what, way, episode),
      alarm: way !== '',
      sightings,
    })),
  );
}

function beneath(failure: Sighting, concurrent: ReadonlyMap<Sighting, Sighting[]>): string {
  const calls = failure.what.source === 'pcap' ? concurrent.get(failure) : undefined;
  if (!calls) return '';
  const ways = calls
    .filter(({ what }) => what.source === 'pcap' && what.signal !== 'error')
    .map(
      ({ what: { signal, about, address, cause } }) => `${signal} ${about} ${address} ${cause && causeLabel(cause)}`,
    );
  return unique(ways).sort().join();
}

function byEpisode(sightings: readonly Sighting[]): Sighting[][] {
  const episodes: Sighting[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const sighting of sightings) {
    if (sighting.start - end > EPISODE_GAP_SECONDS) episodes.push([]);
    episodes.at(-1)?.push(sighting);
    end = Math.max(end, sighting.end);
  }
  return episodes;
}

/** The first sighting speaks for a long tail, whose own observation says too little. */
function entryOf(variant: Variant, quote: string | undefined): string {
  const others = variant.what.wording === ASSORTED ? 'other variants' : counted((variant.variants ?? 1) - 1, 'variant');
  const more = variant.variants ? `, and ${others} of it` : '';
  return printable(`${describe(firstOf(variant).what, quote)}${more}`);
}

function findingOf(run: Run): Finding {
  const { id, what, alarm, sightings, variants } = run;
  const { quote } = firstOf(run).proof();
  return {
    ...what,
    id,
    entry: entryOf(run, quote),
    quote: quote && printable(quote),
    alarm,
    time: firstOf(run).time,
    start: startOf(sightings),
    end: endOf(sightings),
    count: countOf(sightings),
    variants,
    shares: [],
    keys: keysOf(sightings),
    citations: citationsOf(sightings),
    during: [],
  };
}

function keysOf(sightings: readonly Sighting[]): Key[] {
  const keys = sightings.slice(0, MOST_KEYS).flatMap((each) => each.proof().keys ?? []);
  return [...new Map(keys.map((key) => [`${key.key} ${key.value}`, key])).values()];
}

/** Each subscriber's first occurrence comes before anyone's second, and the latest of all is always there. */
function citationsOf(sightings: readonly Sighting[]): Citation[] {
  const firsts = new Map<number, Sighting>();
  for (const each of sightings) {
    if (!firsts.has(each.subscriber) && firsts.set(each.subscriber, each).size === MOST_CITATIONS) break;
  }
  const chosen = unique([...firsts.values(), ...sightings.slice(0, MOST_CITATIONS)]).slice(0, MOST_CITATIONS);
  const early = distinct(chosen.flatMap((each) => each.proof().citations)).slice(0, MOST_CITATIONS);
  return distinct([...early, ...(sightings.at(-1)?.proof().citations.slice(0, 1) ?? [])]);
}

/** What did no harm, by observation and reason. Past a screenful, the rest is one row. */
export function fold(excused: ReadonlyMap<Sighting, string>): Folded[] {
  const variants = [...Map.groupBy(excused.keys(), (sighting) => excused.get(sighting) ?? '')]
    .flatMap(([reason, own]) =>
      byVariant(own).map((variant) => ({ ...variant, reason, sightings: inOrder(variant.sightings) })),
    )
    .sort((a, b) => firstOf(a).time - firstOf(b).time);
  const row = (entry: string, reason: string, sightings: readonly Sighting[]): Folded => ({
    entry,
    reason,
    count: countOf(sightings),
    citations: sightings.slice(0, 3).flatMap((each) => each.proof().citations.slice(0, 1)),
  });
  const rest = variants.length > MOST_FOLDED ? variants.splice(MOST_FOLDED - 1) : [];
  const rows = variants.map((each) => row(entryOf(each, firstOf(each).proof().quote), each.reason, each.sightings));
  if (rest.length === 0) return rows;
  const reasons = unique(rest.map(({ reason }) => reason)).join('; or ');
  return [
    ...rows,
    row(
      counted(rest.length, 'more kind'),
      reasons,
      rest.flatMap(({ sightings }) => sightings),
    ),
  ];
}
