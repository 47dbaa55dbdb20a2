// TS 29.244: the header in clause 7.2.2, information elements in clause 8.
import { formatAddress } from '../../capture/address';
import { u8, u16, u24, u32 } from '../../capture/bytes';
import { LIMITS } from '../../capture/limits';
import { readDigits, readTunnel, type Tunnel } from '../identities';
import { appended } from '../lists';
import { PFCP, PFCP_NAMES } from './names';

const FLAG = { seid: 0x01, followOn: 0x04, versionAndSpare: 0xf8, version1: 0x20 } as const;
const HEADER = { type: 1, length: 2, seid: 4, node: 8, session: 16 } as const;
const IE = {
  createPdr: 1,
  pdi: 2,
  createFar: 3,
  forwarding: 4,
  createdPdr: 8,
  updateFar: 10,
  updateForwarding: 11,
  cause: 19,
  teid: 21,
  offending: 40,
  destinationInterface: 42,
  userPlaneFeatures: 43,
  seid: 57,
  outerHeader: 84,
  controlPlaneFeatures: 89,
  ueAddress: 93,
  recovery: 96,
  userPlaneResources: 116,
  userId: 141,
} as const;

/** Clause 8.2.24: the interface that faces the gNB. */
const ACCESS = 0;

export class PfcpPdu {
  /** The receiver's session, from the header. */
  seid: string | undefined;
  /** The sender's session, from its F-SEID. */
  senderSeid: string | undefined;
  cause: number | undefined;
  offendingIe: number | undefined;
  /** When the sender last started, in NTP seconds. */
  recovery: number | undefined;
  /** Told by the features that it announces. */
  senderRole: 'smf' | 'upf' | undefined;
  supi: string | undefined;
  /** IPv4. */
  ueAddress: number | undefined;
  ueIpv6Address: string | undefined;
  /** The UPF's own ends. */
  tunnels: Tunnel[] = [];
  /** Where the UPF is told to send the downlink. */
  downlinkTunnel: Tunnel | undefined;
  /** Every tunnel that it is told to send into, of a gNB or of another UPF. */
  onwardTunnels: readonly Tunnel[] = [];
  damaged = false;
  followedByAnother = false;

  constructor(
    readonly type: number,
    readonly sequence: number,
    /** Of the whole message. */
    readonly length: number,
  ) {}

  get name(): string {
    return PFCP_NAMES[this.type] ?? `PFCP message ${this.type}`;
  }

  get isRequest(): boolean {
    // Type 11 answers nothing in particular, and shifts the odd and even numbering after it.
    return (
      this.type % 2 === (this.type < PFCP.versionNotSupported + 1 ? 1 : 0) && this.type !== PFCP.versionNotSupported
    );
  }
}

/** Strict enough to find PFCP on any port: version, type, the S flag and the length must all agree. */
export function looksLikePfcp(bytes: Buffer, start: number, end: number, missing: number): boolean {
  if (end - start < HEADER.node || (u8(bytes, start) & FLAG.versionAndSpare) !== FLAG.version1) return false;
  const type = u8(bytes, start + HEADER.type);
  return (
    PFCP_NAMES[type] !== undefined &&
    (u8(bytes, start) & FLAG.seid) === (type >= PFCP.establishmentRequest ? 1 : 0) &&
    start + 4 + u16(bytes, start + HEADER.length) === end + missing
  );
}

export function decodePfcp(bytes: Buffer, start: number, end: number): PfcpPdu | undefined {
  if (end - start < HEADER.node || u8(bytes, start) >> 5 !== 1) return undefined;
  const flags = u8(bytes, start);
  const body = start + (flags & FLAG.seid ? HEADER.session : HEADER.node);
  const length = 4 + u16(bytes, start + HEADER.length);
  if (body > end || body > start + length) return undefined;
  const pdu = new PfcpPdu(u8(bytes, start + HEADER.type), u24(bytes, body - 4), length);
  pdu.followedByAnother = (flags & FLAG.followOn) !== 0;
  pdu.damaged = start + length > end;
  if (flags & FLAG.seid) pdu.seid = seidAt(bytes, start + HEADER.seid);
  readIes(pdu, bytes, body, Math.min(end, start + length), 0);
  return pdu;
}

