// Follows NGAP (TS 38.413, clause 8): the gNBs' own procedures, and which UE each message is about.
import { type Origin, originOf } from '../capture/packet';
import type { AssociationEnd, NgapMessage } from '../protocols/messages';
import type { NgapCause } from '../protocols/ngap/cause';
import type { Served } from '../protocols/ngap/elements';
import { NGAP, ngapName } from '../protocols/ngap/procedures';
import type { Horizon, Ledger } from './ledger';
import type { Peer } from './peers';
import { type Cause, Procedure } from './procedure';
import type { Subscriber } from './subscribers';
import { UeContext } from './ue-context';

/** What one end of N2 said that it serves. */
export interface Offer {
  readonly nf: 'gnb' | 'amf';
  readonly address: string;
  readonly served: readonly Served[];
  readonly origin: Origin;
  readonly setup: Procedure | undefined;
}

interface Association {
  readonly amf: Peer;
  readonly gnbAddress: string;
  readonly byRanId: Map<number, UeContext>;
  readonly byAmfId: Map<number, UeContext>;
  setup: Procedure | undefined;
  /** When the gNB last sent something that wants an answer. */
  askedAt: number;
}

const FAILED_HANDOVER = /relocoverall-expiry|ho-failure/;

export class N2Flow {
  messages = 0;
  readonly offers: Offer[] = [];
  private readonly associations = new Map<number, Association>();
  /** Handovers whose target has not been asked yet, by their transparent container. */
  private readonly leaving = new Map<string, UeContext[]>();

  constructor(private readonly ledger: Ledger) {}

  /** Gives the subscriber that it is about. */
  message(message: NgapMessage): Subscriber | undefined {
    this.messages++;
    const { pdu, fromAmf } = message;
    const origin = originOf(message);
    const association = this.associationOf(message);
    if (fromAmf) association.amf.answered(origin, association.askedAt);
    else association.askedAt = origin.time;

    if (pdu.procedureCode === NGAP.ngSetup) this.setUp(association, message, origin);
    const ue = this.ueOf(association, message);
    if (pdu.procedureCode === NGAP.errorIndication) this.errorIndication(ue, message, origin);
    if (!ue) return undefined;
    ue.location = pdu.location ?? ue.location;
    if (pdu.tmsi !== undefined) this.ledger.subscribers.present(`tmsi ${pdu.tmsi}`, ue.subscriber);
    if (pdu.procedureCode === NGAP.initialContextSetup && pdu.kind === 'initiating') ue.accepted(origin);
    if (pdu.nas.length > 0) ue.nas(pdu.nas, origin, fromAmf);
    if (pdu.cipheredBytes > 0) ue.ciphered(pdu.cipheredBytes, origin, fromAmf);
    if (pdu.sessions.length > 0) this.sessions(ue, message, origin);
    this.contextMessage(association, ue, message, origin);
    return ue.subscriber;
  }

  ended(end: AssociationEnd): void {
    const association = this.associations.get(end.association);
    if (!association) return;
    this.associations.delete(end.association);
    for (const ue of contextsOf(association)) ue.close(end.time);
    association.setup?.giveUp(end.time);
    const nf = end.byAmf ? 'amf' : 'gnb';
    this.ledger.happenings.push({ kind: 'association-ended', origin: originOf(end), nf, address: end.source.address });
  }

  finish(horizon: Horizon): void {
    for (const association of this.associations.values()) {
      for (const ue of contextsOf(association)) ue.expire(horizon);
      association.setup?.expire(horizon(association.setup.last.file));
    }
  }

  private associationOf({ association: id, source, destination, fromAmf }: NgapMessage): Association {
    let association = this.associations.get(id);
    if (!association) {
      const amf = this.ledger.peers.at('n2', fromAmf ? source : destination);
      amf.declared = 'amf';
      const gnbAddress = (fromAmf ? destination : source).address;
      this.ledger.peers.claim(gnbAddress, 'gnb');
      association = { amf, gnbAddress, byRanId: new Map(), byAmfId: new Map(), setup: undefined, askedAt: 0 };
      this.associations.set(id, association);
    }
    return association;
  }

