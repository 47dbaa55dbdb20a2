// Follows PFCP (TS 29.244, clause 6): requests and their answers, sessions, and each node's restarts.
import { type Origin, originOf } from '../capture/packet';
import { type Cause, codedCause } from '../protocols/causes';
import type { ConnectFailure, PfcpMessage } from '../protocols/messages';
import { FIRST_REJECTION, PFCP } from '../protocols/pfcp/names';
import type { PfcpPdu } from '../protocols/pfcp/pfcp';
import type { CallFailure } from './calls';
import type { Horizon } from './horizon';
import type { Ledger, Records } from './ledger';
import type { Peer } from './peers';
import type { Procedure } from './procedure';
import { Restarts } from './restarts';
import type { Session } from './sessions';
import { NO_ONE, type Subscriber } from './subscribers';

/** The usual T1 is 3 s or less (clause 6.4), so a request this old would have been sent again or answered. */
const PATIENCE_SECONDS = 3;
/** A request that is not sent again may have been answered out of view. So many in a row are a silence. */
const FEWEST_IN_SILENCE = 2;
/** By now the sender has used up its retransmissions, and an answer helps nobody. */
const TOO_LATE_SECONDS = 10;

/** A PFCP session, from the request to establish it. */
interface Context {
  readonly subscriber: Subscriber;
  /** Once the UPF has accepted it. */
  session: Session;
}

interface Request {
  readonly pdu: PfcpPdu;
  readonly origin: Origin;
  readonly client: Peer;
  readonly server: Peer;
  readonly context: Context | undefined;
  readonly procedure: Procedure | undefined;
  lastSent: Origin;
  /** Its row among the trace's messages. */
  message: number;
}

export class N4Flow {
  messages = 0;
  private readonly waiting = new Map<string, Request>();
  /** By the node and SEID of either end. */
  private readonly contexts = new Map<string, Context>();
  /** When each node was last sent a request, whether or not it answered. */
  private readonly lastCalled = new Map<Peer, number>();
  private readonly restarts = new Restarts();
  /** An answer came to a request that the capture should have shown. */
  private lacksRequests = false;

  constructor(private readonly ledger: Ledger) {}

  message(message: PfcpMessage): void {
    this.messages++;
    const { source, destination, pdu } = message;
    const { peers, log } = this.ledger;
    const origin = originOf(message);
    const [sender, receiver] = [peers.at('n4', source), peers.at('n4', destination)];
    const role = pdu.senderRole ?? roleOfSender(pdu);
    if (role) {
      sender.shown = role;
      receiver.shown ??= role === 'smf' ? 'upf' : 'smf';
    }
    if (pdu.recovery !== undefined) this.restarts.note(sender, pdu, pdu.recovery, origin);
    sender.heard(origin.time);
    const request = pdu.isRequest
      ? this.request(pdu, sender, receiver, origin)
      : this.response(pdu, receiver, sender, origin);
    const subscriber = request?.context?.subscriber ?? NO_ONE;
    const row = log?.pfcp(message, sender, receiver, subscriber, request?.procedure?.row ?? 0, request?.message ?? 0);
    if (request) request.message ||= row ?? 0;
  }

  /**
   * On a bridge, a third host that gets a copy of each packet can report the peer as unreachable, seconds after that has
   * answered. So it counts only while the peer, if it was ever heard, owes an answer.
   */
  isRefuted({ plane, server, reason }: ConnectFailure): boolean {
    const peer = plane === 'n4' && reason === 'host' ? this.ledger.peers.find(plane, server) : undefined;
    return peer !== undefined && peer.lastHeard > 0 && (this.lastCalled.get(peer) ?? 0) <= peer.lastAsked;
  }

  /** `isWhole`: nothing shows that the capture drops packets. */
  settle(draft: Records, horizon: Horizon, isWhole: boolean): void {
    for (const restart of this.restarts.found()) draft.happenings.add(restart);
    const fewest = isWhole && !this.lacksRequests ? FEWEST_IN_SILENCE : FEWEST_IN_SILENCE + 1;
    for (const [server, requests] of Map.groupBy(this.waiting.values(), (request) => request.server)) {
      const sinceLastAnswer = requests.filter(({ lastSent }) => lastSent.time > (server.lastAnswer?.time ?? 0));
      // A capture of one direction shows no answers at all, to anything.
      const isSilent = server.lastAnswer !== undefined && sinceLastAnswer.length >= fewest;
      for (const request of requests) {
        const { origin, lastSent, procedure } = request;
        const isOverdue = horizon(origin.file, origin.time) - origin.time >= PATIENCE_SECONDS;
        const inDraft = { ...request, procedure: procedure && draft.procedures.at(procedure.row) };
        const isInSilence = isSilent && lastSent.time > (server.lastAnswer?.time ?? 0);
        if (lastSent !== origin || (isOverdue && isInSilence)) fail(draft, inDraft, 'unanswered');
        else if (isOverdue) inDraft.procedure?.conclude('hidden');
      }
    }
  }

