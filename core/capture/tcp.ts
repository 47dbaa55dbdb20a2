// RFC 9293, section 3.1.
import type { AddressBook, Endpoint } from './address';
import type { Budget } from './budget';
import { i32, u8, u16 } from './bytes';
import type { Copies } from './copies';
import type { Datagram } from './ip';
import { type Nature, type Origin, OTHER_TRAFFIC, originOf } from './packet';
import { TcpStream } from './tcp-stream';

const HEADER = {
  sourcePort: 0,
  destinationPort: 2,
  sequence: 4,
  acknowledgement: 8,
  offset: 12,
  flags: 13,
  size: 20,
} as const;
const FLAG = { fin: 0x01, syn: 0x02, reset: 0x04, ack: 0x10 } as const;
/** Past this many, connections that are closed or carry no signalling are forgotten, so that a port scan costs little. */
const CONNECTIONS_KEPT = 20_000;

export type Ending =
  | { readonly kind: 'reset' | 'closed'; readonly by: TcpStream; readonly origin: Origin }
  | { readonly kind: 'unfinished' };

/** Whoever makes sense of a connection's bytes. */
export interface TcpReader {
  /** Hands on whatever waits for more bytes. */
  flush(): void;
  end(ending: Ending): void;
}

export class TcpConnection {
  /** Set once messages are read from it. */
  wanted = false;
  /** Besides those, a connection that failed or that is encrypted may be signalling. */
  readonly nature: Nature = { isSignalling: false };
  ended = false;
  reader: TcpReader | undefined;
  /** The side that sent SYN, and how often, if the capture has it. */
  opener: TcpStream | undefined;
  syns = 0;
  initialSequence = 0;
  nextInBucket: TcpConnection | undefined;

  constructor(
    readonly forward: TcpStream,
    readonly backward: TcpStream,
    readonly first: Origin,
    readonly forwardAddress: number,
    readonly backwardAddress: number,
  ) {}

  other(stream: TcpStream): TcpStream {
    return stream === this.forward ? this.backward : this.forward;
  }

  flush(): void {
    this.forward.flush();
    this.backward.flush();
    this.reader?.flush();
  }
}

export type OnConnectFailed = (
  client: Endpoint,
  server: Endpoint,
  attempt: Origin,
  refusal: Origin | undefined,
) => void;

export interface TcpListener {
  /** The first payload of a connection is about to be delivered: the reader sets the streams' sinks. */
  readerOf(connection: TcpConnection): TcpReader;
  /** Every SYN. */
  connecting(client: Endpoint, server: Endpoint, origin: Origin): void;
  /** A SYN was answered with a reset at `refusal`, or sent several times and given up. */
  readonly connectFailed: OnConnectFailed;
}

/** Sorts segments into connections. */
export class Tcp {
  private buckets = new Map<number, TcpConnection>();
  private count = 0;
  private sweepAt = CONNECTIONS_KEPT;

  constructor(
    private readonly addresses: AddressBook,
    private readonly copies: Copies,
    private readonly budget: Budget,
    private readonly listener: TcpListener,
  ) {}

  /** A connection that `isPhones` from its SYN on is never read, whatever it looks like. */
  segment(datagram: Datagram, origin: Origin, isPhones: boolean): Readonly<Nature> {
    const { bytes, start, end, missing } = datagram;
    if (end - start < HEADER.size) return OTHER_TRAFFIC;
    const payload = start + (u8(bytes, start + HEADER.offset) >> 4) * 4;
    if (payload < start + HEADER.size || payload > end + missing) return OTHER_TRAFFIC;
    const source = this.addresses.id(datagram.header, datagram.sourceAt, datagram.addressSize);
    const destination = this.addresses.id(datagram.header, datagram.destinationAt, datagram.addressSize);
    const sourcePort = u16(bytes, start + HEADER.sourcePort);
    const destinationPort = u16(bytes, start + HEADER.destinationPort);
    const flags = u8(bytes, start + HEADER.flags);
    const sequence = i32(bytes, start + HEADER.sequence);
    const hash = (Math.imul(source ^ destination, 0x9e3779b1) + Math.imul(sourcePort, destinationPort)) & 0x3fffffff;

    let connection = this.buckets.get(hash);
    let stream: TcpStream | undefined;
    for (; connection; connection = connection.nextInBucket) {
      const { forward, backward, forwardAddress, backwardAddress } = connection;
      if (forward.sender.port === sourcePort && backward.sender.port === destinationPort) {
        if (forwardAddress === source && backwardAddress === destination) stream = forward;
      }
      if (backward.sender.port === sourcePort && forward.sender.port === destinationPort) {
        if (backwardAddress === source && forwardAddress === destination) stream = backward;
      }
      if (stream) break;
    }

    const opening = (flags & (FLAG.syn | FLAG.ack)) === FLAG.syn;
    // A new SYN on the same ports is a new connection, which hides the old one in the bucket.
    if (connection && opening && (connection.opener !== stream || connection.initialSequence !== sequence)) {
      this.end(connection, { kind: 'unfinished' });
      connection = undefined;
    }
    if (!connection || !stream) {
      if (++this.count > this.sweepAt) this.sweep();
      stream = new TcpStream(this.addresses.endpoint(source, sourcePort), this.budget);
      const back = new TcpStream(this.addresses.endpoint(destination, destinationPort), this.budget);
      connection = new TcpConnection(stream, back, originOf(origin), source, destination);
      connection.ended = isPhones;
      connection.nextInBucket = this.buckets.get(hash);
      this.buckets.set(hash, connection);
    }
    if (!connection.ended) this.take(connection, stream, datagram, payload, origin);
    const isUnread = connection.reader !== undefined && stream.sink === undefined;
    return isUnread && !connection.nature.isSignalling ? OTHER_TRAFFIC : connection.nature;
  }

