// Sorts subscribers into cohorts, so that what is stored and reasoned about does not grow with their number.
import { PROCEDURE_KINDS, type ProcedureKind } from '../flows/procedure';
import { SIGNALS } from '../flows/signal';
import { memo } from '../protocols/memo';
import { Dictionary } from '../trace/dictionary';
import { unique } from '../wording';
import type { Cohort, Share } from './finding';
import type { Observation } from './observation';
import { NOBODY, type Roster, type Sighting } from './sighting';
import { countUpTo, endOf, startOf } from './spans';

/** As many as can each get a proposal of their own. */
export const SAMPLE_SIZE = 20;
const HOME_DIGITS = 5;
const PLMN_DIGITS = 6;

interface Group {
  readonly what: Observation;
  readonly alarm: boolean;
  readonly sightings: readonly Sighting[];
}

export interface Cohorts {
  readonly cohorts: Cohort[];
  /** For each cohort, its names in order, one a line. Empty for one whose members only ever succeeded. */
  readonly members: string[];
  /** For each group. */
  readonly shares: Share[][];
}

/** Starts with one class for everybody, and splits it by each group in turn: by who is in it, and with which mark. */
export function cohortsOf(groups: readonly Group[], roster: Roster, plmns: readonly string[]): Cohorts {
  const marker = new Marker(groups, roster.size);
  const partition = new Partition(roster.size);
  for (const group of groups) partition.split(marker.marksOf(group));
  const homeOf = homesAmong(plmns);
  const troubled = subscribersIn(groups.filter(mayHaveSuffered), roster.size);

  const cohortOf = new Int32Array(roster.size);
  const found = new Map<number, { readonly place: number; readonly cohort: Cohort; readonly names: string[] }>();
  for (let subscriber = 0; subscriber < roster.size; subscriber++) {
    if (partition.classOf(subscriber) === 0) continue;
    const [name, named] = [roster.nameOf(subscriber), roster.hasSupi(subscriber)];
    const { code, home, foreign } = homeOf(named ? name.slice('imsi-'.length, 'imsi-'.length + PLMN_DIGITS) : '');
    const key = partition.classOf(subscriber) * roster.size + code;
    let own = found.get(key);
    if (!own) {
      own = { place: found.size, cohort: { count: 0, sample: [], named, home, foreign }, names: [] };
      found.set(key, own);
    }
    cohortOf[subscriber] = own.place;
    own.cohort.count++;
    if (troubled[subscriber] || own.names.length < SAMPLE_SIZE) own.names.push(name);
  }
  const all = [...found.values()].map(({ cohort, names }) => ({ cohort, names: names.sort() }));
  const shares = groups.map((group) => sharesOf(group, cohortOf, marker));
  const suffering = new Set(
    shares.flatMap((own, at) => (mayHaveSuffered(groups[at] as Group) ? own : [])).map(({ cohort }) => cohort),
  );
  return {
    cohorts: all.map(({ cohort, names }) => ({ ...cohort, sample: names.slice(0, SAMPLE_SIZE) })),
    members: all.map(({ names }, place) => (suffering.has(place) ? names.join('\n') : '')),
    shares,
  };
}

/** By an IMSI's first digits. Those that are alike have one `code`, from 0. */
function homesAmong(plmns: readonly string[]): (digits: string) => Pick<Cohort, 'home' | 'foreign'> & { code: number } {
  const [served, codes] = [plmns.map((plmn) => plmn.replace('/', '')), new Dictionary()];
  return memo((digits: string) => {
    const home = digits.slice(0, HOME_DIGITS);
    const foreign = digits !== '' && served.length > 0 && !served.some((plmn) => digits.startsWith(plmn));
    return { home, foreign, code: codes.codeOf(`${home} ${foreign}`) - 1 };
  });
}

const mayHaveSuffered = ({ what: { signal } }: Group): boolean =>
  SIGNALS[signal] !== 'context' || signal === 'requested';

