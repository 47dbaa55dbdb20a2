// What the packets show to have happened between elements.
import type { Origin } from '../../capture/packet';
import type { FailedCall, Happening } from '../../flows/calls';
import type { Flows } from '../../flows/flows';
import { isRelay } from '../../flows/hops';
import type { Peer } from '../../flows/peers';
import { NO_ONE } from '../../flows/subscribers';
import { codeIn } from '../../protocols/causes';
import { isConcealed } from '../../protocols/identities';
import { citeFrames } from '../citation';
import { STOPPING_SECONDS } from '../excuses/stopping';
import type { Key } from '../finding';
import type { Observation } from '../observation';
import type { Sighter } from '../sighter';
import type { Proof, Sighting } from '../sighting';
import { restartsBetweenRecordings } from './fresh-starts';
import type { Lookout } from './lookout';

/** How long a caller commonly waits, for a call whose end the capture does not show. */
const USUAL_WAIT_SECONDS = 10;

const ABSENCES: readonly Happening['kind'][] = ['dropped-by-nrf', 'heartbeats-stopped', 'association-ended'];

export function sightCalls(lookout: Lookout): Sighting[] {
  const { flows, sighter } = lookout;
  const between = restartsBetweenRecordings(flows);
  return [
    ...Array.from({ length: flows.failedCalls.size }, (_, index) => sightCall(index, lookout)),
    ...Array.from({ length: flows.happenings.size }, (_, index) => sightHappening(index, lookout, between.has(index))),
    ...[...between].map((index) => sightNewLife(index, lookout)),
    ...troubledPeers(flows).flatMap((peer) => signsOfLife(peer, flows, sighter)),
    ...allSilent(flows, sighter),
  ];
}

function troubledPeers({ failedCalls, happenings, peers }: Flows): Peer[] {
  const [unreached, missing] = [new Set<Peer>(), new Set<string | undefined>()];
  for (const { failure, server, callee } of failedCalls.values()) {
    if (failure !== 'error') unreached.add(server);
    if (failure !== 'error') missing.add(callee ?? server.declared);
  }
  for (const { kind, nf } of happenings.values()) if (ABSENCES.includes(kind)) missing.add(nf);
  return [...unreached.union(new Set(peers.all().filter(({ declared }) => declared && missing.has(declared))))];
}

/** The last word of any NF, if they were sending heartbeats until then and the capture went on. */
function allSilent({ horizon, peers, failedCalls, registered }: Flows, sighter: Sighter): Sighting[] {
  const lastCall = failedCalls.size > 0 ? failedCalls.at(failedCalls.size - 1) : undefined;
  const last = latestOf([...peers.all().map(({ lastAnswer }) => lastAnswer), lastCall?.request]);
  if (!last) return [];
  const wentOn = horizon(last.file) > last.time + STOPPING_SECONDS;
  const hadHeartbeats = [...registered.values()].some(({ time }) => time > last.time - STOPPING_SECONDS);
  const what = { source: 'pcap', signal: 'all-silent', reporter: null, about: null } as const;
  return wentOn && hadHeartbeats
    ? [sighter.sight(what, { start: last.time }, () => ({ citations: citeFrames(last) }))]
    : [];
}

function latestOf(origins: readonly (Origin | undefined)[]): Origin | undefined {
  return origins.reduce((a, b) => ((a?.time ?? 0) >= (b?.time ?? 0) ? a : b), undefined);
}

function signalOf({ failure, step, cause, callee, subscriber, incidental }: FailedCall, { subscribers }: Flows) {
  if (failure !== 'error') return failure;
  const status = codeIn(cause, 'HTTP') ?? Number.NaN;
  if (step === 'credentials' && status === 404) return 'subscriber-unknown';
  if (step === 'select-slice' && status < 500) return 'slice-unserved';
  if (step === 'profile' && !incidental && status !== 404) return 'not-registered';
  // That a key here opens the SUCI does not show that the UDM could. With 404 it says that it looked the SUPI up.
  const isUnopened = subscribers.deciphered.has(subscriber)
    ? status !== 404
    : isConcealed(subscribers.nameOf(subscriber) ?? '');
  return callee === 'udm' && step === 'vector' && status < 500 && isUnopened ? 'suci-undecodable' : 'error-response';
}

/** PFCP requests can leave from any port, so there it tells nothing. */
const portOf = ({ plane, endpoint }: Peer): number | undefined => (plane === 'sbi' ? endpoint.port : undefined);

