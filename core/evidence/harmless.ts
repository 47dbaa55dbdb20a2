// An error that costs no subscriber a procedure is not an incident. These rules say which those are, and why.
import { SIGNALS, type Signal } from '../flows/signal';
import { isSupi } from '../protocols/identities';
import { type Observation, overlap } from './evidence';

const SESSION = 'pdu_session_establishment';
const VOICE_DNNS = /^(ims|sos)(\.|$)/;
const UNREACHABLE: readonly Signal[] = ['unanswered', 'undelivered', 'refused', 'not-registered', 'no-upf'];
/** NFs that start together find each other within this time. */
const START_UP_SECONDS = 120;
/** A voice-centric phone gives a network this many tries before it looks for another. */
const TRIES_BEFORE_LEAVING = 3;
const STRAY_ATTEMPTS = 3;
const STOPPING_SECONDS = 5;

class Surroundings {
  private readonly bySubscriber: Map<string | undefined, Observation[]>;
  private readonly bySignal: Map<Signal, Observation[]>;

  constructor(all: readonly Observation[]) {
    this.bySubscriber = Map.groupBy(all, ({ subscriber }) => subscriber);
    this.bySignal = Map.groupBy(all, ({ signal }) => signal);
  }

  own({ subscriber }: Observation, signal: Signal): Observation[] {
    return (this.bySubscriber.get(subscriber) ?? []).filter((each) => each.signal === signal && !each.harmless);
  }

  of(signal: Signal): readonly Observation[] {
    return this.bySignal.get(signal) ?? [];
  }

  /** Whether a procedure failed that this could have had a part in. */
  cost(item: Observation): boolean {
    const failed = (each: Observation): boolean => !each.harmless && overlap(each, item);
    if (!isSupi(item.subscriber ?? '')) return this.of('failed').some(failed);
    return this.own(item, 'failed').some(failed) || this.unnamedFailures.some(failed);
  }

  completesAfter(item: Observation): boolean {
    const later = (each: Observation): boolean => each.end >= item.start - 1 && each.procedure !== 'ng_setup';
    return (item.subscriber ? this.own(item, 'completed') : this.of('completed')).some(later);
  }

  private get unnamedFailures(): Observation[] {
    this.unnamed ??= this.of('failed').filter(({ subscriber }) => !isSupi(subscriber ?? ''));
    return this.unnamed;
  }

  private unnamed: Observation[] | undefined;
}

type Rule = (item: Observation, around: Surroundings) => string | false | undefined;

const refusedVoice: Rule = (item, around) => {
  const refusal =
    item.signal === 'dnn-refused' ||
    (item.signal === 'failed' && item.procedure === SESSION && /^5GMM 91$|^5GSM (27|33|70)$/.test(item.cause ?? ''));
  if (!refusal || !item.subscriber) return undefined;
  const refusals = [...around.own(item, 'dnn-refused'), ...around.own(item, 'failed')].filter(
    ({ procedure }) => procedure === SESSION,
  );
  const dnns = [item, ...refusals].flatMap(({ values }) => values?.dnn ?? []);
  // Older AMFs do not log which DNN they refused. Beside a working session, it is nearly always the phone's `ims`.
  const isVoice = item.values?.dnn
    ? VOICE_DNNS.test(item.values.dnn)
    : item.source === 'log' && dnns.every((dnn) => VOICE_DNNS.test(dnn));
  const dataWorks = around.own(item, 'completed').some(({ procedure }) => procedure === SESSION);
  const tries = refusals
    .filter(({ source, signal }) => source === item.source && signal === item.signal)
    .reduce((sum, { count }) => sum + (count ?? 1), 0);
  const leaves = [...around.own(item, 'completed'), ...around.own(item, 'requested')].some(
    ({ procedure, end }) => procedure === 'deregistration' && end > item.start,
  );
  return (
    isVoice && dataWorks && !(leaves && tries >= TRIES_BEFORE_LEAVING) && "the phone's data session works, and it stays"
  );
};

const alreadyGone: Rule = ({ signal, procedure, cause }) =>
  signal === 'failed' && procedure !== SESSION && /^5GSM (43|54)$/.test(cause ?? '') && 'the session was already gone';

const askedToRegister: Rule = (item, around) =>
  item.signal === 'failed' &&
  item.procedure === 'service_request' &&
  /^5GMM (9|10)$/.test(item.cause ?? '') &&
  item.subscriber !== undefined &&
  around.own(item, 'completed').some(({ procedure, end }) => procedure === 'registration' && end > item.start) &&
  'the UE was asked to register again, and did';

const powerOnSearch: Rule = (item, around) => {
  if (item.signal !== 'no-cell') return undefined;
  const found = [...around.own(item, 'alive'), ...around.own(item, 'completed')].some(
    ({ reporter, end }) => reporter === 'ue' && end >= item.end,
  );
  return found && 'the UE found a cell afterwards';
};

