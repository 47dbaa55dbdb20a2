// TS 38.413, clause 9.4.
import { u8 } from '../../capture/bytes';
import { Malformed } from '../malformed';
import type { NasMessage } from '../nas/nas';
import { type NgapCause, readCause } from './cause';
import {
  readAmfUeId,
  readAnsweredSessions,
  readFailedSessions,
  readLocation,
  readName,
  readPlmnList,
  readRanUeId,
  readRequestedSessions,
  readSupportedAreas,
  readTmsi,
  type Served,
  type SessionItem,
} from './elements';
import { PerReader } from './per';
import { PDU_KINDS, type PduKind } from './procedures';

const IE = {
  amfName: 1,
  amfUeId: 10,
  cause: 15,
  tmsi: 26,
  nas: 38,
  failedToModify: 54,
  failedInContext: 55,
  failedToSetUp: 58,
  toModify: 64,
  toSetUpInContext: 71,
  setUpInContext: 72,
  toSetUp: 74,
  setUp: 75,
  plmnSupport: 80,
  ranNodeName: 82,
  ranUeId: 85,
  sourceAmfUeId: 100,
  sourceToTarget: 101,
  supportedAreas: 102,
  ueIds: 114,
  pagingIdentity: 115,
  location: 121,
  failedWithContext: 132,
} as const;

export class NgapPdu {
  amfUeId: number | undefined;
  ranUeId: number | undefined;
  sourceAmfUeId: number | undefined;
  tmsi: number | undefined;
  cause: NgapCause | undefined;
  location: { plmn: string; tac: number } | undefined;
  nodeName: string | undefined;
  served: readonly Served[] | undefined;
  sessions: SessionItem[] = [];
  /** Passes through the AMF unchanged, so it ties a handover's target to its source. */
  handoverContainer: string | undefined;
  /** Outer messages come before those that they contain. */
  nas: NasMessage[] = [];
  /** The length of the longest NAS message that could not be read because it is ciphered. */
  cipheredBytes = 0;
  /** Some part could not be decoded. What could is still here. */
  damaged = false;

  constructor(
    readonly procedureCode: number,
    readonly kind: PduKind,
  ) {}
}

export interface DecodedNgap {
  readonly pdu: NgapPdu;
  /** The NAS-PDUs, still to be read: that needs the UE's security context, which needs the ids above. */
  readonly nasPdus: readonly PerReader[];
}

/** Undefined if the bytes do not even start like NGAP. A message that is not `whole` gives the elements that it has. */
export function decodeNgap(bytes: Buffer, start: number, end: number, whole = true): DecodedNgap | undefined {
  const kind = end - start >= 4 && (u8(bytes, start) & 0x1f) === 0 ? PDU_KINDS[u8(bytes, start) >> 5] : undefined;
  if (!kind) return undefined;
  const pdu = new NgapPdu(u8(bytes, start + 1), kind);
  const nasPdus: PerReader[] = [];
  const outer = new PerReader(bytes, start + 3, end);
  tolerate(pdu, () => {
    if (!whole) outer.octets(u8(bytes, start + 3) < 0x80 ? 1 : 2);
    (whole ? outer.contents() : outer).eachIe((id, value) => tolerate(pdu, () => readIe(pdu, id, value, nasPdus)));
  });
  return { pdu, nasPdus };
}

function tolerate(pdu: NgapPdu, read: () => void): void {
  try {
    read();
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    pdu.damaged = true;
  }
}

function readIe(pdu: NgapPdu, id: number, value: PerReader, nasPdus: PerReader[]): void {
  switch (id) {
    case IE.amfUeId:
      pdu.amfUeId = readAmfUeId(value);
      break;
    case IE.ranUeId:
      pdu.ranUeId = readRanUeId(value);
      break;
    case IE.sourceAmfUeId:
      pdu.sourceAmfUeId = readAmfUeId(value);
      break;
    case IE.ueIds: {
      const isPair = value.bits(2) === 0;
      if (isPair) value.bits(2);
      pdu.amfUeId = readAmfUeId(value);
      if (isPair) pdu.ranUeId = readRanUeId(value);
      break;
    }
    case IE.nas:
      nasPdus.push(value.contents());
      break;
    case IE.cause:
      pdu.cause = readCause(value);
      break;
    case IE.tmsi:
      pdu.tmsi = readTmsi(value);
      break;
    case IE.pagingIdentity:
      if (!value.flag()) pdu.tmsi = readTmsi(value);
      break;
    case IE.location:
      pdu.location = readLocation(value);
      break;
    case IE.amfName:
    case IE.ranNodeName:
      pdu.nodeName = readName(value);
      break;
    case IE.supportedAreas:
      pdu.served = readSupportedAreas(value);
      break;
    case IE.plmnSupport:
      pdu.served = readPlmnList(value);
      break;
    case IE.toSetUp:
    case IE.toSetUpInContext:
    case IE.toModify:
      pdu.sessions.push(...readRequestedSessions(value, id !== IE.toModify, (nas) => nasPdus.push(nas)));
      break;
    case IE.setUp:
    case IE.setUpInContext:
      pdu.sessions.push(...readAnsweredSessions(value));
      break;
    case IE.failedToSetUp:
    case IE.failedInContext:
    case IE.failedWithContext:
    case IE.failedToModify:
      pdu.sessions.push(...readFailedSessions(value));
      break;
    case IE.sourceToTarget:
      pdu.handoverContainer = value.bytes.toString('latin1', value.at, value.end);
      break;
  }
}