  /** Gives up waiting for the segments that are missing. */
  flush(): void {
    for (const connection of this.open()) connection.flush();
  }

  /** The SYNs that were sent again, and have no answer so far. */
  eachUnanswered(visit: OnConnectFailed): void {
    for (const connection of this.open()) reportFailure(connection, undefined, visit);
  }

  *open(): Generator<TcpConnection> {
    for (const first of this.buckets.values()) {
      for (let each: TcpConnection | undefined = first; each; each = each.nextInBucket) if (!each.ended) yield each;
    }
  }

  private take(
    connection: TcpConnection,
    stream: TcpStream,
    datagram: Datagram,
    payload: number,
    origin: Origin,
  ): void {
    const { bytes, start, end, missing } = datagram;
    const flags = u8(bytes, start + HEADER.flags);
    if (flags & FLAG.reset) {
      this.end(connection, { kind: 'reset', by: stream, origin });
      return;
    }
    const reverse = connection.other(stream);
    const sequence = i32(bytes, start + HEADER.sequence);
    stream.packets++;
    if (flags & FLAG.syn) stream.open(sequence);
    if ((flags & (FLAG.syn | FLAG.ack)) === FLAG.syn) {
      if (!this.isCopy(datagram, origin)) connection.syns++;
      this.listener.connecting(stream.sender, reverse.sender, origin);
      connection.opener = stream;
      connection.initialSequence = sequence;
    }
    if (flags & FLAG.ack) reverse.acknowledge(i32(bytes, start + HEADER.acknowledgement));
    if (payload < end + missing) {
      connection.reader ??= this.listener.readerOf(connection);
      const captured = Math.min(payload, end);
      const first = flags & FLAG.syn ? (sequence + 1) | 0 : sequence;
      if (stream.sink) {
        const isNext = first === stream.next;
        const isRepeat = stream.segment(first, bytes, captured, end, missing - (payload - captured), origin);
        if (isNext) this.copies.remember(datagram, start, start + HEADER.acknowledgement, origin.time);
        else if (!this.isCopy(datagram, origin) && isRepeat) stream.retransmissions++;
      }
    }
    if (flags & FLAG.fin) {
      stream.finished = true;
      if (reverse.finished) this.end(connection, { kind: 'closed', by: reverse, origin });
    }
  }

  /** By its ports and sequence number. */
  private isCopy(datagram: Datagram, { time }: Origin): boolean {
    return this.copies.isCopy(datagram, datagram.start, datagram.start + HEADER.acknowledgement, time);
  }

  private end(connection: TcpConnection, ending: Ending): void {
    if (connection.ended) return;
    connection.ended = true;
    connection.flush();
    connection.reader?.end(ending);
    connection.reader = undefined;
    connection.forward.sink = undefined;
    connection.backward.sink = undefined;
    const isRefusal = ending.kind === 'reset' && ending.by !== connection.opener;
    reportFailure(connection, isRefusal ? originOf(ending.origin) : undefined, this.listener.connectFailed);
  }

  private sweep(): void {
    const kept = new Map<number, TcpConnection>();
    this.count = 0;
    for (const [hash, first] of this.buckets) {
      let last: TcpConnection | undefined;
      for (let each: TcpConnection | undefined = first; each; each = each.nextInBucket) {
        if (each.ended || !each.wanted) {
          this.end(each, { kind: 'unfinished' });
          continue;
        }
        if (last) last.nextInBucket = each;
        else kept.set(hash, each);
        last = each;
        this.count++;
      }
      if (last) last.nextInBucket = undefined;
    }
    this.buckets = kept;
    this.sweepAt = this.count * 2 + CONNECTIONS_KEPT;
  }
}

/** Says so if the server has said nothing to a SYN but a `refusal`, or nothing at all to several. */
function reportFailure(connection: TcpConnection, refusal: Origin | undefined, report: OnConnectFailed): void {
  const { opener, syns } = connection;
  if (!opener) return;
  const server = connection.other(opener);
  if (server.packets > 0 || opener.packets > syns * 4 || (!refusal && syns < 2)) return;
  connection.nature.isSignalling = true;
  report(opener.sender, server.sender, connection.first, refusal);
}
