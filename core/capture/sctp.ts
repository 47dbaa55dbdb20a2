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
const CHUNK = { data: 0, init: 1, initAck: 2, sack: 3, heartbeat: 4, heartbeatAck: 5, abort: 6, shutdown: 7 } as const;
const DATA = { flags: 1, length: 2, tsn: 4, protocol: 12, size: 16, first: 0x02, last: 0x01 } as const;
const AMF_PORT = 38412;
const SACK_SIZE = 16;
const LATELY_BITS = 13;
const INIT = { tag: 4, size: 20 } as const;
/** RFC 9260, section 16: a chunk that is not acknowledged is sent again after 1 s, and never much sooner. */
const RETRANSMISSION_SECONDS = { soonest: 0.1, latest: 4 } as const;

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

/** What the capture lacks of an association, by the association's own account. */
export interface SctpAuditor {
  /** A packet that the sender of `flow` must have sent at about that time. */
  missed(flow: SctpFlow, origin: Origin): void;
  /** Nothing is seen of the other direction, and yet the sender of `flow` goes on as if it were answered. */
  oneWay(flow: SctpFlow, origin: Origin): void;
  /** The answers to `flow` come from an address that it did not send to. */
  translated(flow: SctpFlow, origin: Origin): void;
  seen(flow: SctpFlow, chunks: number, until: number): void;
}

interface Direction extends SctpFlow {
  /** Both, as one number. */
  readonly ports: number;
  readonly tag: number;
  readonly sender: SctpSender;
  readonly first: Origin;
  partner: Direction | undefined;
  /** It is seen to send a SACK by itself. A capture that was filtered for NGAP has none of those. */
  acksAlone: boolean;
  /** When it last sent a new chunk, and whether it has sent one again since. */
  lastSent: number;
  hasRepeated: boolean;
  /** When it last sent a heartbeat, or answered one. */
  lastBeat: number;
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
  /** The directions that have no partner so far, by their ports. */
  private readonly unpaired = new Map<number, Set<Direction>>();
  /** A short cut past the maps, which are slow with keys of 32 bits. */
  private readonly lately = new Array<Direction | undefined>(1 << LATELY_BITS).fill(undefined);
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
      else if (type === CHUNK.sack && at + 8 <= end) this.acknowledge(datagram, i32(bytes, at + 4), origin);
      else if (type === CHUNK.init && at + INIT.size <= end) this.init(datagram, at, origin);
      else if (type === CHUNK.heartbeat || type === CHUNK.heartbeatAck) this.beat(datagram, origin);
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

  /** Whether associations were seen before `time` and from then on, and the captures lack none of their chunks. */
  runsThrough(time: number): boolean {
    const running = this.directions()
      .filter(({ first, lastSent, lastBeat }) => first.time < time && Math.max(lastSent, lastBeat) >= time)
      .toArray();
    return running.length > 0 && running.every(({ sender, partner }) => sender.isWhole && partner?.sender.isWhole);
  }

  /** `now` is how far the capture has run. */
  audit(auditor: SctpAuditor, now: number): void {
    for (const direction of this.directions()) {
      const { sender, partner, first, lastSent, hasRepeated } = direction;
      auditor.seen(direction, sender.chunks, lastSent);
      for (const origin of sender.missed?.values() ?? []) auditor.missed(direction, origin);
      if (sender.chunks === 0 || hasRepeated) continue;
      if (!partner) auditor.oneWay(direction, first);
      else if (partner.source.address !== direction.destination.address) auditor.translated(direction, first);
      const isOverdue = sender.awaitsAcknowledgement && now - lastSent > RETRANSMISSION_SECONDS.latest;
      if (partner?.acksAlone && isOverdue) auditor.missed(partner, { ...first, time: lastSent });
    }
  }

  private directions(): IteratorObject<Direction> {
    return this.byPorts.values().flatMap((byTag) => byTag.values());
  }

  private data(datagram: Datagram, at: number, length: number, origin: Origin): void {
    const { bytes } = datagram;
    const direction = this.direction(datagram, origin);
    const end = Math.min(at + length, datagram.end);
    const tsn = i32(bytes, at + DATA.tsn);
    if (!direction.sender.isNew(tsn, end - at >= DATA.size + 4 ? length ^ i32(bytes, at + DATA.size) : length)) {
      direction.hasRepeated ||= origin.time - direction.lastSent > RETRANSMISSION_SECONDS.soonest;
      return;
    }
    direction.lastSent = origin.time;
    direction.hasRepeated = false;
    const flags = u8(bytes, at + DATA.flags);
    const first = (flags & DATA.first) !== 0;
    const last = (flags & DATA.last) !== 0;
    const protocol = u32(bytes, at + DATA.protocol);
    const whole = end === at + length;
    if (first && (last || !whole)) {
      this.listener.message(direction, protocol, bytes, at + DATA.size, end, whole, origin);
    } else if (whole) {
      const message = direction.sender.reassemble(tsn, bytes, at + DATA.size, end, first, last);
      if (message === 'too-long') this.listener.malformed(origin);
      else if (message) this.listener.message(direction, protocol, message, 0, message.length, true, origin);
    }
  }

