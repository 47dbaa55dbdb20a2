// What the packets show to have happened between elements.
import type { Origin } from '../../capture/packet';
import type { FailedCall, Happening } from '../../flows/calls';
import type { Flows } from '../../flows/flows';
import { isRelay } from '../../flows/hops';
import type { Peer } from '../../flows/peers';
import { causeLabelled, codeIn } from '../../protocols/causes';
import { isConcealed } from '../../protocols/identities';
import { citeFrames } from '../citation';
import { STOPPING_SECONDS } from '../excuses/stopping';
import type { Observation } from '../observation';
import { withoutIdentities } from '../quotes';
import { sliceKeyed } from '../request';
import type { Sighter } from '../sighter';
import type { Sighting } from '../sighting';

/** How long a caller commonly waits, for a call whose end the capture does not show. */
const USUAL_WAIT_SECONDS = 10;

export function sightCalls(flows: Flows, sighter: Sighter): Sighting[] {
  return [
    ...flows.failedCalls.map((call) => sightCall(call, flows, sighter)),
    ...flows.happenings.map((happening) => sightHappening(happening, flows, sighter)),
    ...troubledPeers(flows).flatMap((peer) => signsOfLife(peer, flows, sighter)),
    ...allSilent(flows, sighter),
  ];
}

function troubledPeers({ failedCalls, happenings, peers }: Flows): Peer[] {
  const unreached = failedCalls.filter(({ failure }) => failure !== 'error');
  const missing = new Set([
    ...unreached.filter(({ failure }) => failure === 'not-discovered').map(({ callee }) => callee),
    ...happenings.filter(({ kind }) => kind === 'dropped-by-nrf').map(({ nf }) => nf),
  ]);
  const named = peers.all().filter(({ declared }) => declared && missing.has(declared));
  return [...new Set([...unreached.map(({ server }) => server), ...named])];
}

/** The last word of any NF, if they were sending heartbeats until then and the capture went on. */
function allSilent({ captures, peers, failedCalls, registered }: Flows, sighter: Sighter): Sighting[] {
  const last = latestOf([...peers.all().map(({ lastAnswer }) => lastAnswer), failedCalls.at(-1)?.request]);
  if (!last) return [];
  const wentOn = captures.some(({ start, end }) => start < last.time && end > last.time + STOPPING_SECONDS);
  const hadHeartbeats = [...registered.values()].some(({ time }) => time > last.time - STOPPING_SECONDS);
  const what = { source: 'pcap', signal: 'all-silent', reporter: null, about: null } as const;
  return wentOn && hadHeartbeats
    ? [sighter.sight(what, { start: last.time }, () => ({ citations: citeFrames(last) }))]
    : [];
}

function latestOf(origins: readonly (Origin | undefined)[]): Origin | undefined {
  return origins.reduce((a, b) => ((a?.time ?? 0) >= (b?.time ?? 0) ? a : b), undefined);
}

function signalOf({ failure, step, cause, callee, subscriber, incidental }: FailedCall) {
  if (failure !== 'error') return failure;
  const status = codeIn(causeLabelled(cause), 'HTTP') ?? Number.NaN;
  if (step === 'credentials' && status === 404) return 'subscriber-unknown';
  if (step === 'select-slice' && status < 500) return 'slice-unserved';
  if (step === 'profile' && !incidental && status !== 404) return 'not-registered';
  return callee === 'udm' && step === 'vector' && status < 500 && isConcealed(subscriber?.name ?? '')
    ? 'suci-undecodable'
    : 'error-response';
}

