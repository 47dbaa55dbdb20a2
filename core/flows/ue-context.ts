// One UE's signalling connection on N2, followed through the NAS procedures of TS 24.501, clauses 5 and 6.
import type { Origin } from '../capture/packet';
import { type Cause, codedCause, isCause, nasCause } from '../protocols/causes';
import { MM, SM } from '../protocols/nas/names';
import type { NasMessage } from '../protocols/nas/nas';
import type { Slice } from '../protocols/slices';
import type { Ledger } from './ledger';
import type { Site } from './peers';
import type { Procedure, ProcedureKind } from './procedure';
import type { ProcedureBook } from './procedure-book';
import type { Subscriber } from './subscribers';

const SYNCH_FAILURE = 21;
/** T3550: an accept that the UE does not complete is sent again every 6 s. One repeat may be a lost message. */
const ACCEPTS_IN_VAIN = 3;
/** A ciphered uplink message this long is no Registration complete or Deregistration request. */
const SHORTEST_SESSION_REQUEST = 30;

/** The 5GMM causes with which an AMF declines to pass on a request for a session (clause 5.4.5.3.1). */
const SESSION_NOT_ROUTED = [65, 67, 69, 90, 91, 92];

const SESSION_REQUESTS: Readonly<Record<number, ProcedureKind>> = {
  [SM.establishmentRequest]: 'pdu_session_establishment',
  [SM.modificationRequest]: 'pdu_session_modification',
  [SM.releaseRequest]: 'pdu_session_release',
};

/** A context with nothing under way, as one small number: its subscriber, and two flags. */
export type Resting = number;
const RESTING = { registered: 1, hasSession: 2, subscriber: 4 } as const;

interface Refusal {
  readonly origin: Origin;
  readonly cause: Cause;
}

const NO_REFUSALS: readonly Refusal[] = [];

export class UeContext {
  /** The registration, service request or deregistration under way. */
  mobility: Procedure | undefined;
  handover: Procedure | undefined;
  /** By PDU session id. It begins with room for the usual one, since an array that has to grow takes much more. */
  sessions: (Procedure | undefined)[] = [undefined, undefined];
  /** Its latest ids, and the tick of the clock in which it was last heard of. */
  ranUeId: number | undefined;
  amfUeId: number | undefined;
  tick = -1;
  private registered = false;
  private hasSession = false;
  /** The last message of `mobility` from the AMF was ciphered, so it may have been the answer. */
  private answerCiphered = false;
  /** The Registration accepts that it has been sent since it last asked or answered. */
  private accepts = 0;
  private unreadRequest: Origin | undefined;
  /** A 5GMM status names no session. With several open, it waits to see which one gets no other answer. */
  private refusals = NO_REFUSALS;

  constructor(
    private readonly ledger: Ledger,
    public subscriber: Subscriber,
    public site: Site,
  ) {}

  static waking(ledger: Ledger, resting: Resting, site: Site): UeContext {
    const ue = new UeContext(ledger, Math.floor(resting / RESTING.subscriber), site);
    ue.registered = (resting & RESTING.registered) !== 0;
    ue.hasSession = (resting & RESTING.hasSession) !== 0;
    return ue;
  }

  /** Undefined while anything about it is undecided. */
  resting(): Resting | undefined {
    if ((this.unreadRequest && !this.hasSession) || this.firstOpen()) return undefined;
    const flags = (this.registered ? RESTING.registered : 0) + (this.hasSession ? RESTING.hasSession : 0);
    return this.subscriber * RESTING.subscriber + flags;
  }

  begin(kind: ProcedureKind, origin: Origin, book: ProcedureBook = this.ledger.procedures): Procedure {
    return book.begin(kind, 'n2', this.subscriber, origin, 'amf', this.site);
  }

