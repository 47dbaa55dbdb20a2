// What the logs say, on the clock and under the names of the captures.
import { basename } from 'node:path';
import type { Credentials } from '../../configuration/subscribers';
import type { Flows } from '../../flows/flows';
import { OVERDUE_SECONDS, PROCEDURES } from '../../flows/procedure';
import type { Log } from '../../logs/log';
import type { Logs } from '../../logs/reader';
import { reporterOf, type Statement } from '../../logs/statements';
import { counted, listed, unique } from '../../wording';
import type { Element, Source } from '../facts';
import type { Departure } from '../flapping';
import type { Observation } from '../observation';
import type { Sighter } from '../sighter';
import type { Observations, Sighting } from '../sighting';
import { overlap } from '../spans';
import { bystandersIn } from './bystanders';
import { alignClocks } from './clocks';
import { Instances } from './instances';
import { departuresIn, type LostGnb } from './lost-gnbs';
import { addressBook, harmless, observe } from './observing';
import { ownersOf } from './owners';
import { quietRestartsIn } from './quiet-restarts';
import type { Remark } from './remarks';
import { UnderWay, type Unfinished, unfinishedIn } from './sequence';
import { type Streak, Streaks } from './streaks';

/** Below this share of lines in a known format, a log is mentioned in the notes. */
const WELL_UNDERSTOOD = 0.9;

export interface LogReport {
  readonly sightings: Sighting[];
  /** How many more SUPIs they name, in statements that bear on nothing. */
  readonly bystanders: number;
  readonly sources: Source[];
  readonly elements: Element[];
  readonly notes: string[];
  /** Tells of requests that had waited long when the logs ended. */
  readonly overdue: string | undefined;
  /** Each time that a gNB has lately left the AMF while others stayed. */
  readonly departures: readonly Departure[];
  /** The going of the AMF's last gNB. It is none of the `sightings`, since a lab is switched off in the same way. */
  readonly lastGnb: Sighting | undefined;
}

const RESTARTED_UPF: Observation = { source: 'log', signal: 'restarted', reporter: 'upf', about: 'upf' };
const LOST_GNB = { source: 'log', signal: 'association-ended', reporter: 'amf', about: 'gnb' } as const;

/** The captures' sightings have to be made first. */
export function sightLogs(
  logs: Logs,
  flows: Flows | undefined,
  { names, observations }: Sighter,
  credentials: readonly Credentials[] = [],
): LogReport {
  if (flows && logs.identities.size > 0) logs.identities.reveal(flows.subscribers.revealed());
  const { offsets, notes } = alignClocks(logs, flows);
  const shifts = logs.statements.topics.map(({ log, zoned }) => (zoned ? 0 : (offsets.get(log) ?? 0)));
  const timeOf = ({ topic, time }: Statement): number => time && time - (shifts[topic.id] as number);

  const spans = flows?.captures.filter(({ frames }) => frames > 0) ?? [];
  const isCaptured = (time: number): boolean => spans.some((span) => overlap(span, { start: time, end: time }, 60));
  // The packets tell better how a procedure ended, and who restarted or left.
  const begun = unfinishedIn(logs, timeOf).filter(({ first }) => !isCaptured(timeOf(first)));
  const unfinished = begun.filter(({ hasExpired }) => hasExpired);
  const restarts = quietRestartsIn(logs.statements, timeOf).filter((start) => !isCaptured(timeOf(start)));
  const departures = departuresIn(logs.statements, timeOf);
  const lostGnbs = departures.lost.filter(({ time }) => !isCaptured(time));
  const troubles = [...unfinished.map(({ first }) => first), ...restarts].map(timeOf);
  const moments = troubles.map((time) => ({ start: time, end: time }));
  const bystanders = bystandersIn(logs, timeOf, { subscribers: names, spans: [...spans, ...moments] });
  const [found, underWay] = [new Streaks(logs.identities, names, ownersOf(logs.all, credentials)), new UnderWay()];
  logs.statements.each((written) => {
    const named = underWay.named(written);
    if (written.topic.phrase.step || bystanders.has(written.subscriber)) return;
    found.add(bystanders.has(named.subscriber) ? written : named, timeOf(written));
  });
  const streaks = found.finish();

  const remarks = unique(streaks.values().map(({ remark }) => remark));
  const [roleAt, instances] = [addressBook(remarks, flows), new Instances(streaks)];
  const observed = (remark: Remark): Observation => observations.of(observe(remark, roleAt));
  const whats = new Map(remarks.map((remark) => [remark, observed(remark)]));
  for (const streak of streaks) {
    const what = whats.get(streak.remark) as Observation;
    streak.what = what.signal === 'dropped' ? observed(instances.identify(streak)) : what;
    if (streak.count < (streak.remark.topic.phrase.tolerated ?? 0))
      streak.what = observations.of(harmless(what, 'it happened only a few times'));
  }
  const takenAs = (statement: Statement, what: Observation): Sighting =>
    Object.assign(found.alone(statement, timeOf(statement)), { what: observations.of(what) });
  const sightLoss = ({ address, ending }: LostGnb): Sighting => takenAs(ending, { ...LOST_GNB, address });
  const inferred = [
    ...unfinished.map((attempt) =>
      sightUnfinished(attempt, found.alone(attempt.first, timeOf(attempt.first), attempt.last), observations),
    ),
    ...restarts.map((start) => takenAs(start, RESTARTED_UPF)),
    ...lostGnbs.map(sightLoss),
  ];
  return {
    sightings: [...streaks.filter(({ remark }) => !remark.values.names), ...inferred],
    bystanders: bystanders.supis,
    sources: logs.all.map((log) => sourceOf(log, offsets.get(log))),
    elements: elementsOf(logs.all, remarks),
    notes: [...notes, ...logs.all.flatMap(notesOn)],
    overdue: describeOverdue(begun.filter(({ hasExpired }) => !hasExpired)),
    departures: departures.lately.map(({ address, ending: { topic, line } }) => ({
      address,
      count: 1,
      place: `${topic.log.name} line ${line}`,
    })),
    lastGnb: departures.last && !isCaptured(departures.last.time) ? sightLoss(departures.last) : undefined,
  };
}