function observeCall(call: FailedCall, { registered }: Flows): Observation {
  const { failure, server, request, operation, caller, callee, cause, detail, slice, dnn, plane, step } = call;
  // What an SCP says on another's behalf, and what the NRF does not find, has no address of its own.
  const direct = failure !== 'not-discovered' && (callee === server.declared || !isRelay(server.declared));
  const relayed = !direct && failure === 'error';
  const signal = signalOf(call);
  return {
    source: 'pcap',
    signal,
    reporter: caller ?? null,
    about: callee ?? null,
    address: direct ? server.endpoint.address : undefined,
    plane,
    procedure: step === 'select-slice' ? 'pdu_session_establishment' : undefined,
    cause: causeLabelled(cause),
    dnn,
    slice: sliceKeyed(slice),
    relayed: relayed || undefined,
    call: {
      failure,
      operation,
      detail: detail && withoutIdentities(detail),
      relay: relayed ? server.declared : undefined,
      incidental: call.incidental || undefined,
      registers: step === 'profile' || undefined,
      registered_since:
        (signal === 'not-registered' && (registered.get(caller ?? '')?.time ?? 0) > request.time) || undefined,
    },
  };
}

function sightCall(call: FailedCall, flows: Flows, sighter: Sighter): Sighting {
  const { failure, request, end, via, subscriber, keys = {} } = call;
  const waits = failure === 'unanswered' || failure === 'undelivered';
  const occasion = {
    subscriber: subscriber?.name,
    time: waits ? request.time : end?.time,
    start: request.time,
    end: Math.max(end?.time ?? 0, request.time + (waits ? USUAL_WAIT_SECONDS : 0)),
  };
  return sighter.sight(observeCall(call, flows), occasion, () => ({
    citations: waits ? citeFrames(request, end, via) : citeFrames(end, request, via),
    keys: Object.entries(keys).map(([key, value]) => ({ key, value })),
  }));
}

const MEANINGS = {
  restarted: { signal: 'restarted' },
  'registered-anew': { signal: 'restarted' },
  'dropped-by-nrf': { signal: 'dropped' },
  'heartbeats-stopped': { signal: 'dropped' },
  'left-nrf': { signal: 'left' },
  'association-ended': { signal: 'association-ended' },
  'error-indication': { signal: 'error-response' },
  'released-by-network': { signal: 'error' },
  resynchronised: { signal: 'benign', reason: 'the next challenge succeeded' },
  'limited-session': { signal: 'benign', reason: 'the session was accepted' },
} as const;

function sightHappening(happening: Happening, { peers }: Flows, sighter: Sighter): Sighting {
  const { kind, origin, nf, address, peer, subscriber, cause } = happening;
  const about = nf ?? peer?.declared ?? (address === undefined ? undefined : peers.roleAt(address)) ?? null;
  return sighter.sight(
    { source: 'pcap', ...MEANINGS[kind], happening: kind, reporter: null, about, address, cause: causeLabelled(cause) },
    { subscriber: subscriber?.name, start: origin.time },
    () => ({ citations: citeFrames(origin) }),
  );
}

/** Whether a troubled peer ever answered, answers now, or is at least still running. */
function signsOfLife(peer: Peer, flows: Flows, sighter: Sighter): Sighting[] {
  const { declared: nf, endpoint, plane, firstAnswer, lastAnswer } = peer;
  const { address } = endpoint;
  const sign = (how: 'first' | 'answered' | 'active', origin: Origin | undefined, time = origin?.time): Sighting[] =>
    origin && time
      ? [
          sighter.sight(
            { source: 'pcap', signal: 'alive', how, reporter: null, about: nf ?? null, address, plane },
            { start: time },
            () => ({ citations: citeFrames(origin) }),
          ),
        ]
      : [];
  const others = flows.peers.all().filter((other) => nf && other.declared === nf && other !== peer);
  const isOnlyOne = !others.some((other) => other.plane === plane && other.lastAnswer);
  const active = latestOf([
    peer.lastRequest,
    flows.registered.get(isOnlyOne ? (nf ?? '') : `${nf} ${address}`),
    ...others.filter((other) => isOnlyOne || other.endpoint.address === address).map((other) => other.lastAnswer),
  ]);
  return [...sign('first', firstAnswer), ...sign('answered', lastAnswer, peer.lastAsked), ...sign('active', active)];
}
