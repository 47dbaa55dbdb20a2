// Only traffic that expects an answer can go unanswered. This tells it from the rest, by its headers.
import { i32, u8, u16 } from '../bytes';
import { type Datagram, PROTOCOL } from '../ip';
import type { Exchange, Mark } from './tally';

export const ROLE = { other: 0, ask: 1, lookUp: 2, answer: 3, accept: 4, segment: 5 } as const;
export type Role = (typeof ROLE)[keyof typeof ROLE];

const TCP = { sequence: 4, flags: 13, syn: 0x02, reset: 0x04, ack: 0x10 } as const;
const DNS = { port: 53, flags: 10, isResponse: 0x80 } as const;
/** By type. Time Exceeded is the answer that a traceroute asks for. */
const ICMP: Readonly<Record<number, Role>> = { 8: ROLE.ask, 0: ROLE.answer, 11: ROLE.answer };
const ICMPV6: Readonly<Record<number, Role>> = { 128: ROLE.ask, 129: ROLE.answer, 3: ROLE.answer };
const PORT_UNREACHABLE = 0x0303;
const ASKS_KEPT = 4;
/** Closer together, they are one packet on two interfaces, or one question about two record types. */
const APART_SECONDS = 0.15;
/** Every path carries this much (RFC 8200, section 5). */
const LARGE_BYTES = 1280;
const STALLED_REPEATS = 3;

export function roleOf({ protocol, bytes, start, end, fragmentOffset }: Datagram): Role {
  if (fragmentOffset > 0 || end - start < 4) return ROLE.other;
  switch (protocol) {
    case PROTOCOL.tcp:
      return end - start > TCP.flags ? roleOfSegment(u8(bytes, start + TCP.flags)) : ROLE.other;
    case PROTOCOL.udp:
      if (end - start <= DNS.flags) return ROLE.other;
      if (u16(bytes, start) === DNS.port) return ROLE.answer;
      return u16(bytes, start + 2) === DNS.port && !(u8(bytes, start + DNS.flags) & DNS.isResponse)
        ? ROLE.lookUp
        : ROLE.other;
    case PROTOCOL.icmp:
      return u16(bytes, start) === PORT_UNREACHABLE ? ROLE.answer : (ICMP[u8(bytes, start)] ?? ROLE.other);
    case PROTOCOL.icmpv6:
      return ICMPV6[u8(bytes, start)] ?? ROLE.other;
    default:
      return ROLE.other;
  }
}

function roleOfSegment(flags: number): Role {
  if (flags & TCP.reset) return ROLE.answer;
  if (!(flags & TCP.syn)) return ROLE.segment;
  return flags & TCP.ack ? ROLE.accept : ROLE.ask;
}

const markOf = ({ frame, time }: Mark): Mark => ({ frame, time });

export class ExchangeCounter {
  readonly tally: Exchange;
  private large = { sequence: 0, repeats: 0, frame: 0, since: 0, time: 0 };

  constructor(source: string, destination: string, origin: Mark) {
    // biome-ignore format: one field a line would say no more.
    this.tally = {
      source, destination, packets: 0, first: markOf(origin), lastTime: 0, asks: 0, lookUps: 0, lastAsks: [], answers: 0,
      lastAnswer: undefined, accepts: 0, lastAccept: undefined, lastSegment: 0, stall: undefined, ttl: undefined,
    };
  }

  count(role: Role, datagram: Datagram, origin: Mark): void {
    const { tally } = this;
    tally.packets++;
    tally.lastTime = origin.time;
    if (role === ROLE.segment) this.segment(datagram, origin);
    else if (role === ROLE.ask || role === ROLE.lookUp) this.ask(role, datagram.ttl, origin);
    else if (role !== ROLE.other) {
      tally.answers++;
      tally.lastAnswer = markOf(origin);
      if (role !== ROLE.accept) return;
      tally.accepts++;
      tally.lastAccept = tally.lastAnswer;
    }
  }

  private ask(role: Role, ttl: number, origin: Mark): void {
    const { tally } = this;
    tally.asks++;
    if (role === ROLE.lookUp) tally.lookUps++;
    tally.ttl ??= { most: ttl, least: ttl };
    tally.ttl.most = Math.max(tally.ttl.most, ttl);
    tally.ttl.least = Math.min(tally.ttl.least, ttl);
    if (origin.time - (tally.lastAsks.at(-1)?.time ?? 0) < APART_SECONDS) return;
    if (tally.lastAsks.push(markOf(origin)) > ASKS_KEPT) tally.lastAsks.shift();
  }

  /** A sender that times out repeats its oldest segment, so a stall is one sequence number, several times in a row. */
  private segment({ bytes, start, end, missing }: Datagram, { frame, time }: Mark): void {
    const { large, tally } = this;
    tally.lastSegment = time;
    if (end + missing - start < LARGE_BYTES) return;
    const sequence = i32(bytes, start + TCP.sequence);
    if (sequence !== large.sequence) {
      large.sequence = sequence;
      large.repeats = 0;
      large.frame = frame;
      large.since = time;
    } else if (time - large.time < APART_SECONDS) return;
    else if (++large.repeats >= STALLED_REPEATS) tally.stall = { frame: large.frame, time: large.since, until: time };
    large.time = time;
  }
}