  private ueOf({ byRanId, byAmfId }: Association, { pdu, time }: NgapMessage): UeContext | undefined {
    const { ranUeId, amfUeId } = pdu;
    if (ranUeId === undefined && amfUeId === undefined) return undefined;
    let ue = ranUeId === undefined ? undefined : byRanId.get(ranUeId);
    // These three begin a connection, so whoever held the id before has lost it.
    const begins =
      pdu.procedureCode === NGAP.initialUeMessage ||
      pdu.procedureCode === NGAP.handoverAllocation ||
      (pdu.procedureCode === NGAP.pathSwitch && pdu.kind === 'initiating');
    if (begins) {
      ue?.close(time);
      ue = pdu.kind === 'initiating' || amfUeId === undefined ? undefined : byAmfId.get(amfUeId);
    } else if (amfUeId !== undefined) ue ??= byAmfId.get(amfUeId);
    ue ??= new UeContext(this.ledger);
    if (ranUeId !== undefined) byRanId.set(ranUeId, ue);
    if (amfUeId !== undefined) byAmfId.set(amfUeId, ue);
    return ue;
  }

  private setUp(association: Association, { pdu, source }: NgapMessage, origin: Origin): void {
    if (pdu.kind === 'initiating' || !association.setup) {
      association.setup?.giveUp(origin.time);
      association.setup = this.ledger.begin(new Procedure('ng_setup', 'n2', undefined, origin, 'amf'));
      association.setup.values = { gnb: association.gnbAddress };
    }
    const { setup } = association;
    if (pdu.served) {
      const nf = pdu.kind === 'initiating' ? 'gnb' : 'amf';
      this.offers.push({ nf, address: source.address, served: pdu.served, origin, setup });
    }
    if (pdu.kind === 'successful') setup.complete(origin);
    else if (pdu.kind === 'unsuccessful') setup.reject(origin, 'amf', 'NGSetupFailure', causeOf(pdu.cause));
  }

  private errorIndication(ue: UeContext | undefined, { pdu, fromAmf, source }: NgapMessage, origin: Origin): void {
    const [nf, cause] = [fromAmf ? 'amf' : 'gnb', causeOf(pdu.cause)];
    const { address } = source;
    this.ledger.happenings.push({ kind: 'error-indication', origin, nf, address, subscriber: ue?.subscriber, cause });
    if (ue?.handover?.outcome === 'open') ue.handover.reject(origin, nf, 'ErrorIndication', cause);
  }

  private sessions(ue: UeContext, { pdu }: NgapMessage, origin: Origin): void {
    if (pdu.procedureCode === NGAP.sessionModify) return;
    const isSetup = pdu.procedureCode === NGAP.sessionSetup;
    // After a service request, set-up only reconnects sessions that already exist.
    const isNew = isSetup && (pdu.nas.length > 0 || pdu.cipheredBytes > 0) && ue.mobility?.outcome !== 'open';
    if (isSetup) ue.accepted(origin);
    for (const { id, slice, tunnel, failure } of pdu.sessions) {
      if (tunnel) this.ledger.subscribers.present(`tunnel ${tunnel}`, ue.subscriber);
      const session = ue.sessions.get(id);
      if (pdu.kind === 'initiating') ue.resourcesRequested(id, slice, origin, isNew);
      else if (session?.outcome !== 'open') continue;
      else if (failure) session.reject(origin, 'gnb', 'Resource set-up failure', causeOf(failure));
      else if (session.turn === 'gnb') session.complete(origin);
    }
  }

