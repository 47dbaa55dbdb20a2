// Follows PFCP (TS 29.244, clause 6): requests and their answers, sessions, and each node's restarts.
import type { Endpoint } from '../capture/address';
import { type Origin, originOf } from '../capture/packet';
import type { PfcpMessage } from '../protocols/messages';
import { FIRST_REJECTION, PFCP } from '../protocols/pfcp/names';
import type { PfcpPdu } from '../protocols/pfcp/pfcp';
import type { CallFailure } from './calls';
import type { Horizon, Ledger } from './ledger';
import type { Peer } from './peers';
import { type Cause, Procedure } from './procedure';
import { Restarts } from './restarts';
import { type Handle, Subscriber } from './subscribers';

/** The usual T1 is 3 s or less (clause 6.4), so a request this old would have been sent again or answered. */
const PATIENCE_SECONDS = 3;
/** By now the sender has used up its retransmissions, and an answer helps nobody. */
const TOO_LATE_SECONDS = 10;

interface Session {
  readonly subscriber: Subscriber;
  readonly handles: Handle[];
}

interface Request {
  readonly pdu: PfcpPdu;
  readonly origin: Origin;
  readonly client: Endpoint;
  readonly server: Peer;
  readonly session: Session | undefined;
  readonly procedure: Procedure | undefined;
  lastSent: Origin;
}

export class N4Flow {
  messages = 0;
  private readonly waiting = new Map<string, Request>();
  /** By the address and SEID of either end. */
  private readonly sessions = new Map<string, Session>();
  private readonly restarts = new Restarts();

  constructor(private readonly ledger: Ledger) {}

  /** Gives the subscriber that it is about. */
  message(message: PfcpMessage): Subscriber | undefined {
    this.messages++;
    const { source, destination, pdu } = message;
    const origin = originOf(message);
    const [sender, receiver] = [this.ledger.peers.at('n4', source), this.ledger.peers.at('n4', destination)];
    const role = pdu.senderRole ?? roleOfSender(pdu);
    if (role) {
      sender.declared = role;
      receiver.declared ??= role === 'smf' ? 'upf' : 'smf';
    }
    if (pdu.recovery !== undefined) this.restarts.note(sender, pdu.isRequest, pdu.recovery, origin);
    if (pdu.isRequest) sender.lastRequest = origin;
    if (pdu.isRequest) this.request(message, receiver, origin);
    const [client, server] = pdu.isRequest ? [source, destination] : [destination, source];
    const session = this.waiting.get(`${client.address} ${server.address} ${pdu.sequence}`)?.session;
    if (!pdu.isRequest) this.response(message, sender, origin);
    return session?.subscriber;
  }

  finish(horizon: Horizon): void {
    this.ledger.happenings.push(...this.restarts.found());
    for (const request of this.waiting.values()) {
      // A capture of one direction shows no answers at all, to anything.
      const repeated = request.lastSent !== request.origin;
      const overdue = horizon(request.origin.file) - request.origin.time >= PATIENCE_SECONDS;
      if (repeated || (overdue && request.server.lastAnswer)) this.fail(request, 'unanswered', undefined);
    }
  }

  private request({ source, destination, pdu }: PfcpMessage, server: Peer, origin: Origin): void {
    const key = `${source.address} ${destination.address} ${pdu.sequence}`;
    const earlier = this.waiting.get(key);
    if (earlier?.pdu.type === pdu.type && origin.time - earlier.lastSent.time < TOO_LATE_SECONDS) {
      earlier.lastSent = origin;
      return;
    }
    if (earlier) this.fail(earlier, 'unanswered', undefined);
    let session = pdu.seid === undefined ? undefined : this.sessions.get(`${destination.address} ${pdu.seid}`);
    let procedure: Procedure | undefined;
    if (pdu.type === PFCP.establishmentRequest) {
      const subscriber = pdu.supi ? this.ledger.subscribers.named(pdu.supi) : new Subscriber(undefined);
      session = { subscriber, handles: [] };
      this.hold(session, source.address, pdu);
      procedure = this.ledger.begin(new Procedure('pdu_session_establishment', 'n4', subscriber, origin, 'upf'));
      procedure.marks = { n4Request: origin.time };
    }
    this.waiting.set(key, { pdu, origin, client: source, server, session, procedure, lastSent: origin });
  }

  private response({ source, destination, pdu }: PfcpMessage, sender: Peer, origin: Origin): void {
    const key = `${destination.address} ${source.address} ${pdu.sequence}`;
    const request = this.waiting.get(key);
    this.waiting.delete(key);
    sender.answered(origin, request?.lastSent.time ?? 0);
    if (!request) return;
    const { session, procedure } = request;
    if (origin.time - request.origin.time > TOO_LATE_SECONDS) {
      this.fail(request, 'unanswered', undefined);
    } else if ((pdu.cause ?? 0) >= FIRST_REJECTION || pdu.type === PFCP.versionNotSupported) {
      const cause: Cause | undefined = pdu.cause === undefined ? undefined : `PFCP ${pdu.cause}`;
      this.fail(
        request,
        'error',
        origin,
        cause,
        pdu.offendingIe === undefined ? undefined : `offending IE ${pdu.offendingIe}`,
      );
      procedure?.reject(origin, 'upf', pdu.name, cause);
    } else if (session) {
      sender.latencies.push(origin.time - request.origin.time);
      if (procedure?.marks) {
        this.hold(session, source.address, pdu);
        procedure.marks.n4Response = origin.time;
        procedure.complete(origin);
      }
    }
    if (session && request.pdu.type === PFCP.deletionRequest) {
      for (const handle of session.handles) this.ledger.subscribers.release(handle, session.subscriber);
      this.sessions.delete(`${source.address} ${request.pdu.seid}`);
      this.sessions.delete(`${destination.address} ${pdu.seid}`);
    }
  }

  private hold(session: Session, sender: string, pdu: PfcpPdu): void {
    if (pdu.senderSeid) this.sessions.set(`${sender} ${pdu.senderSeid}`, session);
    const handles: Handle[] = pdu.tunnels.map((tunnel) => `tunnel ${tunnel}` as const);
    if (pdu.ueAddress) handles.push(`address ${pdu.ueAddress}`);
    for (const handle of handles) this.ledger.subscribers.assign(handle, session.subscriber);
    session.handles.push(...handles);
  }

  private fail(request: Request, failure: CallFailure, end: Origin | undefined, cause?: Cause, detail?: string): void {
    const { pdu, origin, client, server, session, procedure, lastSent } = request;
    if (procedure && failure === 'unanswered') procedure.outcome = 'unanswered';
    const seid = pdu.senderSeid ?? pdu.seid;
    this.ledger.failedCalls.push({
      plane: 'n4',
      failure,
      client,
      server,
      request: origin,
      end: end ?? (lastSent === origin ? undefined : lastSent),
      operation: pdu.name,
      subscriber: session?.subscriber,
      cause,
      detail,
      keys: seid === undefined ? undefined : { seid },
      incidental: pdu.type === PFCP.deletionRequest || pdu.type === PFCP.reportRequest,
    });
  }
}

function roleOfSender({ type, isRequest }: PfcpPdu): 'smf' | 'upf' | undefined {
  if (type < PFCP.establishmentRequest) return undefined;
  return isRequest === type < PFCP.reportRequest ? 'smf' : 'upf';
}
