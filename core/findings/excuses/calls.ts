// Trouble between elements, and on the radio, that cost no subscriber a procedure.
import { doesWithout } from '../../flows/nf';
import type { Signal } from '../../flows/signal';
import type { Log } from '../../logs/log';
import { isCause, isServerError } from '../../protocols/causes';
import { callOf, is, type Observation, wasReset } from '../observation';
import { isSameSlice } from '../request';
import { NOBODY, type Sighting } from '../sighting';
import { endOf, overlap, type Span, startOf, Timeline } from '../spans';
import { waitedForDatabase } from './database';
import { deviceWasThere } from './devices';
import { idleGateway } from './gateways';
import { foundSince, isOnlyFoundElsewhere } from './records';
import { costlessRestart, strandedOnPurpose } from './restarts';
import { beingStopped, START_UP_SECONDS } from './stopping';
import { countOf, mayGoOnIn, type Rule, type Surroundings } from './surroundings';

export const UNREACHABLE: readonly Signal[] = ['unanswered', 'undelivered', 'refused', 'not-registered', 'no-upf'];
const AT_ONCE_SECONDS = 1;
const STRAY_ATTEMPTS = 3;
/** PFCP's "Session context not found". */
const NO_SESSION = 65;

const routine: Rule = ({ what }) => what.signal === 'benign' && what.reason;

const registeredSince: Rule = ({ what }) => callOf(what)?.registered_since && 'the NF registered afterwards';

const retried: Rule = ({ what }) => callOf(what)?.retried && 'it was sent again at once, and answered';

const isCellFound = ({ what }: Sighting): boolean => what.reporter === 'ue';

function lastUnnamedCell(around: Surroundings, log: Log | undefined): number {
  const signs = [...around.of('alive'), ...around.of('completed')];
  return lastOf(signs.filter((each) => each.subscriber === NOBODY && isCellFound(each) && mayGoOnIn(log, each.log)));
}

const lastOf = (spans: readonly Span[]): number => (spans.length === 0 ? Number.NEGATIVE_INFINITY : endOf(spans));

const powerOnSearch: Rule = (sighting, around) => {
  if (sighting.what.signal !== 'no-cell') return false;
  const own = [...around.own(sighting, 'alive'), ...around.own(sighting, 'completed')].filter(isCellFound);
  const found = Math.max(lastOf(own), around.once(lastUnnamedCell, sighting.log));
  return found >= sighting.end && 'the UE found a cell afterwards';
};

const isAt = ({ address, port }: Observation, called: Observation): boolean =>
  address === called.address && (port === undefined || called.port === undefined || port === called.port);

/** Where the peer which was not reached is seen to answer. */
function answering(around: Surroundings, unreached: Observation): Span & { readonly signs: readonly Span[] } {
  const signs = around.of('alive').filter(({ what: sign }) => {
    if (!is(sign, 'alive') || sign.how === 'active') return false;
    if (sign.source === 'pcap') return unreached.address ? isAt(sign, unreached) : sign.about === unreached.about;
    const throughPlumbing = sign.about === 'nrf' && (unreached.about === null || unreached.about === 'scp');
    return sign.reporter === unreached.reporter && (sign.about === unreached.about || throughPlumbing);
  });
  return { start: startOf(signs), end: endOf(signs), signs };
}

const startUpRetry: Rule = (sighting, around) => {
  const { what, start, end } = sighting;
  if (!UNREACHABLE.includes(what.signal) || around.cost(sighting)) return false;
  const answers = around.once(answering, what);
  // A retry and its answer can share a stamp.
  const isAnswered = what.source === 'log' ? answers.end >= end && answers.end > 0 : answers.end > start;
  if (!isAnswered) return false;
  // What it loses again and again, after it had it, is no wait for a peer to start.
  const hadIt = (begun: Span): boolean =>
    sighting.count >= STRAY_ATTEMPTS && answers.signs.some((sign) => sign.start > begun.end && sign.start < start);
  const isStarting = (begun: Sighting): boolean =>
    begun.what.reporter === what.reporter && start >= begun.start && end <= begun.end + START_UP_SECONDS;
  const justStarted = around.of('started').some((begun) => isStarting(begun) && !hadIt(begun));
  return (justStarted || answers.start >= start) && 'it was not up yet, and answered once it was';
};

const loggedBy =
  (reporter: string | null) =>
  ({ what }: Sighting): boolean =>
    what.source === 'log' && what.reporter === reporter;

/** Of NFs that start together, one is often before the NRF. If anyone missed it meanwhile, their look-ups say so. */
const registeredAtSecondTry: Rule = ({ what, count, end }, around) => {
  if (what.signal !== 'not-registered' || what.source !== 'log' || count > 1) return false;
  const isOwn = loggedBy(what.reporter);
  const isAtOnce = ({ start }: Sighting): boolean => start >= end && start <= end + AT_ONCE_SECONDS;
  return (
    around.of('started').some((begun) => isOwn(begun) && end >= begun.start && end <= begun.end + START_UP_SECONDS) &&
    !around.of('not-registered').some((other) => isOwn(other) && other.end !== end) &&
    around.of('alive').some((sign) => isOwn(sign) && sign.what.about === 'nrf' && isAtOnce(sign)) &&
    'it had just started, and registered at its second try'
  );
};