function seidAt(bytes: Buffer, at: number): string {
  const [high, low] = [u32(bytes, at), u32(bytes, at + 4)];
  return high === 0 ? `0x${low.toString(16)}` : `0x${high.toString(16)}${low.toString(16).padStart(8, '0')}`;
}

function readIes(pdu: PfcpPdu, bytes: Buffer, start: number, end: number, depth: number): void {
  let [at, isDownlink] = [start, true];
  while (at + 4 <= end && at + 4 + u16(bytes, at + 2) <= end && depth <= LIMITS.messageNesting) {
    const size = u16(bytes, at + 2);
    const type = u16(bytes, at);
    if (type === IE.destinationInterface && size > 0) isDownlink = (u8(bytes, at + 4) & 15) === ACCESS;
    else if (type === IE.outerHeader) readOuterHeader(pdu, bytes, at + 4, size, isDownlink);
    else if (size > 0) readIe(pdu, type, bytes, at + 4, size, depth);
    at += 4 + size;
  }
  if (at !== end) pdu.damaged = true;
}

/** Clause 8.2.56: GTP-U over IPv4, or over IPv6. */
function readOuterHeader(pdu: PfcpPdu, bytes: Buffer, at: number, size: number, isDownlink: boolean): void {
  const flags = u8(bytes, at);
  const addressSize = flags & 1 ? 4 : 16;
  if (size < 6 + addressSize || !(flags & 3)) return;
  const tunnel = readTunnel(bytes, at + 6, addressSize, u32(bytes, at + 2));
  pdu.onwardTunnels = appended(pdu.onwardTunnels, tunnel);
  if (isDownlink) pdu.downlinkTunnel ??= tunnel;
}

function readIe(pdu: PfcpPdu, type: number, bytes: Buffer, at: number, size: number, depth: number): void {
  const flags = u8(bytes, at);
  switch (type) {
    case IE.createPdr:
    case IE.pdi:
    case IE.createdPdr:
    case IE.createFar:
    case IE.forwarding:
    case IE.updateFar:
    case IE.updateForwarding:
      readIes(pdu, bytes, at, at + size, depth + 1);
      break;
    case IE.cause:
      pdu.cause = flags;
      break;
    case IE.offending:
      if (size >= 2) pdu.offendingIe = u16(bytes, at);
      break;
    case IE.recovery:
      if (size >= 4) pdu.recovery = u32(bytes, at);
      break;
    case IE.userPlaneFeatures:
    case IE.userPlaneResources:
      pdu.senderRole = 'upf';
      break;
    case IE.controlPlaneFeatures:
      pdu.senderRole = 'smf';
      break;
    case IE.seid:
      if (size >= 9) pdu.senderSeid = seidAt(bytes, at + 1);
      break;
    case IE.teid: {
      // Clause 8.2.3: V4, V6, and CH, which leaves the choice to the UPF and carries no address.
      const addressSize = flags & 1 ? 4 : 16;
      if (flags & 3 && !(flags & 4) && size >= 5 + addressSize) {
        const tunnel = readTunnel(bytes, at + 5, addressSize, u32(bytes, at + 1));
        if (!pdu.tunnels.some(({ address, teid }) => address === tunnel.address && teid === tunnel.teid))
          pdu.tunnels.push(tunnel);
      }
      break;
    }
    case IE.ueAddress: {
      // Clause 8.2.62: V6 and V4, with the IPv4 address first.
      const ipv6At = flags & 2 ? 5 : 1;
      if (flags & 2 && size >= 5) pdu.ueAddress ??= u32(bytes, at + 1);
      if (flags & 1 && size >= ipv6At + 16) pdu.ueIpv6Address ??= formatAddress(bytes, at + ipv6At, 16);
      break;
    }
    case IE.userId:
      if (flags & 1 && size >= 2 && size >= 2 + u8(bytes, at + 1)) {
        pdu.supi = readDigits('imsi-', bytes, at + 2, at + 2 + u8(bytes, at + 1));
      }
      break;
  }
}
