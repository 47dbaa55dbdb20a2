// RFC 9260, section 3.
import type { AddressBook, Endpoint } from './address';
import type { Budget } from './budget';
import { i32, u8, u16, u32 } from './bytes';
import type { Copies } from './copies';
import type { Datagram } from './ip';
import { type Origin, originOf } from './packet';
import { SctpSender } from './sctp-sender';
import type { OnConnectFailed } from './tcp';

const HEADER = { sourcePort: 0, destinationPort: 2, tag: 4, size: 12 } as const;
const CHUNK = { data: 0, init: 1, initAck: 2, sack: 3, abort: 6, shutdown: 7 } as const;
const DATA = { flags: 1, length: 2, tsn: 4, protocol: 12, size: 16, first: 0x02, last: 0x01 } as const;
const INIT = { tag: 4, size: 20 } as const;

export interface SctpAssociation {
  readonly id: number;
}

/** One direction. The endpoints are those of the first path seen, and stay the same when the traffic moves. */
export interface SctpFlow {
  association: SctpAssociation;
  readonly source: Endpoint;
  readonly destination: Endpoint;
}

export interface SctpListener {
  /** `whole` is false for a message that the snap length cut short. */
  message(
    flow: SctpFlow,
    protocol: number,
    bytes: Buffer,
    start: number,
    end: number,
    whole: boolean,
    origin: Origin,
  ): void;
  /** An INIT was answered with ABORT. */
  connectFailed: OnConnectFailed;
  /** The sender of `flow` aborted its association or began to shut it down. */
  ended(flow: SctpFlow, origin: Origin): void;
  malformed(origin: Origin): void;
}

interface Direction extends SctpFlow {
  readonly sender: SctpSender;
  paired: boolean;
  lastTsn: number | undefined;
}

interface Attempt {
  readonly client: Endpoint;
  readonly server: Endpoint;
  readonly origin: Origin;
  repeated: boolean;
}

/**
 * Sorts chunks into associations. A direction is known by its ports and verification tag, not by its addresses, so a
 * multi-homed association stays one, and so does a packet captured on both sides of a NAT.
 */
export class Sctp {
  private readonly byPorts = new Map<number, Map<number, Direction>>();
  /** INITs without an answer so far, by the tag that the answer will carry. */
  private readonly attempts = new Map<number, Attempt>();
  private associations = 0;

  constructor(
    private readonly addresses: AddressBook,
    private readonly copies: Copies,
    private readonly budget: Budget,
    private readonly listener: SctpListener,
  ) {}

  packet(datagram: Datagram, origin: Origin): void {
    const { bytes, start, end } = datagram;
    for (let at = start + HEADER.size; at + 4 <= end; ) {
      const type = u8(bytes, at);
      const length = u16(bytes, at + DATA.length);
      if (length < 4 || at + length > end + datagram.missing) {
        this.listener.malformed(origin);
        return;
      }
      if (type === CHUNK.data && length > DATA.size && at + DATA.size <= end) this.data(datagram, at, length, origin);
      else if (type === CHUNK.sack && at + 8 <= end) this.pairByAcknowledgement(datagram, i32(bytes, at + 4));
      else if (type === CHUNK.init && at + INIT.size <= end) this.init(datagram, at, origin);
      else if (type === CHUNK.initAck || type === CHUNK.abort) this.answer(datagram, type, origin);
      if (type === CHUNK.abort || type === CHUNK.shutdown) this.end(datagram, origin);
      at += (length + 3) & ~3;
    }
  }

  /** The INITs that were sent again, and have no answer so far. */
  eachUnanswered(visit: OnConnectFailed): void {
    for (const { client, server, origin, repeated } of this.attempts.values()) {
      if (repeated) visit(client, server, origin, undefined);
    }
  }

