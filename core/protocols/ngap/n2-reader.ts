import { type Origin, originOf } from '../../capture/packet';
import type { Sctp, SctpFlow } from '../../capture/sctp';
import type { Keyring } from '../../keys/keyring';
import type { Losses } from '../losses';
import type { Encoded, MessageListener } from '../messages';
import type { Ciphering } from '../nas/nas';
import type { Miss, N2Audit } from './n2-audit';
import { NasSecurity } from './nas-security';
import { decodeNgap, type NgapPdu, readNas } from './ngap';
import { NGAP, sentByAmf } from './procedures';

/** TS 38.412, clause 7. Some stacks forget to put the payload protocol identifier in network order. */
const NGAP_PROTOCOLS: readonly number[] = [60, 0x3c000000];
export const NGAP_PORT = 38412;
/** S1AP, X2AP, XnAP, E1AP and F1AP have the same outer encoding. */
const SIBLING_PORTS: readonly number[] = [36412, 36422, 38422, 38462, 38472];

interface Association {
  amf: SctpFlow['source'] | undefined;
  /** By RAN UE NGAP ID. */
  readonly ciphering: Map<number, Ciphering>;
}

/** Recognises NGAP among SCTP messages, and reads the NAS inside it under each UE's own security context. */
export class N2Reader {
  private readonly associations = new Map<number, Association>();
  /** By association, including those that have ended. */
  private readonly amfs = new Map<number, SctpFlow['source']>();
  /** Messages that the snap length cut before what matters in them. */
  private readonly unread: Miss[] = [];
  /** Absent while there is no key for anybody. */
  private security: NasSecurity | undefined;

  constructor(
    private readonly listener: MessageListener,
    private readonly losses: Losses,
    private readonly keys: Keyring,
  ) {}

  /** False if the message is not NGAP. */
  message(
    flow: SctpFlow,
    protocol: number,
    bytes: Buffer,
    start: number,
    end: number,
    whole: boolean,
    origin: Origin,
  ): boolean {
    const { source, destination } = flow;
    let association = this.associations.get(flow.association.id);
    const declared = NGAP_PROTOCOLS.includes(protocol) || source.port === NGAP_PORT || destination.port === NGAP_PORT;
    const certain = declared || association !== undefined;
    if (!certain && (protocol !== 0 || SIBLING_PORTS.includes(source.port) || SIBLING_PORTS.includes(destination.port)))
      return false;
    const pdu = decodeNgap(bytes, start, end, whole);
    if (!pdu || (!certain && !isUnmistakable(pdu))) {
      if (certain) this.lose(flow, whole, origin);
      return certain;
    }
    if (!association) {
      association = { amf: undefined, ciphering: new Map() };
      this.associations.set(flow.association.id, association);
    }

    if (!this.security && this.keys.hasNasKeys) this.security = new NasSecurity(this.keys, this.losses.secrecy);
    const clear = this.readNas(pdu, association, flow, this.security && { bytes, start, end }, origin);
    if (pdu.cipheredBytes > 0) this.losses.ciphered(this.security?.cover ?? 'unfollowed', origin);
    let fromAmf = sentByAmf(pdu.procedureCode, pdu.kind);
    if (fromAmf !== undefined && !association.amf) {
      association.amf = fromAmf ? source : destination;
      this.amfs.set(flow.association.id, association.amf);
    }
    if (pdu.damaged) this.lose(flow, whole || pdu.nas.length > 0 || pdu.cipheredBytes > 0, origin);
    const { amf } = association;
    fromAmf ??= amf ? isFrom(amf, flow) : source.port === NGAP_PORT;
    const { file, frame, time } = origin;
    this.listener.ngap({
      file,
      frame,
      time,
      association: flow.association.id,
      source,
      destination,
      fromAmf,
      pdu,
      bytes: clear ? clear.bytes : bytes,
      start: clear ? clear.start : start,
      end: clear ? clear.end : end,
      whole,
    });
    return true;
  }

  ended(flow: SctpFlow, { file, frame, time }: Origin): void {
    const { association, source } = flow;
    const amf = this.associations.get(association.id)?.amf;
    if (!amf) return;
    this.associations.delete(association.id);
    this.security?.ended(association.id);
    const byAmf = isFrom(amf, flow);
    this.listener.associationEnded({ file, frame, time, association: association.id, source, byAmf });
  }

  /** `now` is how far the capture has run. */
  audit(sctp: Sctp, now: number): N2Audit {
    const audit: N2Audit = { seen: 0, until: 0, missed: [], unread: [...this.unread], oneWay: [], translated: [] };
    const isN2 = ({ association, source, destination }: SctpFlow): boolean =>
      this.amfs.has(association.id) || source.port === NGAP_PORT || destination.port === NGAP_PORT;
    sctp.audit(
      {
        seen: (flow, chunks, until) => {
          if (!isN2(flow)) return;
          audit.seen += chunks;
          audit.until = Math.max(audit.until, until);
        },
        missed: (flow, origin) => isN2(flow) && audit.missed.push(this.missOf(flow, origin)),
        oneWay: (flow, origin) => {
          const { gnb, fromAmf } = this.missOf(flow, origin);
          if (isN2(flow)) audit.oneWay.push({ gnb, fromAmf: !fromAmf, origin });
        },
        translated: (flow, origin) => isN2(flow) && audit.translated.push(origin),
      },
      now,
    );
    return audit;
  }

  private missOf(flow: SctpFlow, origin: Origin): Miss {
    const amf = this.amfs.get(flow.association.id);
    const fromAmf = amf ? isFrom(amf, flow) : flow.source.port === NGAP_PORT;
    return { gnb: (fromAmf ? flow.destination : flow.source).address, fromAmf, origin: originOf(origin) };
  }

  private lose(flow: SctpFlow, isNasRead: boolean, origin: Origin): void {
    this.losses.malformed('NGAP', origin);
    if (!isNasRead) this.unread.push(this.missOf(flow, origin));
  }

  /** Gives the `message` with its NAS in clear, if any was deciphered. */
  private readNas(
    pdu: NgapPdu,
    { ciphering }: Association,
    flow: SctpFlow,
    message: Encoded | undefined,
    origin: Origin,
  ): Encoded | undefined {
    const ue = pdu.ranUeId ?? -1;
    const released = pdu.procedureCode === NGAP.contextRelease && pdu.kind === 'successful';
    if (released || pdu.procedureCode === NGAP.initialUeMessage) ciphering.delete(ue);
    if (pdu.nasPdus.length === 0 && !message) return undefined;
    const state = ciphering.get(ue) ?? 'unknown';
    const clear = message && this.security?.read(pdu, message, flow.association.id, state, origin);
    if (!message) readNas(pdu, state);
    for (const nas of pdu.nas) {
      if (nas.ciphering === undefined) continue;
      ciphering.set(ue, nas.ciphering === 0 ? 'null' : 'ciphered');
      if (nas.ciphering !== 0 && !message) this.keys.missAnchor();
    }
    return clear;
  }
}

/** An address may be translated on the way, so it decides only where both ends have the same port. */
function isFrom(end: SctpFlow['source'], { source, destination }: SctpFlow): boolean {
  return source.port === end.port && (destination.port !== end.port || destination.address !== end.address);
}

/** With nothing but the bytes to go by: a clean message with an element that only NGAP numbers this way. */
function isUnmistakable(pdu: NgapPdu): boolean {
  if (pdu.damaged) return false;
  if (pdu.procedureCode === NGAP.ngSetup) return pdu.served !== undefined;
  return pdu.ranUeId !== undefined && (pdu.amfUeId !== undefined || pdu.location !== undefined);
}
