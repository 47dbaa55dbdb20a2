import { AddressBook, type Endpoint, NOWHERE } from './address';
import type { Budget } from './budget';
import { u16 } from './bytes';
import { NON_IP } from './census';
import { Copies } from './copies';
import { type ExportedPdu, readExportedPdu } from './exported-pdu';
import { Fragments } from './fragments';
import { readUnreachable, type Unreachable } from './icmp';
import { Datagram, PROTOCOL } from './ip';
import { ipOffset, LINK, NOT_IP, OTHER_RAN_LINKS, UNKNOWN_LINK } from './link';
import { type Nature, type Origin, OTHER_TRAFFIC, type Packet, SIGNALLING } from './packet';
import { Sctp, type SctpListener } from './sctp';
import { Tcp, type TcpListener } from './tcp';
import { Shared } from './traffic/counter';
import { isGtp } from './traffic/gtp';
import { tunnelledIpOffset } from './tunnel';

const UDP_HEADER = 8;
const ICMP_HEADER = 8;
const DEEPEST_TUNNEL = 4;
const IP_DISSECTORS: ReadonlySet<string> = new Set(['ip', 'ipv6', 'raw_ip']);

export interface NetworkListener {
  readonly tcp: TcpListener;
  readonly sctp: SctpListener;
  /** Whether a UDP payload is worth building its endpoints for. */
  wantsUdp(bytes: Buffer, start: number, end: number, missing: number, from: number, to: number): boolean;
  udp(source: Endpoint, destination: Endpoint, bytes: Buffer, start: number, end: number, origin: Origin): void;
  /** False if what could not be delivered cannot have been signalling. */
  wantsUnreachable(report: Unreachable): boolean;
  unreachable(report: Unreachable, origin: Origin): void;
  /** A message with no IP under it. False if it is nothing that the listener knows. */
  bare(pdu: ExportedPdu, packet: Packet): boolean;
}

/** Takes packets apart as far as their transport. */
export class Network {
  readonly tcp: Tcp;
  readonly sctp: Sctp;
  private readonly addresses = new AddressBook();
  private readonly datagram = new Datagram();
  readonly copies = new Copies();
  private readonly fragments: Fragments;
  private readonly traffic = new Shared();

  constructor(
    budget: Budget,
    private readonly listener: NetworkListener,
  ) {
    this.fragments = new Fragments(budget);
    this.tcp = new Tcp(this.addresses, this.copies, budget, listener.tcp);
    this.sctp = new Sctp(this.addresses, this.copies, budget, listener.sctp);
  }

  packet(packet: Packet): Readonly<Nature> {
    const at = ipOffset(packet);
    if (at === UNKNOWN_LINK) return this.withoutLink(packet);
    return at === NOT_IP ? other(packet, NON_IP) : this.ip(packet.bytes, at, packet.end, packet, 0);
  }

  private withoutLink(packet: Packet): Readonly<Nature> {
    const { linkType, start } = packet;
    if (linkType === LINK.exportedPdu) {
      const pdu = readExportedPdu(packet);
      if (pdu && IP_DISSECTORS.has(pdu.protocol)) return this.ip(packet.bytes, pdu.start, packet.end, packet, 0);
      return pdu && this.listener.bare(pdu, packet) ? SIGNALLING : other(packet, 'exported PDUs of other protocols');
    }
    const ranProtocol = OTHER_RAN_LINKS[linkType];
    if (ranProtocol) return other(packet, ranProtocol);
    const isUser = linkType >= LINK.firstUser && linkType <= LINK.lastUser;
    if (isUser && this.listener.bare({ protocol: '', source: NOWHERE, destination: NOWHERE, start }, packet))
      return SIGNALLING;
    return other(packet, `link type ${linkType}, which Dispatch does not read`);
  }

  private ip(bytes: Buffer, at: number, end: number, packet: Packet, depth: number): Readonly<Nature> {
    const { datagram, fragments } = this;
    if (!datagram.read(bytes, at, end, packet.snapped)) {
      packet.carried.notIp(bytes, at, end, packet);
      return other(packet, NON_IP);
    }
    if (!datagram.moreFragments && datagram.fragmentOffset === 0) return this.transport(packet, depth);
    const isComplete = fragments.complete(datagram, packet.time);
    const { nature } = fragments;
    if (isComplete) nature.whole = this.transport(packet, depth);
    return nature;
  }

  private transport(packet: Packet, depth: number): Readonly<Nature> {
    const { datagram } = this;
    const { protocol, bytes, start, end } = datagram;
    const inner = protocol === PROTOCOL.tcp || depth >= DEEPEST_TUNNEL ? NOT_IP : tunnelledIpOffset(datagram);
    if (inner !== NOT_IP) return this.ip(bytes, inner, end, packet, depth + 1);
    const hasPorts = end - start >= UDP_HEADER;
    const sourcePort = hasPorts ? u16(bytes, start) : 0;
    const destinationPort = hasPorts ? u16(bytes, start + 2) : 0;
    packet.census.count(protocol, sourcePort, destinationPort);
    if (!hasPorts) return OTHER_TRAFFIC;
    if (isGtp(datagram)) {
      packet.carried.tunnelled(datagram, packet, this.traffic);
      return OTHER_TRAFFIC;
    }
    const isPhones = packet.carried.untunnelled(datagram, packet, this.traffic);
    switch (protocol) {
      case PROTOCOL.tcp:
        return this.tcp.segment(datagram, packet, isPhones);
      case PROTOCOL.sctp:
        this.sctp.packet(datagram, packet);
        return SIGNALLING;
      case PROTOCOL.udp:
        return this.udp(sourcePort, destinationPort, packet);
      case PROTOCOL.icmp:
      case PROTOCOL.icmpv6:
        return this.icmp(packet);
      default:
        return OTHER_TRAFFIC;
    }
  }

  private udp(sourcePort: number, destinationPort: number, origin: Origin): Readonly<Nature> {
    const { addresses, datagram } = this;
    const { header, sourceAt, destinationAt, addressSize, bytes, end, missing } = datagram;
    const start = datagram.start + UDP_HEADER;
    if (!this.listener.wantsUdp(bytes, start, end, missing, sourcePort, destinationPort)) return OTHER_TRAFFIC;
    if (this.copies.isCopy(datagram, start, end, origin.time)) return SIGNALLING;
    const source = addresses.endpoint(addresses.id(header, sourceAt, addressSize), sourcePort);
    const destination = addresses.endpoint(addresses.id(header, destinationAt, addressSize), destinationPort);
    this.listener.udp(source, destination, bytes, start, end, origin);
    return SIGNALLING;
  }

  private icmp(origin: Origin): Readonly<Nature> {
    const { datagram } = this;
    const report = readUnreachable(datagram);
    if (!report || !this.listener.wantsUnreachable(report)) return OTHER_TRAFFIC;
    if (!this.copies.isCopy(datagram, datagram.start + ICMP_HEADER, datagram.end, origin.time))
      this.listener.unreachable(report, origin);
    return SIGNALLING;
  }
}

function other({ census }: Packet, name: string): Readonly<Nature> {
  census.countOther(name);
  return OTHER_TRAFFIC;
}