const startUpRetry: Rule = (item, around) => {
  if (!UNREACHABLE.includes(item.signal) || around.cost(item)) return undefined;
  const signs = around.of('alive').filter((sign) => {
    if (sign.source === 'pcap')
      return (
        sign.values?.how !== 'active' && (item.address ? sign.address === item.address : sign.about === item.about)
      );
    const throughPlumbing = sign.about === 'nrf' && (item.about === null || item.about === 'scp');
    return sign.reporter === item.reporter && (sign.about === item.about || throughPlumbing);
  });
  if (!signs.some(({ end }) => end > (item.source === 'log' ? item.end : item.start))) return undefined;
  const justStarted = around
    .of('started')
    .some(
      ({ reporter, start, end }) =>
        reporter === item.reporter && item.start >= start && item.end <= end + START_UP_SECONDS,
    );
  return (
    (justStarted || !signs.some(({ start }) => start < item.start)) && 'it was not up yet, and answered once it was'
  );
};

/** When a core is stopped, the NFs that leave last find the others gone. */
const shutDown: Rule = (item, around) => {
  if (![...UNREACHABLE, 'dropped'].includes(item.signal) || around.cost(item)) return undefined;
  const left = around.of('left').filter(({ start }) => start <= item.start + 1);
  const isOver = !around.of('completed').some(({ start }) => start > item.start);
  return (
    isOver &&
    new Set(left.filter(({ start }) => start > item.start - 30).map(({ about, address }) => about ?? address)).size >=
      2 &&
    'the whole core was shutting down'
  );
};

/** Servers close idle connections, and a request can be on its way when they do. A dead one refuses the next connection too. */
const lostRace: Rule = (item, around) =>
  item.signal === 'refused' &&
  item.values?.reset !== undefined &&
  !around.cost(item) &&
  around.completesAfter(item) &&
  !around
    .of('refused')
    .some(({ address, values, start }) => address === item.address && !values?.reset && start >= item.start) &&
  'one connection was reset, and the procedures completed';

const strayAttempt: Rule = (item, around) =>
  item.signal === 'refused' &&
  item.about === null &&
  !around.cost(item) &&
  around.completesAfter(item) &&
  around
    .of('refused')
    .filter(({ address }) => address === item.address)
    .reduce((sum, { count }) => sum + (count ?? 1), 0) <= STRAY_ATTEMPTS &&
  'it was soon given up, and no procedure needed it';

const dyingWords: Rule = (item, around) =>
  item.signal === 'crash' &&
  around
    .of('left')
    .some(
      ({ source, about, end }) =>
        source === 'log' && about === item.about && item.start >= end && item.start - end < STOPPING_SECONDS,
    ) &&
  'it had been told to stop, and was shutting down';

const optionalLookUp: Rule = (item, around) => {
  if (item.signal !== 'not-discovered' && item.signal !== 'slice-unserved' && item.signal !== 'subscriber-unknown')
    return undefined;
  const own = item.procedure
    ? (item.subscriber ? around.own(item, 'completed') : around.of('completed')).some(
        (each) =>
          each.procedure === item.procedure && overlap(each, item, 0) && each.values?.slice === item.values?.slice,
      )
    : around.completesAfter(item);
  return (
    own &&
    !around.cost(item) &&
    (item.source === 'pcap' || (item.count ?? 1) < 3) &&
    'the procedures went on without it'
  );
};

const costlessError: Rule = (item, around) => {
  const { signal, values, cause, source } = item;
  if (signal === 'error-response' && values?.incidental)
    return 'it only tidies up or notifies, and no procedure waits on it';
  if ((signal !== 'error-response' && signal !== 'ue-protocol') || around.cost(item)) return undefined;
  if (around.completesAfter(item)) return 'no procedure failed for it';
  if (signal === 'ue-protocol') return undefined;
  // With no outcome in view, a refusal of real work has to count as one.
  const isSevere =
    source === 'pcap'
      ? /^HTTP 5|^PFCP (?!65)/.test(cause ?? '')
      : /^HTTP 5|^PFCP (?!65)/.test(cause ?? '') || item.subscriber !== undefined;
  if (isSevere) item.alarm = true;
  return !isSevere && source === 'pcap' && 'no procedure failed for it';
};

/** Rules about failed procedures come first, since the rest ask whether any failed. */
const RULES: readonly (readonly Rule[])[] = [
  [refusedVoice, alreadyGone, askedToRegister],
  [powerOnSearch, startUpRetry, lostRace, strayAttempt, dyingWords, shutDown, optionalLookUp, costlessError],
];

export function markHarmless(observations: readonly Observation[]): void {
  const suspects = observations.filter(({ signal, harmless }) => !harmless && SIGNALS[signal] !== 'context');
  if (suspects.length === 0) return;
  const around = new Surroundings(observations);
  for (const rules of RULES) {
    // A verdict on one item must not change the facts for the next.
    const reasons = suspects.map(
      (item) =>
        item.harmless ??
        rules
          .values()
          .map((rule) => rule(item, around))
          .find(Boolean),
    );
    for (const [index, item] of suspects.entries()) item.harmless = reasons[index] || undefined;
  }
}

export function isAlarming({ signal, alarm, harmless }: Observation): boolean {
  return !harmless && (alarm ?? SIGNALS[signal] === 'symptom');
}