  private contextMessage(association: Association, ue: UeContext, { pdu }: NgapMessage, origin: Origin): void {
    const { procedureCode, kind } = pdu;
    const refuse = (procedure: Procedure | undefined, by: string): void =>
      procedure?.reject(origin, by, ngapName(procedureCode, kind), causeOf(pdu.cause));
    switch (procedureCode) {
      case NGAP.initialContextSetup:
        if (kind === 'unsuccessful') refuse(ue.mobility, 'gnb');
        return;
      case NGAP.handoverPreparation:
        if (kind === 'initiating') {
          ue.handover?.giveUp(origin.time);
          ue.handover = this.ledger.begin(new Procedure('handover', 'n2', ue.subscriber, origin, 'amf'));
          this.leave(ue, pdu.handoverContainer ?? '');
        } else if (kind === 'successful') ue.handover?.complete(origin);
        else if (!ue.handover?.failed) refuse(ue.handover, 'amf');
        return;
      case NGAP.handoverAllocation:
        if (kind === 'initiating') this.arrive(ue, pdu.handoverContainer ?? '');
        if (kind === 'unsuccessful') refuse(ue.handover, 'gnb');
        else if (ue.handover?.outcome === 'open') ue.handover.step(origin, kind === 'initiating' ? 'gnb' : 'amf');
        return;
      case NGAP.handoverCancel:
        ue.handover?.giveUp(origin.time);
        return;
      case NGAP.pathSwitch:
        if (kind === 'initiating') {
          ue.subscriber.merge(this.holderOf(association, pdu.sourceAmfUeId)?.subscriber);
          ue.handover = this.ledger.begin(new Procedure('path_switch', 'n2', ue.subscriber, origin, 'amf'));
        } else if (kind === 'successful') ue.handover?.complete(origin);
        else refuse(ue.handover, 'amf');
        return;
      case NGAP.rerouteNas:
      case NGAP.contextReleaseRequest:
        if (FAILED_HANDOVER.test(pdu.cause?.name ?? '')) refuse(ue.handover, 'gnb');
        ue.close(origin.time);
        return;
      case NGAP.contextRelease:
        if (kind === 'initiating') {
          if (ue.mobility?.kind === 'deregistration') ue.mobility.complete(origin);
          else if (ue.awaitsPlainAnswer && ue.mobility?.turn === 'amf' && !ue.mobility.challengeCause)
            refuse(ue.mobility, 'amf');
        }
        ue.close(origin.time);
        if (kind === 'initiating') return;
        if (pdu.ranUeId !== undefined) association.byRanId.delete(pdu.ranUeId);
        if (pdu.amfUeId !== undefined) association.byAmfId.delete(pdu.amfUeId);
    }
  }

  private leave(source: UeContext, container: string): void {
    const others = (this.leaving.get(container) ?? []).filter(({ handover }) => handover?.outcome === 'open');
    this.leaving.set(container, [...others.filter((other) => other !== source), source]);
  }

  /** Simulators send the same container for every UE. While two of them are leaving, it identifies neither. */
  private arrive(target: UeContext, container: string): void {
    const [source, ...others] = (this.leaving.get(container) ?? []).filter(
      ({ handover }) => handover?.outcome === 'open',
    );
    if (!source || others.length > 0) return;
    this.leaving.delete(container);
    target.subscriber.merge(source.subscriber);
    target.handover = source.handover;
  }

  private holderOf(here: Association, amfUeId: number | undefined): UeContext | undefined {
    for (const other of this.associations.values()) {
      const ue = other.amf === here.amf && amfUeId !== undefined ? other.byAmfId.get(amfUeId) : undefined;
      if (ue) return ue;
    }
    return undefined;
  }
}

function contextsOf({ byRanId, byAmfId }: Association): Set<UeContext> {
  return new Set([...byRanId.values(), ...byAmfId.values()]);
}

function causeOf(cause: NgapCause | undefined): Cause | undefined {
  return cause && `NGAP ${cause.group}/${cause.name}`;
}