function describeOverdue(waiting: readonly Unfinished[]): string | undefined {
  const { topic, line } = waiting[0]?.first ?? {};
  if (!topic) return undefined;
  const kinds = listed(unique(waiting.map(({ procedure }) => PROCEDURES[procedure].label)));
  return `The logs end with ${counted(waiting.length, 'request')} (${kinds}; first in ${topic.log.name} line ${line}) unanswered for ${OVERDUE_SECONDS} s or more. Collect them for longer, with the AMF's and the SMF's.`;
}

function sightUnfinished({ procedure, first, step, count }: Unfinished, lines: Streak, known: Observations): Sighting {
  const { subscriber, start } = lines;
  const { label, timer } = PROCEDURES[procedure];
  const [reporter, { stage }] = [reporterOf(first.topic) ?? null, step.topic.phrase];
  return {
    what: known.of({ source: 'log', signal: 'failed', reporter, about: null, procedure, stage, unanswered: true }),
    subscriber,
    start,
    end: start + timer,
    time: start,
    count,
    proof: () => ({
      ...lines.proof(),
      quote: `${label} began and never ended${stage ? `, stopping at its ${stage} step` : ''}`,
    }),
  };
}

function sourceOf(
  { name, written, lastLine, understood, writers, start, end, isYearless }: Log,
  offset: number | undefined,
): Source {
  const programs = writers.flatMap((writer) => writer.programs);
  const shift = start?.zoned ? 0 : (offset ?? 0);
  return {
    kind: 'log',
    name,
    lines: lastLine,
    understood: written === 0 ? 1 : understood / written,
    elements: unique(programs.flatMap(({ element }) => element ?? [])).sort(),
    software: unique(programs.map(({ format }) => format.software)),
    offset: start?.zoned ? 0 : (offset ?? null),
    ...(isYearless && { yearless: true }),
    start: start ? start.time - shift : 0,
    end: end ? end.time - shift : 0,
  };
}

function elementsOf(logs: readonly Log[], remarks: readonly Remark[]): Element[] {
  const elements = new Map<string, Element>();
  for (const { element: nf, format } of logs.flatMap(({ writers }) => writers).flatMap(({ programs }) => programs))
    if (nf && !elements.has(nf))
      elements.set(nf, { nf, addresses: [], software: format.software, config: format.configFile(nf) });
  const named = new Set<Element>();
  for (const { topic, values } of remarks) {
    const [element, { signal }] = [elements.get(reporterOf(topic) ?? ''), topic.phrase];
    const name = basename(values.file ?? '');
    const isConfig = signal === 'started' || signal === 'config-invalid';
    if (element && isConfig && /^\w[\w.-]*\.(ya?ml|conf)$/.test(name)) {
      // A program may read further files after its own, as free5GC's SMF reads its routes.
      const isFurther = signal === 'started' && named.has(element) && !name.includes(element.nf);
      if (!isFurther) element.config = name;
      named.add(element);
    }
    if (element && signal === 'listening' && values.address)
      element.addresses = unique([...element.addresses, values.address]);
  }
  return [...elements.values()];
}

function notesOn({ name, written, understood }: Log): string[] {
  if (understood >= written * WELL_UNDERSTOOD) return [];
  const [share, lines] = [Math.round((1 - understood / written) * 100), counted(written, 'line')];
  return [
    understood === 0
      ? `${name} is neither a capture nor a log in a known format: 100% of its ${lines} were not understood, and were searched only for errors.`
      : `${name}: ${share}% of its ${lines} are in no known format, and were searched only for errors.`,
  ];
}
