// TS 24.501: headers in clause 9.1, 5GMM messages in clause 8.2, 5GSM messages in clause 8.3.
import { formatAddress } from '../../capture/address';
import { u8, u16, u32 } from '../../capture/bytes';
import { LIMITS } from '../../capture/limits';
import { challengeOf, readDnn, readNasSlice } from '../identities';
import { appended } from '../lists';
import { Malformed } from '../malformed';
import { memoOfBytes } from '../memo';
import { NO_SLICES, type Slice, withSlice } from '../slices';
import { type MobileIdentity, readImeisv, readMobileIdentity } from './identity';
import { MM, NAS_NAMES, SM } from './names';
import { type FixedLengths, fixedLengths, NasReader } from './reader';

const PROTOCOL = { mobility: 0x7e, session: 0x2e } as const;
const PROTECTED_HEADER = 7;
const PLAIN_HEADER = 3;
const CIPHERED_HEADER = { current: 2, fresh: 4 } as const;
const N1_SM_PAYLOAD = 1;
/** Clause 9.11.3.37: a receiver ignores any more. */
const MOST_SLICES = 16;
/** By the container's id: IPv4, and IPv6. */
const NAME_SERVER_SIZES: Readonly<Record<number, number>> = { 13: 4, 3: 16 };
const IEI = {
  options: 0x7b,
  sessionId: 0x12,
  allowedSlices: 0x15,
  rand: 0x21,
  slice: 0x22,
  dnn: 0x25,
  address: 0x29,
  requestedSlices: 0x2f,
  mmCause: 0x58,
  smCause: 0x59,
  nasContainer: 0x71,
  /** A 5G-GUTI from the network, and an IMEISV in a Security mode complete. */
  identity: 0x77,
} as const;

/** The value lengths of the optional elements that have no length byte. */
const FIXED_IN_MM: Readonly<Record<number, FixedLengths>> = {
  [MM.registrationRequest]: fixedLengths({ 82: 6 }),
  [MM.networkDeregistrationRequest]: fixedLengths({ 88: 1 }),
  [MM.authenticationRequest]: fixedLengths({ 33: 16 }),
  [MM.configurationUpdateCommand]: fixedLengths({ 70: 1, 71: 7 }),
  [MM.uplinkTransport]: fixedLengths({ 18: 1, 89: 1 }),
  [MM.downlinkTransport]: fixedLengths({ 18: 1, 88: 1 }),
};
const FIXED_IN_SM = fixedLengths({ 85: 2, 86: 1, 89: 1 });
const NONE_FIXED = fixedLengths({});

export class NasMessage {
  /** A 5GMM cause in a 5GMM message, a 5GSM cause in a 5GSM one. */
  cause: number | undefined;
  identity: MobileIdentity | undefined;
  imeisv: string | undefined;
  /** From `challengeOf`. */
  challenge: number | undefined;
  /** From a Security mode command. 0 is the null algorithm. */
  ciphering: number | undefined;
  integrity: number | undefined;
  sessionId: number | undefined;
  dnn: string | undefined;
  /** Requested by the UE, or allowed by the network. */
  slices: readonly Slice[] | undefined;
  /** The UE's IPv4 address. */
  address: number | undefined;
  nameServers: readonly string[] | undefined;
  switchOff = false;

  constructor(
    readonly type: number,
    /** 0 for the outer message. */
    readonly depth: number,
  ) {}

  get name(): string {
    return NAS_NAMES[this.type] ?? `NAS message 0x${this.type.toString(16)}`;
  }
}

export interface NasCarrier {
  /** Outer messages come before those that they contain. */
  nas: readonly NasMessage[];
}

/** What the UE's last Security mode command said, if the capture has it. */
export type Ciphering = 'null' | 'ciphered' | 'unknown';

/**
 * Appends the message, and those inside it, to `into`. Gives false for a ciphered one, which is never guessed at. Null
 * ciphering has the same header as the real thing: with no Security mode command in view, a payload counts as plain only
 * if it has a plain header and a known type, and then parses to its last byte.
 */
