// The PCAP specialist, part two: what happened between elements.
import type { Origin } from '../capture/packet';
import type { FailedCall, Happening } from '../flows/calls';
import type { Flows } from '../flows/flows';
import { isRelay } from '../flows/hops';
import { nfLabel } from '../flows/nf';
import type { Peer } from '../flows/peers';
import { describeCause } from '../flows/procedure';
import type { Signal } from '../flows/signal';
import { isConcealed } from '../protocols/identities';
import { citeFrames } from './citation';
import type { Observation } from './evidence';

/** How long a caller commonly waits, for a call whose end the capture does not show. */
const USUAL_WAIT_SECONDS = 10;
/** How long a core takes to be stopped, one NF after another. */
const STOPPING_SECONDS = 30;

export function observeCalls(flows: Flows): Observation[] {
  const troubled = new Set([
    ...flows.failedCalls.filter(({ failure }) => failure !== 'error').map(({ server }) => server),
  ]);
  const missing = new Set(
    flows.failedCalls.filter(({ failure }) => failure === 'not-discovered').map(({ callee }) => callee),
  );
  const gone = new Set(flows.happenings.filter(({ kind }) => kind === 'dropped-by-nrf').map(({ nf }) => nf));
  for (const peer of flows.peers.all())
    if (peer.declared && (missing.has(peer.declared) || gone.has(peer.declared))) troubled.add(peer);
  const troubles = [
    ...flows.failedCalls.map((call) => observeCall(call, flows)),
    ...flows.happenings.map((happening) => observeHappening(happening, flows)),
  ];
  const stopped = stoppedAt(flows);
  for (const trouble of troubles) {
    if (stopped !== undefined && trouble.start > stopped - STOPPING_SECONDS)
      trouble.harmless ??= 'the whole core was being stopped';
  }
  return [...troubles, ...[...troubled].flatMap((peer) => signsOfLife(peer, flows))];
}

/** When the last NF fell silent, if every one did, with no subscriber failing, while the capture went on. */
function stoppedAt({ captures, peers, failedCalls, procedures, registered }: Flows): number | undefined {
  const lastWord = [...peers.all().map(({ lastAnswer }) => lastAnswer), failedCalls.at(-1)?.request].reduce(
    (latest, origin) => Math.max(latest, origin?.time ?? 0),
    0,
  );
  const wentOn = captures.some(({ start, end }) => start < lastWord && end > lastWord + STOPPING_SECONDS);
  const hadHeartbeats = [...registered.values()].some(({ time }) => time > lastWord - STOPPING_SECONDS);
  return wentOn &&
    hadHeartbeats &&
    !procedures.some(({ failed, until }) => failed && until > lastWord - STOPPING_SECONDS)
    ? lastWord
    : undefined;
}

function signalOf({ failure, step, cause, callee, subscriber, incidental }: FailedCall): Signal {
  if (failure !== 'error') return failure;
  const status = Number(cause?.slice('HTTP '.length));
  if (step === 'credentials' && status === 404) return 'subscriber-unknown';
  if (step === 'select-slice' && status < 500) return 'slice-unserved';
  if (step === 'profile' && !incidental && status !== 404) return 'not-registered';
  return callee === 'udm' && step === 'vector' && status < 500 && isConcealed(subscriber?.name ?? '')
    ? 'suci-undecodable'
    : 'error-response';
}

function observeCall(call: FailedCall, flows: Flows): Observation {
  const { failure, server, request, end, operation, caller, callee, cause, detail, slice, dnn, plane, step } = call;
  // What an SCP says on another's behalf, and what the NRF does not find, has no address of its own.
  const direct = failure !== 'not-discovered' && (callee === server.declared || !isRelay(server.declared));
  const address = direct ? server.endpoint.address : undefined;
  const peer = [nfLabel(callee), address].filter(Boolean).join(' ');
  const from = caller ? ` from the ${nfLabel(caller)}` : '';
  const what = `${operation ?? (plane === 'n4' ? 'PFCP' : 'a connection')}${from}`;
  const entries: Record<FailedCall['failure'], string> = {
    error: `The ${direct ? peer : `${nfLabel(server.declared)}, for the ${peer},`} answered ${what} with ${describeCause(cause ?? 'an error')}${detail ? `: ${withoutIdentities(detail)}` : ''}`,
    'not-discovered': `The NRF found no ${nfLabel(callee)} for the ${nfLabel(caller)}`,
    unanswered: `The ${peer} did not answer ${what}`,
    undelivered: `The ${peer} never received ${what}${detail ? ` (${detail})` : ': nothing acknowledged it'}`,
    refused: `The ${peer} ${operation ? 'reset the connection under' : 'refused'} ${what}${detail ? ` (${detail})` : ''}`,
  };
  const waits = failure === 'unanswered' || failure === 'undelivered';
  const signal = signalOf(call);
  const registeredSince = signal === 'not-registered' && (flows.registered.get(caller ?? '')?.time ?? 0) > request.time;
  return {
    source: 'pcap',
    signal,
    entry: entries[failure],
    time: waits ? request.time : end?.time,
    start: request.time,
    end: Math.max(end?.time ?? 0, request.time + (waits ? USUAL_WAIT_SECONDS : 0)),
    reporter: caller ?? null,
    about: callee ?? null,
    address,
    subscriber: call.subscriber?.name,
    procedure: step === 'select-slice' ? 'pdu_session_establishment' : undefined,
    cause,
    values: {
      plane,
      ...(operation && failure === 'refused' && { reset: 'yes' }),
      ...(step && { step }),
      ...(slice && { slice }),
      ...(dnn && { dnn }),
      ...(detail && { detail: withoutIdentities(detail) }),
      ...(call.incidental && { incidental: 'yes' }),
      ...(!direct && failure === 'error' && { relayed: 'yes' }),
    },
    keys: Object.entries(call.keys ?? {}).map(([key, value]) => ({ key, value })),
    citations: waits ? citeFrames(request, end, call.via) : citeFrames(end, request, call.via),
    harmless: registeredSince ? 'the NF registered afterwards' : undefined,
  };
}

