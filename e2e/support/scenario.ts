// Made-up sightings, taken through the judge and the investigator, so that a test reads as what happened.
import type { RootCause } from '../../core/diagnosis/diagnosis';
import { investigate } from '../../core/diagnosis/investigator';
import { collapse } from '../../core/findings/collapse';
import { type Accounted, accountForErrors } from '../../core/findings/excuses/errors';
import { judge } from '../../core/findings/excuses/judge';
import { againstBaseline } from '../../core/findings/excuses/proportion';
import { type Facts, NO_FACTS } from '../../core/findings/facts';
import { sightKpis } from '../../core/findings/kpis';
import { type LiveObservation, withLive } from '../../core/findings/live';
import { Observation } from '../../core/findings/observation';
import { alarmsToExamine, selectRelevant } from '../../core/findings/relevance';
import { Sighter } from '../../core/findings/sighter';
import type { Scope, Sighting } from '../../core/findings/sighting';
import { sightStranded } from '../../core/findings/stranded';
import type { ProcedureKind } from '../../core/flows/procedure';
import type { Signal } from '../../core/flows/signal';
import type { Cause } from '../../core/protocols/causes';

/** A scenario's times are seconds from this one. */
export const EPOCH = 1_798_700_000;
/** When a thing happens, unless the scenario says. */
const USUAL_TIME = 100;
export const SESSION = 'pdu_session_establishment';

export const imsi = (number: number): string => `imsi-99970${`${number}`.padStart(10, '0')}`;
export const concealed = (number: number): string => `suci-0-999-70-0-1-1-${number.toString(16).padStart(8, '0')}`;
export const range = (from: number, count: number): number[] => Array.from({ length: count }, (_, at) => from + at);

export const mm = (code: number): Cause => ({ protocol: '5GMM', code });
export const sm = (code: number): Cause => ({ protocol: '5GSM', code });
export const pfcp = (code: number): Cause => ({ protocol: 'PFCP', code });
export const http = (code: number): Cause => ({ protocol: 'HTTP', code });
export const ngap = (name: string): Cause => ({ protocol: 'NGAP', group: 'misc', name });

/** A number stands for an IMSI. */
type Who = number | string | readonly (number | string)[];

/** When, to whom and where. Any other field is the observation's. */
interface Details {
  readonly at?: number;
  readonly until?: number;
  readonly who?: Who;
  readonly count?: number;
  readonly scope?: Scope;
  readonly [field: string]: unknown;
}

/** One thing that was seen, once for each subscriber in `who`. */
export interface Seen extends Pick<Details, 'who' | 'count' | 'scope'> {
  readonly what: Observation;
  readonly at: number;
  readonly until: number;
}

function seen({ at = USUAL_TIME, until = at, who, count, scope, ...fields }: Details): Seen {
  const what = Observation.parse(fields);
  const unknown = Object.keys(fields).find((field) => fields[field] !== undefined && !(field in what));
  if (unknown) throw new Error(`The signal "${what.signal}" has no field "${unknown}"`);
  return { what, at, until, who, count, scope };
}

/** What the packets show of `about`. */
export const packets = (signal: Signal, about: string | null, details: Details = {}): Seen =>
  seen({ source: 'pcap', signal, reporter: null, about, ...details });

/** A line in the log of `reporter`, which is about itself unless the details say. */
export const line = (reporter: string | null, signal: Signal, details: Details = {}): Seen =>
  seen({ source: 'log', signal, reporter, about: reporter, ...details });

/** A call in the packets that went wrong. */
export const call = (reporter: string | null, signal: Signal, about: string | null, details: Details = {}): Seen =>
  packets(signal, about, { reporter, plane: about === 'upf' ? 'n4' : 'sbi', ...details });

export const failed = (procedure: ProcedureKind, who: Who | undefined, details: Details = {}): Seen =>
  packets('failed', 'amf', { plane: 'n2', procedure, who, ...details });

export const completed = (procedure: ProcedureKind, who: Who | undefined, details: Details = {}): Seen =>
  packets('completed', null, { procedure, who, ...details });

/** The instances that served a procedure, by NF. */
export function on({ gnb, ...others }: Readonly<Record<string, string>>): Scope {
  return {
    gnb: gnb === undefined ? undefined : { nf: 'gnb', addresses: [gnb] },
    instances: Object.entries(others).map(([nf, address]) => ({ nf, addresses: [address] })),
  };
}

/** The facts that no sighting gives. `live` is what a target says of itself. */
export interface Setting extends Partial<Facts> {
  readonly live?: readonly LiveObservation[];
}