export function decodeNas(bytes: Buffer, start: number, end: number, ciphering: Ciphering, into: NasCarrier): boolean {
  if (end - start < PLAIN_HEADER) throw new Malformed('NAS message ends early');
  const headerType = u8(bytes, start) === PROTOCOL.mobility ? u8(bytes, start + 1) & 15 : 0;
  const plain = headerType === 0 ? start : start + PROTECTED_HEADER;
  const isCiphered = headerType === CIPHERED_HEADER.current || headerType === CIPHERED_HEADER.fresh;
  if (!isCiphered || ciphering === 'null') {
    readPlain(new NasReader(bytes, plain, end), 0, into);
    return true;
  }
  return ciphering === 'unknown' && readIfPlain(bytes, plain, end, 0, into);
}

function readIfPlain(bytes: Buffer, start: number, end: number, depth: number, into: NasCarrier): boolean {
  if (end - start < PLAIN_HEADER || u8(bytes, start) !== PROTOCOL.mobility || u8(bytes, start + 1) !== 0) return false;
  if (NAS_NAMES[u8(bytes, start + 2)] === undefined) return false;
  const before = into.nas;
  try {
    readPlain(new NasReader(bytes, start, end), depth, into);
    return true;
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    into.nas = before;
    return false;
  }
}

function readPlain(reader: NasReader, depth: number, into: NasCarrier): void {
  if (depth > LIMITS.messageNesting) throw new Malformed('NAS containers nest too deeply');
  const protocol = reader.byte();
  const second = reader.byte();
  if (protocol === PROTOCOL.session) reader.byte();
  else if (protocol !== PROTOCOL.mobility) throw new Malformed('not a 5GS NAS message');
  const message = new NasMessage(reader.byte(), depth);
  into.nas = appended(into.nas, message);
  if (protocol === PROTOCOL.mobility) {
    if (readMobilityFields(reader, message, into))
      readOptionals(reader, message, FIXED_IN_MM[message.type] ?? NONE_FIXED, into);
  } else {
    message.sessionId = second;
    readSessionFields(reader, message);
  }
}

/** Reads the mandatory part. True if the optional part has anything that triage needs. */
function readMobilityFields(reader: NasReader, message: NasMessage, into: NasCarrier): boolean {
  const { bytes } = reader;
  switch (message.type) {
    case MM.registrationRequest:
    case MM.deregistrationRequest:
    case MM.serviceRequest:
      message.switchOff = (reader.byte() & 8) !== 0 && message.type === MM.deregistrationRequest;
      reader.long();
      message.identity = readMobileIdentity(bytes, reader.start, reader.at);
      return true;
    case MM.identityResponse:
      reader.long();
      message.identity = readMobileIdentity(bytes, reader.start, reader.at);
      return false;
    case MM.registrationAccept:
      reader.short();
      return true;
    case MM.authenticationRequest:
      reader.byte();
      reader.short();
      return true;
    case MM.registrationReject:
    case MM.serviceReject:
    case MM.authenticationFailure:
    case MM.securityModeReject:
    case MM.status:
      message.cause = reader.byte();
      return false;
    case MM.securityModeCommand: {
      const algorithms = reader.byte();
      message.ciphering = algorithms >> 4;
      message.integrity = algorithms & 15;
      return false;
    }
    case MM.uplinkTransport:
    case MM.downlinkTransport: {
      const payloadType = reader.byte() & 15;
      reader.long();
      if (payloadType === N1_SM_PAYLOAD) readPayload(reader, message, into);
      return true;
    }
    case MM.networkDeregistrationRequest:
      reader.byte();
      return true;
    default:
      return message.type === MM.securityModeComplete || message.type === MM.configurationUpdateCommand;
  }
}

/** The AMF does not look inside a payload, so a bad one must not hide the DNN and slice that follow it. */
function readPayload({ bytes, start, at }: NasReader, outer: NasMessage, into: NasCarrier): void {
  try {
    readPlain(new NasReader(bytes, start, at), outer.depth + 1, into);
  } catch (error) {
    if (!(error instanceof Malformed) || into.nas.at(-1) === outer) throw error;
  }
}