  private request(pdu: PfcpPdu, client: Peer, server: Peer, origin: Origin): Request {
    client.lastRequest = origin;
    this.lastCalled.set(server, origin.time);
    const key = keyOf(client, server, pdu);
    const earlier = this.waiting.get(key);
    if (earlier?.pdu.type === pdu.type && origin.time - earlier.lastSent.time < TOO_LATE_SECONDS) {
      earlier.lastSent = origin;
      return earlier;
    }
    if (earlier && earlier.lastSent !== earlier.origin) fail(this.ledger, earlier, 'unanswered');
    else earlier?.procedure?.conclude('hidden');
    let context = pdu.seid === undefined ? undefined : this.contexts.get(`${server.id} ${pdu.seid}`);
    let procedure: Procedure | undefined;
    if (pdu.type === PFCP.establishmentRequest) {
      const { subscribers, procedures } = this.ledger;
      context = { subscriber: pdu.supi ? subscribers.named(pdu.supi, origin.time) : subscribers.unnamed(), session: 0 };
      if (pdu.senderSeid) this.contexts.set(`${client.id} ${pdu.senderSeid}`, context);
      procedure = procedures.begin('pdu_session_establishment', 'n4', context.subscriber, origin, 'upf');
      procedure.servedBy(server);
    }
    const request = { pdu, origin, client, server, context, procedure, lastSent: origin, message: 0 };
    this.waiting.set(key, request);
    return request;
  }

  private response(pdu: PfcpPdu, client: Peer, server: Peer, origin: Origin): Request | undefined {
    const key = keyOf(client, server, pdu);
    const request = this.waiting.get(key);
    this.waiting.delete(key);
    this.lacksRequests ||= !request && server.lastAnswer !== undefined;
    server.answered(origin, request?.lastSent.time ?? 0);
    if (!request) return undefined;
    const { context, procedure } = request;
    if (origin.time - request.origin.time > TOO_LATE_SECONDS) fail(this.ledger, request, 'unanswered');
    else if ((pdu.cause ?? 0) >= FIRST_REJECTION || pdu.type === PFCP.versionNotSupported) {
      const cause = codedCause('PFCP', pdu.cause);
      const detail = pdu.offendingIe === undefined ? undefined : `offending IE ${pdu.offendingIe}`;
      fail(this.ledger, request, 'error', origin, cause, detail);
      procedure?.reject(origin, 'upf', pdu.name, cause);
    } else if (context) this.accept(request, context, pdu, origin);
    if (context && request.pdu.type === PFCP.deletionRequest) {
      this.ledger.sessions.end(context.session, origin.time);
      this.contexts.delete(`${server.id} ${request.pdu.seid}`);
      this.contexts.delete(`${client.id} ${pdu.seid}`);
    }
    return request;
  }

  private accept(request: Request, context: Context, answer: PfcpPdu, origin: Origin): void {
    const { pdu, server, procedure } = request;
    const { sessions, peers } = this.ledger;
    server.latencies.push(origin.time - request.origin.time);
    if (procedure) {
      if (answer.senderSeid) this.contexts.set(`${server.id} ${answer.senderSeid}`, context);
      const tunnels = [...pdu.tunnels, ...answer.tunnels];
      const [address, ipv6Address] = [pdu.ueAddress ?? answer.ueAddress, pdu.ueIpv6Address ?? answer.ueIpv6Address];
      context.session = sessions.establish('n4', context.subscriber, { tunnels, address, ipv6Address }, origin.time);
      for (const tunnel of tunnels) peers.party(tunnel.address, 'upf').sameAs = server;
      procedure.complete(origin);
    }
    for (const tunnel of pdu.onwardTunnels) sessions.leadsInto(context.session, tunnel);
    if (pdu.downlinkTunnel) sessions.downlink(context.session, pdu.downlinkTunnel, origin.time);
  }
}

function keyOf(client: Peer, server: Peer, { sequence }: PfcpPdu): string {
  return `${client.id} ${server.id} ${sequence}`;
}

function fail(
  records: Records,
  { pdu, origin, client, server, context, procedure, lastSent }: Request,
  failure: CallFailure,
  end?: Origin,
  cause?: Cause,
  detail?: string,
): void {
  if (failure === 'unanswered') procedure?.conclude('unanswered');
  records.failedCalls.add({
    plane: 'n4',
    failure,
    client: client.address,
    server,
    request: origin,
    end: end ?? (lastSent === origin ? undefined : lastSent),
    operation: pdu.name,
    subscriber: context?.subscriber ?? NO_ONE,
    cause,
    detail,
    handle: pdu.senderSeid ?? pdu.seid,
    incidental: pdu.type === PFCP.deletionRequest || pdu.type === PFCP.reportRequest,
  });
}

function roleOfSender({ type, isRequest }: PfcpPdu): 'smf' | 'upf' | undefined {
  if (type < PFCP.establishmentRequest) return undefined;
  return isRequest === type < PFCP.reportRequest ? 'smf' : 'upf';
}