function observeCall(call: FailedCall, flows: Flows): Observation {
  const { failure, server, request, operation, caller, callee, cause, detail, slice, dnn, plane, step } = call;
  // What an SCP says on another's behalf, and what the NRF does not find, has no address of its own.
  const direct = failure !== 'not-discovered' && (callee === server.declared || !isRelay(server.declared));
  const relayed = !direct && failure === 'error';
  const signal = signalOf(call, flows);
  return {
    source: 'pcap',
    signal,
    reporter: caller ?? null,
    about: callee ?? null,
    address: direct ? server.endpoint.address : undefined,
    port: direct ? portOf(server) : undefined,
    plane,
    procedure: step === 'select-slice' ? 'pdu_session_establishment' : undefined,
    cause,
    dnn,
    slice,
    relayed: relayed || undefined,
    call: {
      failure,
      operation,
      detail,
      relay: relayed ? server.declared : undefined,
      incidental: call.incidental || undefined,
      heard: (direct && call.heard) || undefined,
      registers: step === 'profile' || undefined,
      retried: flows.retried.has(call.hop ?? 0) || undefined,
      registered_since:
        (signal === 'not-registered' && (flows.registered.get(caller ?? '')?.time ?? 0) > request.time) || undefined,
    },
  };
}

const waits = ({ failure }: FailedCall): boolean => failure === 'unanswered' || failure === 'undelivered';

function sightCall(index: number, lookout: Lookout): Sighting {
  const { flows, sighter } = lookout;
  const call = flows.failedCalls.at(index);
  const { request, end } = call;
  return {
    what: sighter.observations.of(observeCall(call, flows)),
    subscriber: lookout.numberOf(call.subscriber),
    start: request.time,
    end: Math.max(end?.time ?? 0, request.time + (waits(call) ? USUAL_WAIT_SECONDS : 0)),
    time: waits(call) ? request.time : (end ?? request).time,
    count: 1,
    scope: lookout.scopeAt(call.server),
    proof: () => proofOf(flows.failedCalls.at(index)),
  };
}

function proofOf(call: FailedCall): Proof {
  const { plane, client, port, stream, handle, request, end, via } = call;
  const keys: Key[] = port ? [{ key: 'stream', value: `${client}:${port}/${stream}` }] : [];
  if (handle !== undefined) keys.push({ key: plane === 'n4' ? 'seid' : 'context', value: handle });
  return { citations: waits(call) ? citeFrames(request, end, via) : citeFrames(end, request, via), keys };
}

const MEANINGS = {
  restarted: { signal: 'restarted' },
  'stamp-runs': { signal: 'running-stamp' },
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

const elementOf = ({ nf, peer, address }: Happening, { peers }: Flows): string | null =>
  nf ?? peer?.declared ?? (address === undefined ? undefined : peers.roleAt(address)) ?? null;

/** Whatever ailed the element in an earlier recording ended with that run of it. */
function sightNewLife(index: number, { flows, sighter }: Lookout): Sighting {
  const happening = flows.happenings.at(index);
  const { origin, address } = happening;
  return sighter.sight(
    { source: 'pcap', signal: 'ready', reporter: null, about: elementOf(happening, flows), address },
    { start: origin.time },
    () => ({ citations: citeFrames(origin) }),
  );
}

const STARTED_ANEW = { signal: 'benign', reason: 'the network was started anew for a later recording' } as const;

function sightHappening(index: number, { flows, sighter }: Lookout, isBetweenRecordings: boolean): Sighting {
  const happening = flows.happenings.at(index);
  const { kind, origin, address, subscriber = NO_ONE, cause } = happening;
  const about = elementOf(happening, flows);
  return sighter.sight(
    {
      source: 'pcap',
      ...(isBetweenRecordings ? STARTED_ANEW : MEANINGS[kind]),
      happening: kind,
      reporter: null,
      about,
      address,
      cause,
    },
    { subscriber: flows.subscribers.nameOf(subscriber), start: origin.time },
    () => ({ citations: citeFrames(flows.happenings.at(index).origin) }),
  );
}

/** Whether a troubled peer ever answered, answers now, or is at least still running. */
function signsOfLife(peer: Peer, flows: Flows, sighter: Sighter): Sighting[] {
  const { declared: nf, endpoint, plane, firstAnswer, lastAnswer } = peer;
  const { address } = endpoint;
  const port = portOf(peer);
  const sign = (how: 'first' | 'answered' | 'active', origin: Origin | undefined, time = origin?.time): Sighting[] =>
    origin && time
      ? [
          sighter.sight(
            { source: 'pcap', signal: 'alive', how, reporter: null, about: nf ?? null, address, port, plane },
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