function subscribersIn(groups: readonly Group[], size: number): Uint8Array {
  const isIn = new Uint8Array(size);
  for (const { sightings } of groups)
    for (const { subscriber } of sightings) if (subscriber !== NOBODY) isIn[subscriber] = 1;
  return isIn;
}

function sharesOf({ sightings, alarm }: Group, cohortOf: Int32Array, marker: Marker): Share[] {
  const byCohort = Map.groupBy(sightings, ({ subscriber }) =>
    subscriber === NOBODY ? NOBODY : (cohortOf[subscriber] as number),
  );
  byCohort.delete(NOBODY);
  return [...byCohort].map(([cohort, own]) => ({
    cohort,
    start: startOf(own),
    end: endOf(own),
    then_completed: alarm ? marker.completedAfterAll(own) : [],
  }));
}

/** What the investigator may ask of one subscriber's part in a group, as a small number that a cohort has in common. */
class Marker {
  /** For each procedure that anyone completed, when each subscriber last did. */
  private readonly lastCompleted = new Map<ProcedureKind, Float64Array>();
  /** When alarms begin and end, to the second. */
  private readonly turns: number[];
  /** By subscriber, for the group that was last asked about. */
  private readonly marks: Int32Array;

  constructor(groups: readonly Group[], size: number) {
    this.marks = new Int32Array(size);
    for (const { what, sightings } of groups) {
      if (what.signal !== 'completed' || !what.procedure) continue;
      const last = this.lastCompleted.get(what.procedure) ?? new Float64Array(size);
      this.lastCompleted.set(what.procedure, last);
      for (const { subscriber, end } of sightings)
        if (subscriber !== NOBODY) last[subscriber] = Math.max(last[subscriber] as number, end);
    }
    const spans = groups
      .filter(({ alarm }) => alarm)
      .map(({ sightings }) => [Math.floor(startOf(sightings)) - 1, Math.ceil(endOf(sightings)) + 1]);
    this.turns = unique(spans.flat()).sort((a, b) => a - b);
  }

  /** In an alarm, what each completed afterwards. In any other group, between which turns each came. */
  marksOf({ sightings, alarm }: Group): { subscribers: number[]; marks: Int32Array } {
    const [subscribers, marks] = [[] as number[], this.marks];
    for (const { subscriber } of sightings) if (subscriber !== NOBODY) marks[subscriber] = 0;
    for (const sighting of sightings) {
      const { subscriber, start } = sighting;
      if (subscriber === NOBODY) continue;
      const before = marks[subscriber] as number;
      if (before === 0) subscribers.push(subscriber);
      if (alarm) marks[subscriber] = before | this.unfinishedBits(sighting);
      else if (before === 0) marks[subscriber] = 1 + countUpTo(this.turns, start);
    }
    return { subscribers, marks };
  }

  completedAfterAll(sightings: readonly Sighting[]): ProcedureKind[] {
    return PROCEDURE_KINDS.filter((kind) => {
      const last = this.lastCompleted.get(kind);
      return last && sightings.every(({ subscriber, end }) => (last[subscriber] as number) > end);
    });
  }

  /** Never 0: one bit, and then one for each procedure that the subscriber did not complete after this. */
  private unfinishedBits({ subscriber, end }: Sighting): number {
    let bits = 1;
    for (const last of this.lastCompleted.values()) bits = (bits << 1) | Number((last[subscriber] as number) <= end);
    return bits;
  }
}

/** Class 0 holds those who are in no group. */
class Partition {
  private readonly classes: Int32Array;
  private count = 1;

  constructor(size: number) {
    this.classes = new Int32Array(size);
  }

  classOf(subscriber: number): number {
    return this.classes[subscriber] as number;
  }

  split({ subscribers, marks }: { subscribers: readonly number[]; marks: Int32Array }): void {
    const parts = new Map<number, number>();
    const before = this.count;
    for (const subscriber of subscribers) {
      const key = (marks[subscriber] as number) * before + this.classOf(subscriber);
      if (!parts.has(key)) parts.set(key, this.count++);
      this.classes[subscriber] = parts.get(key) as number;
    }
  }
}
