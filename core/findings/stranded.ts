// Nobody tells the subscribers whose sessions an element has lost, so no procedure fails for them.
import { isIP } from 'node:net';
import type { CaptureSummary } from '../capture/capture-set';
import { resumedAt } from '../flows/horizon';
import { type ProcedureKind, SESSION } from '../flows/procedure';
import { isCause } from '../protocols/causes';
import { RESTARTS } from './captures/fresh-starts';
import { distinct } from './citation';
import type { Observation } from './observation';
import { NOBODY, type Observations, type Sighting } from './sighting';
import { endOf, startOf } from './spans';

const ENDINGS: readonly (ProcedureKind | undefined)[] = ['pdu_session_release', 'deregistration'];
/** The peers of an element notice one restart within this of each other. */
const SAME_RESTART_SECONDS = 15;
const NETWORK_FAILURE = 38;
/** Only the latest are followed, since each costs a pass over every session. */
const MOST_LOSSES = 8;

function losesSessions({ what: { signal, about, source } }: Sighting): boolean {
  if (signal === 'association-ended') return about === 'gnb' && source === 'pcap';
  return signal === 'restarted' && ['amf', 'smf', 'upf'].includes(about ?? '');
}

export function sightStranded(
  sightings: readonly Sighting[],
  observations: Observations,
  captures: readonly CaptureSummary[] = [],
): Sighting[] {
  const losses = firstOfEach(sightings.filter(losesSessions)).slice(-MOST_LOSSES);
  if (losses.length === 0) return [];
  const history = sessionHistory(sightings);
  const releases = sightings.filter(
    ({ what }) => what.signal === 'error' && isCause(what.cause, '5GSM', NETWORK_FAILURE),
  );
  const freshStarts = sightings.filter(({ what }) => what.signal === 'benign' && RESTARTS.includes(what.happening));
  return losses.flatMap((loss) => {
    const { source, about, address } = loss.what;
    const what = observations.of({ source, signal: 'stranded', reporter: null, about, address, procedure: SESSION });
    const lostBefore =
      losses.findLast((earlier) => earlier.start < loss.start && earlier.what === loss.what)?.start ?? 0;
    // The sessions of an earlier recording may have ended in any way during the pause.
    const startedAnew = endOf(freshStarts.filter(({ end }) => end < loss.start));
    const since = Math.max(lostBefore, startedAnew, resumedAt(captures, loss.start));
    const held = heldAt(history, since, loss.start).filter((session) => wasOn(session, loss.what));
    const holders = new Set(held.map(({ subscriber }) => subscriber));
    const older =
      about === 'upf' ? releasedWith(loss, releases).filter(({ subscriber }) => !holders.has(subscriber)) : [];
    return [...held, ...older].map((session) => ({
      what,
      subscriber: session.subscriber,
      start: loss.start,
      end: loss.start,
      time: loss.start,
      count: 1,
      proof: () => ({ citations: distinct([loss, session].flatMap((each) => each.proof().citations.slice(0, 1))) }),
    }));
  });
}

/** An SMF that gives a UPF up releases its sessions, which shows those that began before the recording. */
function releasedWith(loss: Sighting, releases: readonly Sighting[]): Sighting[] {
  return releases.filter(({ start }) => Math.abs(start - loss.start) < SAME_RESTART_SECONDS);
}

function firstOfEach(losses: readonly Sighting[]): Sighting[] {
  const firsts: Sighting[] = [];
  for (const loss of losses.toSorted((a, b) => a.start - b.start)) {
    const isSame = ({ what, start }: Sighting): boolean =>
      what.about === loss.what.about && loss.start - start < SAME_RESTART_SECONDS && !areTwoInstances(what, loss.what);
    if (!firsts.some(isSame)) firsts.push(loss);
  }
  return firsts;
}

/** One instance has another address on N4 than at the NRF, so only the same sign at two addresses shows two. */
function areTwoInstances(one: Observation, other: Observation): boolean {
  const signOf = (what: Observation): string | undefined => ('happening' in what ? what.happening : undefined);
  return signOf(one) !== undefined && signOf(one) === signOf(other) && one.address !== other.address;
}

/** In order of time. The packets tell which instances served a session, so logs count only from before they begin. */
function sessionHistory(sightings: readonly Sighting[]): Sighting[] {
  const all = sightings.filter(
    ({ what: { signal, procedure, source }, subscriber }) =>
      (subscriber !== NOBODY || source === 'pcap') &&
      signal === 'completed' &&
      (procedure === SESSION || ENDINGS.includes(procedure)),
  );
  const onWire = all.filter(({ what }) => what.source === 'pcap');
  const begin = onWire.length > 0 ? startOf(onWire) : Number.POSITIVE_INFINITY;
  return [...onWire, ...all.filter(({ what, end }) => what.source === 'log' && end < begin)].sort(
    (a, b) => a.start - b.start,
  );
}

/** N4 need not say whose a session is. Of those that name nobody, as many are held as began and did not end. */
function heldAt(history: readonly Sighting[], since: number, time: number): Sighting[] {
  const [held, unnamed] = [new Map<number, Sighting>(), [] as Sighting[]];
  for (const each of history) {
    if (each.start >= time) break;
    const isEnd = each.what.procedure !== SESSION;
    if (!isEnd && each.start <= since) continue;
    if (each.subscriber === NOBODY && isEnd) unnamed.pop();
    else if (each.subscriber === NOBODY) unnamed.push(each);
    else if (isEnd) held.delete(each.subscriber);
    else held.set(each.subscriber, each);
  }
  return held.size > 0 ? [...held.values()] : unnamed;
}

/** A gNB has to be shown. Any other element is taken to be the only one of its kind, unless the packets show another. */
function wasOn({ scope }: Sighting, { about, address = '' }: Observation): boolean {
  if (about === 'gnb') return scope?.gnb?.addresses.includes(address) ?? false;
  const served = scope?.instances.find(({ nf }) => nf === about);
  return !served || !isIP(address) || served.addresses.includes(address);
}
