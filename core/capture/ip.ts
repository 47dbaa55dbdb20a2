// IPv4 (RFC 791) and IPv6 (RFC 8200) headers.
import { u8, u16, u32 } from './bytes';

export const PROTOCOL = { icmp: 1, ipv4: 4, tcp: 6, udp: 17, ipv6: 41, gre: 47, icmpv6: 58, sctp: 132 } as const;

const V4 = { totalLength: 2, id: 4, fragment: 6, ttl: 8, protocol: 9, source: 12, size: 20 } as const;
const V6 = { payloadLength: 4, next: 6, hopLimit: 7, source: 8, size: 40 } as const;
const EXTENSION = { hopByHop: 0, routing: 43, fragment: 44, authentication: 51, destination: 60 } as const;

/** One IP datagram, as a view that is overwritten for each packet. */
export class Datagram {
  /** Holds the addresses. After reassembly the payload is in another buffer. */
  header: Buffer = Buffer.alloc(0);
  sourceAt = 0;
  addressSize = 4;
  protocol = 0;
  bytes: Buffer = this.header;
  start = 0;
  end = 0;
  /** Payload bytes that the header promises and the capture lacks. */
  missing = 0;
  fragmentId = 0;
  fragmentOffset = 0;
  moreFragments = false;

  get destinationAt(): number {
    return this.sourceAt + this.addressSize;
  }

  get ttl(): number {
    return u8(this.header, this.sourceAt + (this.addressSize === 4 ? V4.ttl - V4.source : V6.hopLimit - V6.source));
  }

  read(bytes: Buffer, at: number, end: number, snapped: number): boolean {
    if (end - at < V4.size) return false;
    this.header = bytes;
    this.bytes = bytes;
    const version = u8(bytes, at) >> 4;
    if (version === 4) return this.readV4(bytes, at, end, snapped);
    return version === 6 && end - at >= V6.size && this.readV6(bytes, at, end, snapped);
  }

  private readV4(bytes: Buffer, at: number, end: number, snapped: number): boolean {
    const headerSize = (u8(bytes, at) & 15) * 4;
    const fragment = u16(bytes, at + V4.fragment);
    const total = u16(bytes, at + V4.totalLength);
    this.sourceAt = at + V4.source;
    this.addressSize = 4;
    this.protocol = u8(bytes, at + V4.protocol);
    this.fragmentId = u16(bytes, at + V4.id);
    this.fragmentOffset = (fragment & 0x1fff) * 8;
    this.moreFragments = (fragment & 0x2000) !== 0;
    // Segmentation offload leaves the length at zero.
    return headerSize >= V4.size && this.setPayload(at + headerSize, total === 0 ? end + snapped : at + total, end);
  }

  private readV6(bytes: Buffer, at: number, end: number, snapped: number): boolean {
    const length = u16(bytes, at + V6.payloadLength);
    let next = u8(bytes, at + V6.next);
    let payload = at + V6.size;
    this.sourceAt = at + V6.source;
    this.addressSize = 16;
    this.fragmentOffset = 0;
    this.moreFragments = false;
    while (payload + 8 <= end) {
      const header = payload;
      if (next === EXTENSION.hopByHop || next === EXTENSION.routing || next === EXTENSION.destination) {
        payload += (u8(bytes, header + 1) + 1) * 8;
      } else if (next === EXTENSION.authentication) {
        payload += (u8(bytes, header + 1) + 2) * 4;
      } else if (next === EXTENSION.fragment) {
        this.fragmentOffset = u16(bytes, header + 2) & 0xfff8;
        this.moreFragments = (u8(bytes, header + 3) & 1) !== 0;
        this.fragmentId = u32(bytes, header + 4);
        next = u8(bytes, header);
        payload += 8;
        break;
      } else {
        break;
      }
      next = u8(bytes, header);
    }
    this.protocol = next;
    return this.setPayload(payload, length === 0 ? end + snapped : at + V6.size + length, end);
  }

  private setPayload(start: number, declaredEnd: number, capturedEnd: number): boolean {
    this.start = start;
    this.end = Math.min(declaredEnd, capturedEnd);
    this.missing = declaredEnd - this.end;
    return start <= this.end;
  }
}
