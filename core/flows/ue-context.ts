// One UE's signalling connection on N2, followed through the NAS procedures of TS 24.501, clauses 5 and 6.
import type { Origin } from '../capture/packet';
import { MM, SM } from '../protocols/nas/names';
import type { NasMessage } from '../protocols/nas/nas';
import type { Ledger } from './ledger';
import { type Cause, Procedure, type ProcedureKind } from './procedure';
import { Subscriber } from './subscribers';

const SYNCH_FAILURE = 21;
/** A ciphered uplink message this long is no Registration complete or Deregistration request. */
const SHORTEST_SESSION_REQUEST = 30;

const SESSION_REQUESTS: Readonly<Record<number, ProcedureKind>> = {
  [SM.establishmentRequest]: 'pdu_session_establishment',
  [SM.modificationRequest]: 'pdu_session_modification',
  [SM.releaseRequest]: 'pdu_session_release',
};

export class UeContext {
  subscriber = new Subscriber(undefined);
  /** The registration, service request or deregistration under way. */
  mobility: Procedure | undefined;
  handover: Procedure | undefined;
  /** By PDU session id. */
  readonly sessions = new Map<number, Procedure>();
  location: { plmn: string; tac: number } | undefined;
  private registered = false;
  private hasSession = false;
  /** The last message of `mobility` from the AMF was ciphered, so it may have been the answer. */
  private answerCiphered = false;
  private unreadRequest: Origin | undefined;
  /** A 5GMM status names no session. With several open, it waits to see which one gets no other answer. */
  private readonly refusals: { origin: Origin; cause: Cause }[] = [];

  constructor(private readonly ledger: Ledger) {}

  /** `messages` is one NAS-PDU or several, each outer message followed by those inside it. */
  nas(messages: readonly NasMessage[], origin: Origin, fromAmf: boolean): void {
    let outer: NasMessage | undefined;
    for (const message of messages) {
      if (message.depth === 0) outer = message;
      this.identify(message, fromAmf);
      if (message.type >= SM.establishmentRequest) this.sessionMessage(message, outer, origin, fromAmf);
      else if (message.depth === 0) this.mobilityMessage(message, origin, fromAmf);
      else if (message.slices && this.mobility) this.mobility.slice = message.slices.join(', ');
    }
  }

