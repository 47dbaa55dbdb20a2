import { isInternal } from '../../capture/address';
import type { Budget } from '../../capture/budget';
import { u8, u16 } from '../../capture/bytes';
import type { Origin } from '../../capture/packet';
import type { Ending, TcpConnection } from '../../capture/tcp';
import type { ByteSink, TcpStream } from '../../capture/tcp-stream';
import type { Losses } from '../losses';
import type { HttpContext } from './context';
import { Conversation } from './conversation';
import type { Body, HttpListener } from './exchange';
import type { Headers } from './headers';
import { Http1Reader, startsLikeHttp1, Turns } from './http1';
import { Http2Reader } from './http2';
import { findFrame, PREFACE, startsWithPreface } from './http2-frames';

/** A connection joined in the middle of a long body gets this many segments to show a message boundary. */
const SEGMENTS_TRIED = 64;
const SEGMENTS_SEARCHED = 4;
const DATABASE_PORTS: readonly number[] = [2379, 3306, 5432, 6379, 27017];
const TLS = { firstType: 20, lastType: 23, major: 3, longestRecord: 18_432 } as const;

export interface HttpOptions {
  readonly budget: Budget;
  readonly losses: Losses;
  readonly keepAllHeaders: boolean;
}

type Reader = Http1Reader | Http2Reader;

/** Works out from its bytes whether a TCP connection is HTTP/2, HTTP/1.1, TLS or something else, and reads it. */
export class HttpConnection implements HttpContext {
  readonly budget: Budget;
  readonly keepAllHeaders: boolean;
  readonly conversation: Conversation;
  private readers: readonly [forward: Reader, backward: Reader] | undefined;
  private tried = 0;
  /** The first bytes of a connection, while they are too few to tell anything. */
  private opening: Buffer | undefined;

  constructor(
    private readonly connection: TcpConnection,
    listener: HttpListener,
    private readonly options: HttpOptions,
  ) {
    this.budget = options.budget;
    this.keepAllHeaders = options.keepAllHeaders;
    this.conversation = new Conversation(connection, listener);
    for (const stream of [connection.forward, connection.backward]) stream.sink = this.sniffer(stream);
  }

  message(from: TcpStream, stream: number, headers: Headers, origin: Origin, body: Body | undefined): void {
    const { readers } = this;
    // A server may answer before the request's body has ended.
    if (readers && from !== this.conversation.client) {
      const opposite = readers[from === this.connection.forward ? 1 : 0];
      if (opposite instanceof Http2Reader) opposite.streams.release(stream);
    }
    this.conversation.message(from, stream, headers, origin, body);
    if (headers.partial && this.connection.wanted) this.options.losses.partialHeader(origin);
  }

  malformed(origin: Origin): void {
    if (this.connection.wanted) this.options.losses.malformed('HTTP', origin);
  }

  gap(origin: Origin): void {
    if (this.connection.wanted) this.options.losses.gap(origin);
  }

  end(ending: Ending): void {
    for (const reader of this.readers ?? []) reader.close();
    this.conversation.end(ending);
  }

  private sniffer(from: TcpStream): ByteSink {
    let first = true;
    return {
      data: (bytes, start, end, origin) => {
        const held = from === this.connection.opener ? this.opening : undefined;
        const segment = held ? Buffer.concat([held, bytes.subarray(start, end)]) : bytes.subarray(start, end);
        if (
          first &&
          from === this.connection.opener &&
          segment.length < PREFACE.length &&
          !startsLikeHttp1(segment, 0, segment.length)
        ) {
          this.opening = Buffer.from(segment);
          return;
        }
        if (held) this.opening = undefined;
        this.sniff(from, segment, first && from.sawSyn, origin);
        first = false;
      },
      gap: () => {
        first = false;
        this.opening = undefined;
      },
    };
  }

  private sniff(from: TcpStream, segment: Buffer, atFirstByte: boolean, origin: Origin): void {
    const { length } = segment;
    const clean = atFirstByte && this.tried === 0;
    if (length >= PREFACE.length && startsWithPreface(segment, 0, length)) this.readHttp2(clean);
    else if (startsLikeHttp1(segment, 0, length)) this.readHttp1(clean);
    else if (isTlsRecord(segment)) this.noteTls(from, segment, origin);
    else if (findFrame(segment, 0, length, this.tried < SEGMENTS_SEARCHED) !== -1) this.readHttp2(clean);
    else if (++this.tried >= SEGMENTS_TRIED) this.install(undefined);
    if (!this.readers) return;
    const { opener } = this.connection;
    if (this.opening && opener) opener.sink?.data(this.opening, 0, this.opening.length, origin);
    from.sink?.data(segment, 0, length, origin);
  }

  private readHttp2(fromFirstByte: boolean): void {
    const { forward, backward } = this.connection;
    this.install([new Http2Reader(forward, this, fromFirstByte), new Http2Reader(backward, this, fromFirstByte)]);
  }

  private readHttp1(fromFirstByte: boolean): void {
    const { forward, backward } = this.connection;
    // After an upgrade to h2c, the request that asked for it is answered on stream 1, which is also its turn.
    const turns = new Turns((rest, origin) => {
      const { client } = this.conversation;
      this.readHttp2(true);
      if (client && rest.length > 0) this.connection.other(client).sink?.data(rest, 0, rest.length, origin);
    });
    this.install([
      new Http1Reader(forward, this, turns, fromFirstByte),
      new Http1Reader(backward, this, turns, fromFirstByte),
    ]);
  }

  private noteTls(from: TcpStream, segment: Buffer, origin: Origin): void {
    const { connection } = this;
    const ends = [from.sender, connection.other(from).sender].sort((a, b) => a.port - b.port);
    const server = connection.opener ? connection.other(connection.opener).sender : ends[0];
    const couldBeSbi = ends.every(({ address }) => isInternal(address)) || segment.includes('3gppnetwork.org');
    if (server && couldBeSbi && !DATABASE_PORTS.includes(server.port)) this.options.losses.encrypted(server, origin);
    this.install(undefined);
  }

  private install(readers: readonly [Reader, Reader] | undefined): void {
    this.readers = readers;
    this.connection.forward.sink = readers?.[0];
    this.connection.backward.sink = readers?.[1];
  }
}

/** RFC 8446, section 5.1. */
function isTlsRecord(segment: Buffer): boolean {
  if (segment.length < 5 || u8(segment, 0) < TLS.firstType || u8(segment, 0) > TLS.lastType) return false;
  return u8(segment, 1) === TLS.major && u8(segment, 2) <= 4 && u16(segment, 3) <= TLS.longestRecord;
}