  private data(datagram: Datagram, at: number, length: number, origin: Origin): void {
    const { bytes } = datagram;
    const direction = this.direction(datagram);
    const tsn = i32(bytes, at + DATA.tsn);
    if (!direction.sender.isNew(tsn)) return;
    direction.lastTsn = tsn;
    const flags = u8(bytes, at + DATA.flags);
    const first = (flags & DATA.first) !== 0;
    const last = (flags & DATA.last) !== 0;
    const protocol = u32(bytes, at + DATA.protocol);
    const end = Math.min(at + length, datagram.end);
    const whole = end === at + length;
    if (first && (last || !whole)) {
      this.listener.message(direction, protocol, bytes, at + DATA.size, end, whole, origin);
    } else if (whole) {
      const message = direction.sender.reassemble(tsn, bytes, at + DATA.size, end, first, last);
      if (message === 'too-long') this.listener.malformed(origin);
      else if (message) this.listener.message(direction, protocol, message, 0, message.length, true, origin);
    }
  }

  private direction(datagram: Datagram): Direction {
    const { bytes, start } = datagram;
    const ports = i32(bytes, start + HEADER.sourcePort);
    const tag = i32(bytes, start + HEADER.tag);
    const known = this.byPorts.get(ports)?.get(tag);
    if (known) return known;

    const [source, destination] = this.endpoints(datagram);
    const direction: Direction = {
      association: { id: ++this.associations },
      source,
      destination,
      sender: new SctpSender(this.budget),
      paired: false,
      lastTsn: undefined,
    };
    this.byPorts.set(ports, (this.byPorts.get(ports) ?? new Map<number, Direction>()).set(tag, direction));
    this.pair(
      direction,
      (other) => other.source.address === destination.address && other.destination.address === source.address,
    );
    return direction;
  }

  /** When the two directions take different paths, a SACK still names a TSN of its own association. */
  private pairByAcknowledgement(datagram: Datagram, tsn: number): void {
    const direction = this.direction(datagram);
    if (!direction.paired) this.pair(direction, (other) => other.lastTsn === tsn);
  }

  private pair(direction: Direction, matches: (other: Direction) => boolean): void {
    const reversed = this.byPorts.get((direction.destination.port << 16) | direction.source.port);
    let partner: Direction | undefined;
    for (const other of reversed?.values() ?? []) {
      if (other !== direction && !other.paired && matches(other)) partner = other;
    }
    if (!partner) return;
    direction.association = partner.association;
    direction.paired = true;
    partner.paired = true;
  }

  private init(datagram: Datagram, at: number, origin: Origin): void {
    if (this.copies.isCopy(datagram, at, at + INIT.size, origin.time)) return;
    const tag = i32(datagram.bytes, at + INIT.tag);
    const earlier = this.attempts.get(tag);
    const [client, server] = this.endpoints(datagram);
    if (earlier) earlier.repeated = true;
    else this.attempts.set(tag, { client, server, origin: originOf(origin), repeated: false });
  }

  private answer({ bytes, start }: Datagram, type: number, origin: Origin): void {
    const tag = i32(bytes, start + HEADER.tag);
    const attempt = this.attempts.get(tag);
    this.attempts.delete(tag);
    if (attempt && type === CHUNK.abort) {
      this.listener.connectFailed(attempt.client, attempt.server, attempt.origin, originOf(origin));
    }
  }

  private end({ bytes, start }: Datagram, origin: Origin): void {
    const direction = this.byPorts.get(i32(bytes, start + HEADER.sourcePort))?.get(i32(bytes, start + HEADER.tag));
    if (direction) this.listener.ended(direction, origin);
  }

  private endpoints({ header, sourceAt, destinationAt, addressSize, bytes, start }: Datagram): [Endpoint, Endpoint] {
    const { addresses } = this;
    return [
      addresses.endpoint(addresses.id(header, sourceAt, addressSize), u16(bytes, start + HEADER.sourcePort)),
      addresses.endpoint(addresses.id(header, destinationAt, addressSize), u16(bytes, start + HEADER.destinationPort)),
    ];
  }
}