export interface Judged extends Accounted {
  readonly sightings: readonly Sighting[];
  readonly sighter: Sighter;
}

export function judged(scenario: readonly Seen[], { kpis = NO_FACTS.kpis, baseline = null }: Setting = {}): Judged {
  const sighter = new Sighter();
  let places = 0;
  const direct = scenario.flatMap(({ what, at, until, who, count, scope }) =>
    [who].flat().map((each) => {
      const place = ++places;
      const citation =
        what.source === 'log' ? { file: 'core.log', line: place, text: what.signal } : { file: 'a.pcap', frame: place };
      const subscriber = typeof each === 'number' ? imsi(each) : each;
      const occasion = { subscriber, start: EPOCH + at, end: EPOCH + until, count };
      return { ...sighter.sight(what, occasion, () => ({ citations: [citation] })), scope };
    }),
  );
  const all = [...direct, ...sightStranded(direct, sighter.observations)];
  const measured = sightKpis(kpis, baseline, { start: EPOCH, end: EPOCH + USUAL_TIME });
  const sightings = [...all, ...measured];
  const judgement = againstBaseline(judge(all, sighter.names), measured, { kpis, baseline, complainants: new Set() });
  return { ...accountForErrors(judgement, sightings, sighter.names), sightings, sighter };
}

/** What the judge makes of the first thing in a scenario. A `clue` neither raises an alarm nor is shown to be harmless. */
export function fateOf(...scenario: readonly Seen[]): 'alarm' | 'excused' | 'unexplained' | 'clue' {
  const { sightings, alarms, excused, unexplained } = judged(scenario);
  const first = sightings[0] as Sighting;
  if (alarms.has(first)) return 'alarm';
  if (excused.has(first)) return 'excused';
  return unexplained.includes(first) ? 'unexplained' : 'clue';
}

export function factsOf(scenario: readonly Seen[], { live = [], ...setting }: Setting = {}): Facts {
  const judgement = judged(scenario, setting);
  const { sightings, alarms, sighter } = judgement;
  const plmns = ['999/70'];
  const { examined } = alarmsToExamine([...alarms], undefined);
  const relevant = selectRelevant(sightings, examined, judgement, sighter.names);
  const { findings, cohorts } = collapse(relevant, alarms, sighter.names, plmns);
  const facts: Facts = {
    ...NO_FACTS,
    verdict: alarms.size > 0 ? 'incident' : 'healthy',
    planes: scenario.some(({ what }) => what.source === 'pcap') ? ['n2', 'n4', 'sbi'] : [],
    plmns,
    evidence: findings,
    cohorts,
    ...setting,
  };
  const statements = live.map((what) => ({ what, entry: what.signal, command: 'kubectl get', text: what.signal }));
  return withLive(facts, statements, EPOCH + 2 * USUAL_TIME);
}

/** The NFs whose logs are in view. */
export const logsOf = (...nfs: readonly string[]): Setting => ({
  elements: nfs.map((nf) => ({ nf, addresses: [], software: 'Open5GS' })),
});

/** The latest episode's, the leading one first. */
export function causesOf(scenario: readonly Seen[], setting?: Setting): RootCause[] {
  const { root_cause, other_causes } = investigate(factsOf(scenario, setting));
  return [root_cause, ...other_causes];
}

/** The only one. A second cause means that the first did not account for all that it should have. */
export function causeOf(scenario: readonly Seen[], setting?: Setting): RootCause {
  const causes = causesOf(scenario, setting);
  if (causes.length > 1)
    throw new Error(`Several causes: ${causes.map((each) => answerIn(each).join(' ')).join('; ')}`);
  return causes[0] as RootCause;
}

type Answer = [nf: string | null, category: string, confidence: string, remedy: string];

export function answerIn({ nf, category, confidence, remedy }: RootCause): Answer {
  if (remedy.kind === 'action') return [nf, category, confidence, remedy.action];
  return [nf, category, confidence, 'nf' in remedy ? `${remedy.kind} ${remedy.nf}` : remedy.kind];
}

export const answerTo = (scenario: readonly Seen[], setting?: Setting): Answer => answerIn(causeOf(scenario, setting));

/** For each rival, whether something cited refutes it. */
export function rivalsIn({ rivals }: RootCause): Record<string, 'refuted' | 'open'> {
  return Object.fromEntries(rivals.map(({ nf, evidence }) => [nf, evidence.length > 0 ? 'refuted' : 'open']));
}