  /** `messages` is one NAS-PDU or several, each outer message followed by those inside it. */
  nas(messages: readonly NasMessage[], origin: Origin, fromAmf: boolean): void {
    let outer: NasMessage | undefined;
    for (const message of messages) {
      if (message.depth === 0) outer = message;
      this.identify(message, origin, fromAmf);
      if (message.type >= SM.establishmentRequest) this.sessionMessage(message, outer, origin, fromAmf);
      else if (message.depth === 0) this.mobilityMessage(message, origin, fromAmf);
      else if (message.slices) this.mobility?.note({ requested: message.slices });
    }
  }

  ciphered(length: number, origin: Origin, fromAmf: boolean): void {
    const { mobility } = this;
    if (mobility?.outcome === 'open') {
      if (mobility.stage === 'security' && !fromAmf) mobility.reach('subscription');
      if (fromAmf) this.answerCiphered = true;
      mobility.step(origin, fromAmf ? 'ue' : 'amf');
    } else if (!fromAmf && this.registered && length >= SHORTEST_SESSION_REQUEST) {
      this.unreadRequest ??= origin;
    }
  }

  /** The AMF sets up the UE's context or a session only once it has accepted the UE. */
  accepted(origin: Origin): void {
    if (this.mobility?.kind !== 'deregistration') this.mobility?.complete(origin);
    this.registered = true;
  }

  /** Gives the establishment that the resources are for. None is, where they only reconnect a session. */
  resourcesRequested(id: number, slice: Slice | undefined, origin: Origin, isNew: boolean): Procedure | undefined {
    this.hasSession = true;
    let session = this.sessions[id];
    if (session?.kind !== 'pdu_session_establishment' || (session.outcome !== 'open' && session.last !== origin)) {
      if (!isNew) return undefined;
      session = this.beginSession('pdu_session_establishment', id, origin);
      session.note({ headless: true });
    }
    if (!session.slice) session.note({ slice });
    session.awaitResources(origin);
    return session;
  }

  /** The connection ends at `time`, by a release or with its association. */
  close(time: number): void {
    this.settle(this.ledger.procedures);
    for (let open = this.firstOpen(); open; open = this.firstOpen()) open.giveUp(time);
  }

  /** Concludes in `draft` what would be concluded if nothing more came. The context itself stays as it is. */
  settleIn(draft: ProcedureBook): void {
    const copyOf = (procedure: Procedure | undefined): Procedure | undefined =>
      procedure?.outcome === 'open' ? draft.at(procedure.row) : undefined;
    const copy = Object.assign(new UeContext(this.ledger, this.subscriber, this.site), this);
    copy.mobility = copyOf(this.mobility);
    copy.sessions = this.sessions.map(copyOf);
    copy.settle(draft);
  }

  /** Whether the AMF's release of the connection is all that is visible of a refusal. */
  get awaitsPlainAnswer(): boolean {
    return this.mobility?.outcome === 'open' && !this.answerCiphered;
  }

  firstOpen(): Procedure | undefined {
    if (this.mobility?.outcome === 'open') return this.mobility;
    if (this.handover?.outcome === 'open') return this.handover;
    return this.sessions.find((session) => session?.outcome === 'open');
  }

  private settle(book: ProcedureBook): void {
    const { mobility, unreadRequest } = this;
    for (const session of this.sessions) if (session) this.takeRefusal(session);
    if (mobility?.outcome === 'open' && this.answerCiphered) mobility.conclude('hidden');
    // A UE that gives up after refusing a challenge leaves no reject behind.
    if (mobility?.outcome === 'open' && mobility.challenge && !isCause(mobility.challenge, '5GMM', SYNCH_FAILURE))
      mobility.reject(mobility.last, 'ue', 'Authentication failure', mobility.challenge);
    if (unreadRequest && !this.hasSession)
      this.begin('pdu_session_establishment', unreadRequest, book).conclude('hidden');
    this.unreadRequest = undefined;
  }