  private direction(datagram: Datagram, origin: Origin): Direction {
    const { bytes, start } = datagram;
    const ports = i32(bytes, start + HEADER.sourcePort);
    const tag = i32(bytes, start + HEADER.tag);
    const slot = Math.imul(ports ^ tag, 0x9e3779b1) >>> (32 - LATELY_BITS);
    let direction = this.lately[slot];
    if (direction?.tag === tag && direction.ports === ports) return direction;
    direction = this.byPorts.get(ports)?.get(tag) ?? this.begin(datagram, ports, tag, origin);
    this.lately[slot] = direction;
    return direction;
  }

  private begin(datagram: Datagram, ports: number, tag: number, origin: Origin): Direction {
    const [source, destination] = this.endpoints(datagram);
    const direction: Direction = {
      association: { id: ++this.associations },
      source,
      destination,
      ports,
      tag,
      sender: new SctpSender(this.budget),
      first: originOf(origin),
      partner: undefined,
      acksAlone: false,
      lastSent: 0,
      hasRepeated: false,
      lastBeat: 0,
    };
    this.byPorts.set(ports, (this.byPorts.get(ports) ?? new Map<number, Direction>()).set(tag, direction));
    this.unpaired.set(ports, (this.unpaired.get(ports) ?? new Set<Direction>()).add(direction));
    const toSender = this.unpairedAgainst(direction).filter((other) => other.source.address === destination.address);
    this.pair(
      direction,
      toSender.findLast((other) => other.destination.address === source.address) ?? askerOf(direction, toSender),
    );
    return direction;
  }

  /** When the two directions take different paths, a SACK still names a TSN of its own association. */
  private acknowledge(datagram: Datagram, tsn: number, origin: Origin): void {
    const direction = this.direction(datagram, origin);
    direction.acksAlone ||= datagram.end - datagram.start === HEADER.size + SACK_SIZE;
    if (!direction.partner)
      this.pair(
        direction,
        this.unpairedAgainst(direction).findLast(({ sender }) => sender.isNear(tsn)),
      );
    direction.partner?.sender.acknowledge(tsn, origin);
  }

  private unpairedAgainst(direction: Direction): Direction[] {
    const reversed = this.unpaired.get((direction.destination.port << 16) | direction.source.port);
    return [...(reversed ?? [])].filter((other) => other !== direction);
  }

  private pair(direction: Direction, partner: Direction | undefined): void {
    if (!partner) return;
    direction.association = partner.association;
    direction.partner = partner;
    partner.partner = direction;
    for (const each of [direction, partner]) this.unpaired.get(each.ports)?.delete(each);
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

  private beat(datagram: Datagram, { time }: Origin): void {
    const direction = this.known(datagram);
    if (direction) direction.lastBeat = time;
  }

  private end(datagram: Datagram, origin: Origin): void {
    const direction = this.known(datagram);
    if (direction) this.listener.ended(direction, origin);
  }

  private known({ bytes, start }: Datagram): Direction | undefined {
    return this.byPorts.get(i32(bytes, start + HEADER.sourcePort))?.get(i32(bytes, start + HEADER.tag));
  }

  private endpoints({ header, sourceAt, destinationAt, addressSize, bytes, start }: Datagram): [Endpoint, Endpoint] {
    const { addresses } = this;
    return [
      addresses.endpoint(addresses.id(header, sourceAt, addressSize), u16(bytes, start + HEADER.sourcePort)),
      addresses.endpoint(addresses.id(header, destinationAt, addressSize), u16(bytes, start + HEADER.destinationPort)),
    ];
  }
}

/** An answer from behind a translated address still goes to the address and port that asked, just before. */
function askerOf({ first, destination }: Direction, [only, another]: readonly Direction[]): Direction | undefined {
  // Only a client's own port singles it out. A server sends from the same one to all.
  const isClient = destination.port !== AMF_PORT;
  return isClient && !another && only && first.time - only.lastSent < RETRANSMISSION_SECONDS.latest ? only : undefined;
}