function readOptionals(reader: NasReader, message: NasMessage, fixed: FixedLengths, into: NasCarrier): void {
  const { type } = message;
  const isTransport = type === MM.uplinkTransport || type === MM.downlinkTransport;
  while (reader.nextOptional(fixed)) {
    const { iei, bytes, start, at } = reader;
    if (iei === IEI.nasContainer) readIfPlain(bytes, start, at, message.depth + 1, into);
    else if (iei === IEI.identity && type === MM.securityModeComplete) message.imeisv = readImeisv(bytes, start, at);
    else if (iei === IEI.identity && type !== MM.registrationRequest)
      message.identity ??= readMobileIdentity(bytes, start, at);
    else if (iei === IEI.rand && type === MM.authenticationRequest) message.challenge = challengeOf(bytes, start);
    else if (iei === IEI.mmCause && fixed[iei]) message.cause = u8(bytes, start);
    else if (iei === IEI.sessionId && isTransport) message.sessionId = u8(bytes, start);
    else if (iei === IEI.dnn && isTransport) message.dnn = readDnn(bytes, start, at);
    else if (iei === IEI.slice && isTransport) message.slices = andSlice(NO_SLICES, reader);
    else if (iei === (type === MM.registrationRequest ? IEI.requestedSlices : IEI.allowedSlices)) {
      message.slices = readSliceList(new NasReader(bytes, start, at));
    }
  }
}

function readSliceList(reader: NasReader): readonly Slice[] {
  let slices = NO_SLICES;
  while (reader.at < reader.end) {
    reader.short();
    if (slices.length < MOST_SLICES) slices = andSlice(slices, reader);
  }
  return slices;
}

function andSlice(slices: readonly Slice[], { bytes, start, at }: NasReader): readonly Slice[] {
  const slice = readNasSlice(bytes, start, at);
  return slice ? withSlice(slices, slice) : slices;
}

function readSessionFields(reader: NasReader, message: NasMessage): void {
  switch (message.type) {
    case SM.establishmentReject:
    case SM.modificationReject:
    case SM.modificationCommandReject:
    case SM.releaseReject:
    case SM.releaseCommand:
    case SM.status:
      message.cause = reader.byte();
      return;
    case SM.establishmentAccept:
      reader.byte();
      reader.long();
      reader.short();
      break;
    case SM.modificationRequest:
    case SM.modificationCommand:
    case SM.releaseRequest:
    case SM.releaseComplete:
      break;
    default:
      return;
  }
  while (reader.nextOptional(FIXED_IN_SM)) {
    const { iei, bytes, start, at } = reader;
    if (iei === IEI.smCause) message.cause = u8(bytes, start);
    else if (iei === IEI.dnn) message.dnn = readDnn(bytes, start, at);
    else if (iei === IEI.slice) message.slices = andSlice(NO_SLICES, reader);
    else if (iei === IEI.options && message.type === SM.establishmentAccept)
      message.nameServers = nameServersIn(bytes, start, at);
    // Clause 9.11.4.10: bit 1 of the type means that there is an IPv4 address, and it comes last.
    else if (iei === IEI.address && u8(bytes, start) & 1 && (at - start === 5 || at - start === 13)) {
      message.address = u32(bytes, at - 4);
    }
  }
}

/** TS 24.008, clause 10.5.6.3: after one byte come containers, each with an id and a length. */
const nameServersIn = memoOfBytes((bytes, start, end): readonly string[] => {
  const servers: string[] = [];
  for (let at = start + 1; at + 3 <= end && at + 3 + u8(bytes, at + 2) <= end; at += 3 + u8(bytes, at + 2)) {
    const size = u8(bytes, at + 2);
    if (size === NAME_SERVER_SIZES[u16(bytes, at)]) servers.push(formatAddress(bytes, at + 3, size));
  }
  return servers;
});