  private identify({ identity, imeisv, challenge }: NasMessage, { time }: Origin, fromAmf: boolean): void {
    const { subscribers } = this.ledger;
    if (challenge !== undefined) subscribers.presentChallenge(challenge, this.subscriber);
    if (imeisv) subscribers.alsoKnownAs(this.subscriber, imeisv, time);
    if (identity?.subscriber) {
      const named = subscribers.named(identity.subscriber, time);
      subscribers.merge(named, this.subscriber);
      this.subscriber = named;
    }
    if (identity?.tmsi === undefined) return;
    if (fromAmf) subscribers.assignTmsi(identity.tmsi, this.subscriber, time);
    else subscribers.presentTmsi(identity.tmsi, this.subscriber, time);
  }

  private mobilityMessage(message: NasMessage, origin: Origin, fromAmf: boolean): void {
    const cause = nasCause(message);
    const current = this.mobility?.outcome === 'open' ? this.mobility : undefined;
    switch (message.type) {
      case MM.registrationRequest: {
        const { slices: requested, identity } = message;
        const details = {
          stage: 'identification',
          requested,
          home: identity?.homePlmn,
          suciKey: identity?.suciKey,
        } as const;
        this.beginMobility('registration', origin).note(details);
        return;
      }
      case MM.serviceRequest:
        this.beginMobility('service_request', origin);
        return;
      case MM.deregistrationRequest: {
        const deregistration = this.beginMobility('deregistration', origin);
        for (const session of this.sessions) if (session && !this.takeRefusal(session)) session.giveUp(origin.time);
        if (message.switchOff) deregistration.complete(origin);
        deregistration.note({ headless: message.switchOff });
        return;
      }
      case MM.registrationAccept:
        if (++this.accepts < ACCEPTS_IN_VAIN) this.accepted(origin);
        else if (this.mobility?.outcome === 'completed') this.mobility.reopen('ue');
        return;
      case MM.registrationComplete:
        if (this.accepts >= ACCEPTS_IN_VAIN) current?.complete(origin);
        this.accepts = 0;
        return;
      case MM.serviceAccept:
        this.accepted(origin);
        return;
      case MM.deregistrationAccept:
        current?.complete(origin);
        return;
      case MM.registrationReject:
      case MM.serviceReject:
      case MM.authenticationReject:
      case MM.securityModeReject: {
        // A second reject with no request between is the same failure, as after the UE's own Security mode reject.
        if (this.mobility?.outcome === 'rejected' && this.isSameFailure(this.mobility, origin)) return;
        const kind = message.type === MM.serviceReject ? 'service_request' : 'registration';
        const procedure = current ?? this.beginMobility(kind, origin);
        procedure.reject(origin, fromAmf ? 'amf' : 'ue', message.name, cause ?? procedure.challenge);
        return;
      }
      case MM.networkDeregistrationRequest:
        this.ledger.happenings.add({
          kind: 'released-by-network',
          origin,
          nf: 'amf',
          subscriber: this.subscriber,
          cause,
        });
        return;
      case MM.status:
        if (fromAmf && cause) this.refuse(origin, cause, current);
        return;
      default:
        if (current) this.advance(current, message, origin, fromAmf, cause);
    }
  }

  private isSameFailure({ turn, last }: Procedure, { time }: Origin): boolean {
    return turn === 'ue' || time - last.time < 1;
  }

  private advance(current: Procedure, message: NasMessage, origin: Origin, fromAmf: boolean, cause?: Cause): void {
    if (message.type === MM.authenticationRequest) current.reach('authentication');
    else if (message.type === MM.securityModeComplete) current.reach('subscription');
    else if (message.type === MM.securityModeCommand)
      current.note({ stage: 'security', integrity: message.integrity, ciphering: message.ciphering });
    else if (message.type === MM.authenticationFailure) current.note({ challenge: cause });
    else if (message.type === MM.authenticationResponse) {
      if (current.challenge) {
        const { subscriber } = this;
        this.ledger.happenings.add({
          kind: 'resynchronised',
          origin: current.last,
          nf: 'ue',
          subscriber,
          cause: current.challenge,
        });
        current.note({ challenge: undefined });
      }
    } else if (message.type !== MM.identityRequest && message.type !== MM.identityResponse) return;
    // A repeated request does not restart the wait for its answer.
    if (!fromAmf || current.turn !== 'ue') current.step(origin, fromAmf ? 'ue' : 'amf');
  }