export function withoutIdentities(text: string): string {
  return text
    .replace(/(?<=[/=])(?:imsi|suci)-[-0-9a-f]+/gi, '{id}')
    .replace(/\[?\b(?:imsi|suci)-[-0-9a-f:]+(?:(?:imsi|suci)-[-0-9a-f:]+)?\]?/gi, '')
    .replace(/[\s:]+$/, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function observeHappening(
  { kind, origin, nf: told, address, peer, subscriber, cause }: Happening,
  flows: Flows,
): Observation {
  const nf = told ?? peer?.declared ?? (address === undefined ? undefined : flows.peers.roleAt(address));
  const who = [nfLabel(nf), address].filter(Boolean).join(' ');
  const because = cause ? ` with ${describeCause(cause)}` : '';
  const meanings: Record<Happening['kind'], [Signal, entry: string, harmless?: string]> = {
    restarted: ['restarted', `The ${who} restarted: its PFCP Recovery Time Stamp changed`],
    'registered-anew': ['restarted', `The ${who} restarted: it registered with the NRF as a new instance`],
    'dropped-by-nrf': ['dropped', `The NRF gave up the ${who}, which had not deregistered`],
    'heartbeats-stopped': ['dropped', `The ${who} stopped its NRF heartbeats while the others went on`],
    'left-nrf': ['left', `The ${who} deregistered from the NRF`],
    'association-ended': ['association-ended', `The ${who} ended its N2 association`],
    'error-indication': ['error-response', `The ${who} sent ErrorIndication${because}`],
    'released-by-network': ['error', `The ${who} released the ${nf === 'smf' ? 'session' : 'UE'}${because}`],
    resynchronised: ['benign', `Authentication failure${because}`, 'the next challenge succeeded'],
    'limited-session': ['benign', `PDU session establishment accept${because}`, 'the session was accepted'],
  };
  const [signal, entry, harmless] = meanings[kind];
  const { time } = origin;
  return {
    source: 'pcap',
    signal,
    entry,
    start: time,
    end: time,
    reporter: null,
    about: nf ?? null,
    address,
    subscriber: subscriber?.name,
    cause,
    citations: citeFrames(origin),
    harmless,
  };
}

/** Whether a troubled peer ever answered, answers now, or is at least still running. */
function signsOfLife(peer: Peer, flows: Flows): Observation[] {
  const { declared: nf, endpoint, plane, firstAnswer, lastAnswer } = peer;
  const sign = (origin: Origin | undefined, time: number | undefined, how: string, entry: string): Observation[] =>
    origin && time
      ? [
          {
            source: 'pcap',
            signal: 'alive',
            entry: `The ${nfLabel(nf)} ${endpoint.address} ${entry}`,
            start: time,
            end: time,
            reporter: null,
            about: nf ?? null,
            address: endpoint.address,
            values: { how, plane },
            citations: citeFrames(origin),
          },
        ]
      : [];
  const own = flows.peers.all().filter((other) => nf && other.declared === nf);
  const isOnlyOne = own.filter((other) => other.plane === plane && other.lastAnswer && other !== peer).length === 0;
  const elsewhere = [
    flows.registered.get(isOnlyOne ? (nf ?? '') : `${nf} ${endpoint.address}`),
    ...own
      .filter((other) => other !== peer && (isOnlyOne || other.endpoint.address === endpoint.address))
      .map((other) => other.lastAnswer),
  ];
  const active = [peer.lastRequest, ...elsewhere].reduce((a, b) => ((a?.time ?? 0) >= (b?.time ?? 0) ? a : b));
  return [
    ...sign(firstAnswer, firstAnswer?.time, 'first', `first answered on ${plane.toUpperCase()}`),
    ...sign(lastAnswer, peer.lastAsked, 'answered', `last answered on ${plane.toUpperCase()}`),
    ...sign(active, active?.time, 'active', 'was last seen talking to others'),
  ];
}
