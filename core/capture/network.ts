import { AddressBook, type Endpoint, NOWHERE } from './address';
import type { Budget } from './budget';
import { u16 } from './bytes';
import { Census } from './census';
import { type ExportedPdu, readExportedPdu } from './exported-pdu';
import { Fragments } from './fragments';
import { readUnreachable, type Unreachable } from './icmp';
import { Datagram, PROTOCOL } from './ip';
import { ipOffset, LINK, NOT_IP, UNKNOWN_LINK } from './link';
import type { Origin, Packet } from './packet';
import { Sctp, type SctpListener } from './sctp';
import { Tcp, type TcpListener } from './tcp';
import { tunnelledIpOffset } from './tunnel';

const GTP_U_PORT = 2152;
const UDP_HEADER = 8;
const DEEPEST_TUNNEL = 4;
const IP_DISSECTORS: ReadonlySet<string> = new Set(['ip', 'ipv6', 'raw_ip']);

export interface NetworkListener {
  readonly tcp: TcpListener;
  readonly sctp: SctpListener;
  /** Whether a UDP payload is worth building its endpoints for. */
  wantsUdp(bytes: Buffer, start: number, end: number, missing: number, ports: readonly [number, number]): boolean;
  udp(source: Endpoint, destination: Endpoint, bytes: Buffer, start: number, end: number, origin: Origin): void;
  unreachable(report: Unreachable, origin: Origin): void;
  /** A message with no IP under it. False if it is nothing that the listener knows. */
  bare(pdu: ExportedPdu, packet: Packet): boolean;
}

/** Takes packets apart as far as their transport. */
export class Network {
  readonly census = new Census();
  private readonly addresses = new AddressBook();
  private readonly datagram = new Datagram();
  private readonly fragments: Fragments;
  private readonly tcp: Tcp;
  private readonly sctp: Sctp;

  constructor(
    budget: Budget,
    private readonly listener: NetworkListener,
  ) {
    this.fragments = new Fragments(budget);
    this.tcp = new Tcp(this.addresses, budget, listener.tcp);
    this.sctp = new Sctp(this.addresses, budget, listener.sctp);
  }

  packet(packet: Packet): void {
    const at = ipOffset(packet);
    if (at === UNKNOWN_LINK) this.withoutLink(packet);
    else if (at === NOT_IP) this.census.countOther('ARP and other non-IP');
    else this.ip(packet.bytes, at, packet.end, packet, 0);
  }

  finish(): void {
    this.tcp.finish();
    this.sctp.finish();
  }

  private withoutLink(packet: Packet): void {
    const { linkType, start } = packet;
    if (linkType === LINK.exportedPdu) {
      const pdu = readExportedPdu(packet);
      if (pdu && IP_DISSECTORS.has(pdu.protocol)) this.ip(packet.bytes, pdu.start, packet.end, packet, 0);
      else if (!pdu || !this.listener.bare(pdu, packet)) this.census.countOther('exported PDUs of other protocols');
      return;
    }
    const isUser = linkType >= LINK.firstUser && linkType <= LINK.lastUser;
    if (isUser && this.listener.bare({ protocol: '', source: NOWHERE, destination: NOWHERE, start }, packet)) return;
    this.census.countOther(`link type ${linkType}, which Dispatch does not read`);
  }

  private ip(bytes: Buffer, at: number, end: number, packet: Packet, depth: number): void {
    const { datagram } = this;
    if (!datagram.read(bytes, at, end, packet.snapped)) {
      this.census.countOther('ARP and other non-IP');
      return;
    }
    if ((datagram.moreFragments || datagram.fragmentOffset > 0) && !this.fragments.complete(datagram, packet.time))
      return;
    const { protocol, start } = datagram;
    const hasPorts = datagram.end - start >= UDP_HEADER;
    const sourcePort = hasPorts ? u16(datagram.bytes, start) : 0;
    const destinationPort = hasPorts ? u16(datagram.bytes, start + 2) : 0;
    const inner = protocol === PROTOCOL.tcp || depth >= DEEPEST_TUNNEL ? NOT_IP : tunnelledIpOffset(datagram);
    if (inner !== NOT_IP) {
      this.ip(datagram.bytes, inner, datagram.end, packet, depth + 1);
      return;
    }
    this.census.count(protocol, sourcePort, destinationPort);
    if (!hasPorts) return;
    if (protocol === PROTOCOL.tcp) this.tcp.segment(datagram, packet);
    else if (protocol === PROTOCOL.sctp) this.sctp.packet(datagram, packet);
    else if (protocol === PROTOCOL.udp && destinationPort !== GTP_U_PORT) this.udp(sourcePort, destinationPort, packet);
    else if (protocol === PROTOCOL.icmp || protocol === PROTOCOL.icmpv6) {
      const report = readUnreachable(datagram);
      if (report) this.listener.unreachable(report, packet);
    }
  }

  private udp(sourcePort: number, destinationPort: number, origin: Origin): void {
    const { addresses } = this;
    const { header, sourceAt, destinationAt, addressSize, bytes, start, end, missing } = this.datagram;
    if (!this.listener.wantsUdp(bytes, start + UDP_HEADER, end, missing, [sourcePort, destinationPort])) return;
    const source = addresses.endpoint(addresses.id(header, sourceAt, addressSize), sourcePort);
    const destination = addresses.endpoint(addresses.id(header, destinationAt, addressSize), destinationPort);
    this.listener.udp(source, destination, bytes, start + UDP_HEADER, end, origin);
  }
}
