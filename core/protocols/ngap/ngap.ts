// TS 38.413, clause 9.4.
import { u8 } from '../../capture/bytes';
import { appended } from '../lists';
import { Malformed } from '../malformed';
import type { Encoded } from '../messages';
import { type Ciphering, decodeNas, type NasMessage } from '../nas/nas';
import { type NgapCause, readCause } from './cause';
import {
  type Location,
  readAmfUeId,
  readGnbId,
  readLocation,
  readName,
  readPlmnList,
  readRanUeId,
  readSupportedAreas,
  readTmsi,
  type Served,
} from './elements';
import { PerReader } from './per';
import { PDU_KINDS, type PduKind } from './procedures';
import {
  BEFORE_TUNNEL,
  readAnsweredSessions,
  readFailedSessions,
  readReleasedSessions,
  readRequestedSessions,
  type SessionItem,
} from './sessions';

const IE = {
  amfName: 1,
  amfUeId: 10,
  cause: 15,
  tmsi: 26,
  ranNodeId: 27,
  nas: 38,
  admitted: 53,
  failedToModify: 54,
  failedInContext: 55,
  failedToSetUp: 58,
  toModify: 64,
  toSetUpInContext: 71,
  setUpInContext: 72,
  toSetUp: 74,
  setUp: 75,
  toSwitch: 76,
  toRelease: 79,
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

const NONE: readonly never[] = [];
const READER = new PerReader();

export class NgapPdu {
  amfUeId: number | undefined;
  ranUeId: number | undefined;
  sourceAmfUeId: number | undefined;
  tmsi: number | undefined;
  cause: NgapCause | undefined;
  location: Location | undefined;
  gnbId: number | undefined;
  nodeName: string | undefined;
  served: readonly Served[] | undefined;
  /** Those that it asks to set up or modify, or answers for. */
  sessions: readonly SessionItem[] = NONE;
  /** Those that a handover brings to the gNB that sent it. */
  moved: readonly SessionItem[] = NONE;
  released: readonly SessionItem[] = NONE;
  /** Passes through the AMF unchanged, so it ties a handover's target to its source. */
  handoverContainer: string | undefined;
  nas: readonly NasMessage[] = NONE;
  /** The NAS-PDUs as they were sent. Reading them needs the UE's security context, which needs the ids above. */
  nasPdus: readonly Encoded[] = NONE;
  /** The length of the longest NAS message that could not be read because it is ciphered. */
  cipheredBytes = 0;
  /** Some of its NAS was deciphered. */
  deciphered = false;
  /** Whose it is, where only a key tells. */
  supi: string | undefined;
  /** Some part could not be decoded. What could is still here. */
  damaged = false;

  constructor(
    readonly procedureCode: number,
    readonly kind: PduKind,
  ) {}
}

/** Undefined if the bytes do not even start like NGAP. A message that is not `whole` gives the elements that it has. */
export function decodeNgap(bytes: Buffer, start: number, end: number, whole = true): NgapPdu | undefined {
  const kind = end - start >= 4 && (u8(bytes, start) & 0x1f) === 0 ? PDU_KINDS[u8(bytes, start) >> 5] : undefined;
  if (!kind) return undefined;
  const pdu = new NgapPdu(u8(bytes, start + 1), kind);
  const outer = READER.over(bytes, start + 3, end);
  try {
    if (!whole) outer.octets(u8(bytes, start + 3) < 0x80 ? 1 : 2);
    readIes(pdu, whole ? outer.contents() : outer);
  } catch (error) {
    markDamaged(pdu, error);
  }
  return pdu;
}

function readIes(pdu: NgapPdu, container: PerReader): void {
  for (let left = container.ieCount(); left > 0; left--) {
    const id = container.ieId();
    const value = container.contents();
    try {
      readIe(pdu, id, value);
    } catch (error) {
      markDamaged(pdu, error);
    }
  }
}

function markDamaged(pdu: NgapPdu, error: unknown): void {
  if (!(error instanceof Malformed)) throw error;
  pdu.damaged = true;
}

function addSessions(pdu: NgapPdu, items: readonly SessionItem[]): void {
  pdu.sessions = pdu.sessions.length === 0 ? items : [...pdu.sessions, ...items];
}

function readIe(pdu: NgapPdu, id: number, value: PerReader): void {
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
      pdu.nasPdus = appended(pdu.nasPdus, value.encoded());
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
      addSessions(pdu, readRequestedSessions(value, id !== IE.toModify, pdu));
      break;
    case IE.setUp:
    case IE.setUpInContext:
      addSessions(pdu, readAnsweredSessions(value, BEFORE_TUNNEL.setUp));
      break;
    case IE.toSwitch:
    case IE.admitted:
      pdu.moved = readAnsweredSessions(value, id === IE.admitted ? BEFORE_TUNNEL.admitted : BEFORE_TUNNEL.switched);
      break;
    case IE.toRelease:
      pdu.released = readReleasedSessions(value);
      break;
    case IE.ranNodeId:
      pdu.gnbId = readGnbId(value);
      break;
    case IE.failedToSetUp:
    case IE.failedInContext:
    case IE.failedWithContext:
    case IE.failedToModify:
      addSessions(pdu, readFailedSessions(value));
      break;
    case IE.sourceToTarget:
      pdu.handoverContainer = value.bytes.toString('latin1', value.at, value.end);
      break;
  }
}

/** Reads the NAS-PDUs into the message, under the UE's security context. */
export function readNas(pdu: NgapPdu, ciphering: Ciphering): void {
  for (const nas of pdu.nasPdus) readNasPdu(pdu, nas, ciphering);
}

export function readNasPdu(pdu: NgapPdu, { bytes, start, end }: Encoded, ciphering: Ciphering): void {
  try {
    if (!decodeNas(bytes, start, end, ciphering, pdu)) pdu.cipheredBytes = Math.max(pdu.cipheredBytes, end - start);
  } catch (error) {
    markDamaged(pdu, error);
  }
}