  private beginMobility(kind: ProcedureKind, origin: Origin): Procedure {
    if (this.mobility?.outcome === 'open') {
      this.settle(this.ledger.procedures);
      this.mobility.giveUp(origin.time);
    }
    this.answerCiphered = false;
    this.accepts = 0;
    this.mobility = this.begin(kind, origin);
    return this.mobility;
  }

  private sessionMessage(message: NasMessage, outer: NasMessage | undefined, origin: Origin, fromAmf: boolean): void {
    const id = message.sessionId ?? 0;
    const requested = SESSION_REQUESTS[message.type];
    if (requested && !fromAmf) {
      this.beginSession(requested, id, origin).note({ dnn: outer?.dnn, slice: outer?.slices?.[0] });
      return;
    }
    const open = this.sessions[id]?.outcome === 'open' ? this.sessions[id] : undefined;
    const cause = nasCause(message);
    const { subscriber } = this;
    if (requested) {
      const returned = codedCause('5GMM', outer?.cause);
      (open ?? this.beginSession(requested, id, origin)).reject(origin, 'amf', 'Request returned by the AMF', returned);
    } else if (message.type === SM.establishmentReject) {
      (open ?? this.beginSession('pdu_session_establishment', id, origin)).reject(origin, 'smf', message.name, cause);
    } else if (message.type === SM.modificationReject || message.type === SM.releaseReject) {
      open?.reject(origin, 'smf', message.name, cause);
    } else if (message.type === SM.establishmentAccept) {
      this.hasSession = true;
      if (open && !open.dnn) open.note({ dnn: message.dnn });
      open?.complete(origin);
      if (cause) this.ledger.happenings.add({ kind: 'limited-session', origin, nf: 'smf', subscriber, cause });
    } else if (message.type === SM.releaseCommand && open?.kind !== 'pdu_session_release') {
      this.ledger.happenings.add({ kind: 'released-by-network', origin, nf: 'smf', subscriber, cause });
    } else if (message.type === SM.releaseCommand || message.type === SM.modificationCommand) {
      if (open?.kind !== 'pdu_session_establishment') open?.complete(origin);
    }
  }

  private beginSession(kind: ProcedureKind, id: number, origin: Origin): Procedure {
    const earlier = this.sessions[id];
    if (earlier && !this.takeRefusal(earlier)) earlier.giveUp(origin.time);
    const session = this.begin(kind, origin);
    this.sessions[id] = session;
    return session;
  }

  private refuse(origin: Origin, cause: Cause, mobility: Procedure | undefined): void {
    const waiting = this.sessions.filter((session) => session?.outcome === 'open' && session.turn === 'amf');
    if (waiting.length > 1) this.refusals = [...this.refusals, { origin, cause }];
    else (waiting[0] ?? mobility ?? this.unseenRequest(origin, cause))?.reject(origin, 'amf', '5GMM status', cause);
  }

  /** The capture lacks the request, but the cause tells what it was for. */
  private unseenRequest(origin: Origin, cause: Cause): Procedure | undefined {
    if (!SESSION_NOT_ROUTED.some((code) => isCause(cause, '5GMM', code))) return undefined;
    const session = this.begin('pdu_session_establishment', origin);
    session.note({ headless: true });
    return session;
  }

  private takeRefusal(session: Procedure): boolean {
    if (session.outcome !== 'open' || session.turn !== 'amf') return false;
    const refusal = this.refusals.find(({ origin }) => origin.time >= session.start.time);
    if (!refusal) return false;
    this.refusals = this.refusals.filter((other) => other !== refusal);
    session.reject(refusal.origin, 'amf', '5GMM status', refusal.cause);
    return true;
  }
}