  ciphered(length: number, origin: Origin, fromAmf: boolean): void {
    const { mobility } = this;
    if (mobility?.outcome === 'open') {
      if (mobility.stage === 'security' && !fromAmf) mobility.stage = 'subscription';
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

  resourcesRequested(id: number, slice: string | undefined, origin: Origin, isNew: boolean): void {
    this.hasSession = true;
    let session = this.sessions.get(id);
    if (session?.kind !== 'pdu_session_establishment' || (session.outcome !== 'open' && session.last !== origin)) {
      if (!isNew) return;
      session = this.beginSession('pdu_session_establishment', id, origin);
      session.headless = true;
    }
    session.outcome = 'open';
    session.slice ??= slice;
    session.marks = { n2Setup: origin.time };
    session.step(origin, 'gnb');
  }

  /** The connection ends at `time`, by a release or with its association. */
  close(time: number): void {
    this.settle();
    for (const procedure of this.open()) procedure.giveUp(time);
  }

  /** The capture ends. */
  expire(horizon: (file: string) => number): void {
    this.settle();
    for (const procedure of this.open()) procedure.expire(horizon(procedure.last.file));
  }

  /** Whether the AMF's release of the connection is all that is visible of a refusal. */
  get awaitsPlainAnswer(): boolean {
    return this.mobility?.outcome === 'open' && !this.answerCiphered;
  }

  open(): Procedure[] {
    return [this.mobility, this.handover, ...this.sessions.values()].filter(
      (procedure): procedure is Procedure => procedure?.outcome === 'open',
    );
  }

  private settle(): void {
    const { mobility, unreadRequest } = this;
    for (const session of this.sessions.values()) this.takeRefusal(session);
    if (mobility?.outcome === 'open' && this.answerCiphered) mobility.outcome = 'hidden';
    // A UE that gives up after refusing a challenge leaves no reject behind.
    if (
      mobility?.outcome === 'open' &&
      mobility.challengeCause &&
      mobility.challengeCause !== `5GMM ${SYNCH_FAILURE}`
    ) {
      mobility.reject(mobility.last, 'ue', 'Authentication failure', mobility.challengeCause);
    }
    if (unreadRequest && !this.hasSession) {
      const request = new Procedure('pdu_session_establishment', 'n2', this.subscriber, unreadRequest, 'amf');
      this.ledger.begin(request).outcome = 'hidden';
    }
    this.unreadRequest = undefined;
  }

  private identify({ identity, rand }: NasMessage, fromAmf: boolean): void {
    const { subscribers } = this.ledger;
    if (rand) subscribers.present(`rand ${rand}`, this.subscriber);
    if (identity?.subscriber) {
      const named = subscribers.named(identity.subscriber);
      named.merge(this.subscriber);
      this.subscriber = named;
    }
    if (identity?.tmsi === undefined) return;
    if (fromAmf) subscribers.assign(`tmsi ${identity.tmsi}`, this.subscriber);
    else subscribers.present(`tmsi ${identity.tmsi}`, this.subscriber);
  }

  private mobilityMessage(message: NasMessage, origin: Origin, fromAmf: boolean): void {
    const cause: Cause | undefined = message.cause === undefined ? undefined : `5GMM ${message.cause}`;
    const current = this.mobility?.outcome === 'open' ? this.mobility : undefined;
    switch (message.type) {
      case MM.registrationRequest: {
        const registration = this.beginMobility('registration', origin);
        registration.stage = 'identification';
        registration.slice = message.slices?.join(', ');
        const home = message.identity?.homePlmn;
        const { location } = this;
        const suci = /^suci-0-\d+-\d+-0-(\w)-(\d+)/.exec(message.identity?.subscriber ?? '');
        registration.values = {
          ...(location && { plmn: location.plmn, tac: `${location.tac}` }),
          ...(home && { home }),
          ...(suci && { suci_key: `scheme ${suci[1]}, key ${suci[2]}` }),
        };
        return;
      }
      case MM.serviceRequest:
        this.beginMobility('service_request', origin);
        return;
      case MM.deregistrationRequest: {
        const deregistration = this.beginMobility('deregistration', origin);
        for (const session of this.sessions.values()) if (!this.takeRefusal(session)) session.giveUp(origin.time);
        if (message.switchOff) deregistration.complete(origin);
        deregistration.headless = message.switchOff;
        return;
      }
      case MM.registrationAccept:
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
        // The reject that follows the UE's own Security mode reject is the same failure.
        if (this.mobility?.outcome === 'rejected' && this.mobility.turn === 'ue') return;
        const kind = message.type === MM.serviceReject ? 'service_request' : 'registration';
        const procedure = current ?? this.beginMobility(kind, origin);
        procedure.reject(origin, fromAmf ? 'amf' : 'ue', message.name, cause ?? procedure.challengeCause);
        return;
      }
      case MM.networkDeregistrationRequest:
        this.ledger.happenings.push({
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

  private advance(current: Procedure, message: NasMessage, origin: Origin, fromAmf: boolean, cause?: Cause): void {
    if (message.type === MM.authenticationRequest) current.stage = 'authentication';
    else if (message.type === MM.securityModeComplete) current.stage = 'subscription';
    else if (message.type === MM.securityModeCommand) {
      current.stage = 'security';
      current.values = {
        ...current.values,
        integrity: `NIA${message.integrity}`,
        ciphering: `NEA${message.ciphering}`,
      };
    } else if (message.type === MM.authenticationFailure) current.challengeCause = cause;
    else if (message.type === MM.authenticationResponse) {
      if (current.challengeCause) {
        const { subscriber } = this;
        this.ledger.happenings.push({
          kind: 'resynchronised',
          origin: current.last,
          nf: 'ue',
          subscriber,
          cause: current.challengeCause,
        });
      }
      current.challengeCause = undefined;
    } else if (message.type !== MM.identityRequest && message.type !== MM.identityResponse) return;
    // A repeated request does not restart the wait for its answer.
    if (!fromAmf || current.turn !== 'ue') current.step(origin, fromAmf ? 'ue' : 'amf');
  }

  private beginMobility(kind: ProcedureKind, origin: Origin): Procedure {
    if (this.mobility?.outcome === 'open') {
      this.settle();
      this.mobility.giveUp(origin.time);
    }
    this.answerCiphered = false;
    this.mobility = this.ledger.begin(new Procedure(kind, 'n2', this.subscriber, origin, 'amf'));
    return this.mobility;
  }

  private sessionMessage(message: NasMessage, outer: NasMessage | undefined, origin: Origin, fromAmf: boolean): void {
    const id = message.sessionId ?? 0;
    const requested = SESSION_REQUESTS[message.type];
    if (requested && !fromAmf) {
      const session = this.beginSession(requested, id, origin);
      session.dnn = outer?.dnn;
      session.slice = outer?.slices?.[0];
      return;
    }
    const open = this.sessions.get(id)?.outcome === 'open' ? this.sessions.get(id) : undefined;
    const cause: Cause | undefined = message.cause === undefined ? undefined : `5GSM ${message.cause}`;
    const { subscriber } = this;
    if (requested) {
      const returned: Cause | undefined = outer?.cause === undefined ? undefined : `5GMM ${outer.cause}`;
      (open ?? this.beginSession(requested, id, origin)).reject(origin, 'amf', 'Request returned by the AMF', returned);
    } else if (message.type === SM.establishmentReject) {
      (open ?? this.beginSession('pdu_session_establishment', id, origin)).reject(origin, 'smf', message.name, cause);
    } else if (message.type === SM.modificationReject || message.type === SM.releaseReject) {
      open?.reject(origin, 'smf', message.name, cause);
    } else if (message.type === SM.establishmentAccept) {
      this.hasSession = true;
      if (open) open.dnn ??= message.dnn;
      open?.complete(origin);
      if (message.address) this.ledger.subscribers.present(`address ${message.address}`, subscriber);
      if (cause) this.ledger.happenings.push({ kind: 'limited-session', origin, nf: 'smf', subscriber, cause });
    } else if (message.type === SM.releaseCommand && open?.kind !== 'pdu_session_release') {
      this.ledger.happenings.push({ kind: 'released-by-network', origin, nf: 'smf', subscriber, cause });
    } else if (message.type === SM.releaseCommand || message.type === SM.modificationCommand) {
      if (open?.kind !== 'pdu_session_establishment') open?.complete(origin);
    }
  }

  private beginSession(kind: ProcedureKind, id: number, origin: Origin): Procedure {
    const earlier = this.sessions.get(id);
    if (earlier && !this.takeRefusal(earlier)) earlier.giveUp(origin.time);
    const session = this.ledger.begin(new Procedure(kind, 'n2', this.subscriber, origin, 'amf'));
    this.sessions.set(id, session);
    return session;
  }

  private refuse(origin: Origin, cause: Cause, mobility: Procedure | undefined): void {
    const waiting = [...this.sessions.values()].filter(({ outcome, turn }) => outcome === 'open' && turn === 'amf');
    if (waiting.length > 1) this.refusals.push({ origin, cause });
    else (waiting[0] ?? mobility)?.reject(origin, 'amf', '5GMM status', cause);
  }

  private takeRefusal(session: Procedure): boolean {
    if (session.outcome !== 'open' || session.turn !== 'amf') return false;
    const index = this.refusals.findIndex(({ origin }) => origin.time >= session.start.time);
    const [refusal] = index === -1 ? [] : this.refusals.splice(index, 1);
    if (refusal) session.reject(refusal.origin, 'amf', '5GMM status', refusal.cause);
    return refusal !== undefined;
  }
}