/** An SCP that is up before the NRF answers registrations with an error. */
const registeredAfterErrors: Rule = (sighting, around) => {
  const { what, subscriber, end } = sighting;
  if (what.signal !== 'error-response' || what.source !== 'log' || subscriber !== NOBODY) return false;
  const isOwn = loggedBy(what.reporter);
  return (
    around.of('not-registered').some((retry) => isOwn(retry) && overlap(retry, sighting, AT_ONCE_SECONDS)) &&
    around.of('alive').some((sign) => isOwn(sign) && sign.what.about === 'nrf' && sign.end > end) &&
    !around.cost(sighting) &&
    'the NF registered afterwards'
  );
};

function refusalsAt(around: Surroundings, address: string | undefined): { count: number; lastOfNew: number } {
  const own = around.of('refused').filter(({ what }) => what.address === address);
  const starts = own.filter(({ what }) => !wasReset(what)).map(({ start }) => ({ start, end: start }));
  return { count: countOf(own), lastOfNew: lastOf(starts) };
}

const wentOnRegardless = (sighting: Sighting, around: Surroundings): boolean =>
  !around.cost(sighting) && around.completesAfter(sighting);

/** Servers close idle connections, and a request can be on its way when they do. A dead one refuses the next connection too. */
const lostRace: Rule = (sighting, around) =>
  wasReset(sighting.what) &&
  wentOnRegardless(sighting, around) &&
  around.once(refusalsAt, sighting.what.address).lastOfNew < sighting.start &&
  'one connection was reset, and the procedures completed';

/** The same host is first seen to answer only later, on another port: the program was still starting. */
function answersAfterwards(around: Surroundings, { what, end }: Sighting): boolean {
  const signs = around
    .of('alive')
    .filter((each) => each.what.address === what.address && each.what.about === what.about);
  return signs.length > 0 && startOf(signs) > end;
}

/** Another instance serves on that port, so the caller has the right one. */
function isUsualPort(around: Surroundings, { about, address, port }: Observation): boolean {
  const isSibling = ({ what }: Sighting): boolean => what.about === about && what.address !== address;
  return (
    about !== null &&
    port !== undefined &&
    around.of('alive').some((each) => isSibling(each) && each.what.port === port)
  );
}

const strayAttempt: Rule = (sighting, around) =>
  sighting.what.signal === 'refused' &&
  (sighting.what.about === null || around.once(answersAfterwards, sighting)) &&
  (wentOnRegardless(sighting, around) || (!around.cost(sighting) && around.once(isUsualPort, sighting.what))) &&
  around.once(refusalsAt, sighting.what.address).count <= STRAY_ATTEMPTS &&
  'it was soon given up, and no procedure needed it';

const isOfSameRequest = (lookUp: Observation, { what }: Sighting): boolean =>
  what.procedure === lookUp.procedure &&
  (what.procedure === 'registration' ? !lookUp.slice : isSameSlice(what.slice, lookUp.slice));

const completionsLike = (around: Surroundings, lookUp: Observation): Timeline =>
  new Timeline(around.of('completed').filter((each) => isOfSameRequest(lookUp, each)));

function wentOnWithout(lookUp: Sighting, around: Surroundings): boolean {
  if (!lookUp.what.procedure) return around.completesAfter(lookUp);
  if (lookUp.subscriber === NOBODY) return around.once(completionsLike, lookUp.what).overlaps(lookUp, 0);
  return around.own(lookUp, 'completed').some((each) => isOfSameRequest(lookUp.what, each) && overlap(each, lookUp, 0));
}

const unneededLookUp: Rule = ({ what: { signal, reporter, about } }) =>
  signal === 'not-discovered' && doesWithout(reporter, about) && 'the procedures go on without it';

const optionalLookUp: Rule = (sighting, around) =>
  is(sighting.what, 'not-discovered', 'slice-unserved', 'subscriber-unknown', 'subscriber-incomplete') &&
  (sighting.what.source === 'pcap' || sighting.count < 3) &&
  !around.cost(sighting) &&
  wentOnWithout(sighting, around) &&
  !isOnlyFoundElsewhere(sighting, around) &&
  'the procedures went on without it';

/** A refusal of real work, and not only of something that is not there. */
function isSevere({ what: { cause, source }, subscriber }: Sighting): boolean {
  const isPfcpRefusal = cause?.protocol === 'PFCP' && !isCause(cause, 'PFCP', NO_SESSION);
  return isServerError(cause) || isPfcpRefusal || (source === 'log' && subscriber !== NOBODY);
}

const costlessError: Rule = (sighting, around) => {
  const { what } = sighting;
  if (what.signal === 'error-response' && what.call?.incidental)
    return 'it only tidies up or notifies, and no procedure waits on it';
  if (!is(what, 'error-response', 'ue-protocol') || around.cost(sighting)) return false;
  const isTrifle = what.signal === 'error-response' && what.source === 'pcap' && !isSevere(sighting);
  return (isTrifle || around.completesAfter(sighting)) && 'no procedure failed for it';
};

/** With no outcome in view, a severe error has to count as a failure itself. */
export function standsForFailure(sighting: Sighting, around: Surroundings): boolean {
  return sighting.what.signal === 'error-response' && isSevere(sighting) && !around.cost(sighting);
}

/** The first that knows a reason gives it. */
export const CALL_RULES: readonly Rule[] = [
  routine,
  registeredSince,
  retried,
  beingStopped,
  costlessRestart,
  strandedOnPurpose,
  foundSince,
  idleGateway,
  powerOnSearch,
  startUpRetry,
  registeredAtSecondTry,
  registeredAfterErrors,
  waitedForDatabase,
  deviceWasThere,
  lostRace,
  strayAttempt,
  optionalLookUp,
  unneededLookUp,
  costlessError,
];
