// The counts of every exchange at one capture point.
import type { AddressBook } from '../address';
import { type Carried, COPY_SECONDS, ROLE, SERVICE } from './carried';
import type { Conversations } from './conversations';
import { mix, Records } from './records';
import { followStream, repetitionOf, SEGMENT } from './stream';
import { ASKS_KEPT, type Exchange, type Mark, SERVICES, type Service } from './tally';

/** Where each number lies in a record, those of every packet first. A mark takes two: its frame and its time. */
// biome-ignore format: one field a line would say no more.
const AT = {
  key: 0, source: 1, destination: 2, packets: 3, lastTime: 4, lastSegment: 5, data: 6, large: 7, stream: 8, stalled: 16,
  lastPrint: 17, lastPrintTime: 18, answers: 19, lastAnswer: 20, paired: 22, seconds: 23, accepts: 24, failures: 25,
  asks: 26, waiting: 27, firstWaiting: 28, mostTtl: 30, leastTtl: 31, skipped: 32, kept: 33, lapse: 34,
  lapseCount: 36, lapseUntil: 37, resent: 38, gaps: 39, lastResent: 40, stall: 42, stallUntil: 44, first: 45,
  failing: 47, repeats: 48, lastAsks: 49, width: 49 + 2 * ASKS_KEPT,
} as const;
/** The low bits of a record's first key. The rest is its tunnel's number. */
const KIND = { service: 3, ipv6: 4, rest: 8, bits: 4 } as const;
/** Closer together, they are one question about two record types. */
const APART_SECONDS = 0.15;
/** With its headers and a tunnel's, it is more than the 1,280 bytes that every path carries (RFC 8200, section 5). */
export const LARGE_BYTES = 1180;
const STALLED_REPEATS = 2;

interface Pairing {
  hasAnswers: boolean;
  own: number;
}

export class Exchanges {
  private readonly records = new Records(AT.width);
  /**
   * By side. An answer may be in another file than its ask: the next one, or the other direction's. But a file that has
   * answers, and the same asks as another, is a second capture point. Its `own` is then its salt, and pairs them apart.
   */
  private readonly pairing: Pairing[] = [0, 1].map(() => ({ hasAnswers: false, own: 0 }));

  /** How often the numbering of pings has been begun afresh. */
  private breaks = 0;

  /** `salt` tells this point's packets from their copies at another. */
  constructor(private readonly salt: number) {}

  get size(): number {
    return this.records.size;
  }

  /** Pings that are missing from here on may have been in a file that is missing. */
  forgetNumbering(): void {
    this.breaks++;
  }

  /** A packet's record in a tunnel, or 0. */
  find(tunnel: number, packet: Carried): number {
    return this.records.find((tunnel << KIND.bits) | kindOf(packet), packet.source, packet.destination);
  }

  holds(at: number, tunnel: number, packet: Carried): boolean {
    return this.records.has(at, (tunnel << KIND.bits) | kindOf(packet), packet.source, packet.destination);
  }

  add(tunnel: number, packet: Carried, origin: Mark): number {
    return this.begin(tunnel, kindOf(packet), packet.source, packet.destination, origin);
  }

  /** The record for whatever is past the limit on pairs. */
  restOf(tunnel: number, { service }: Carried, origin: Mark): number {
    const kind = service | KIND.rest;
    return this.records.find((tunnel << KIND.bits) | kind, 0, 0) || this.begin(tunnel, kind, 0, 0, origin);
  }

  /** True if the packet shows that its sender hears the other end. `side` tells N3 from N6. */
  count(at: number, packet: Carried, origin: Mark, conversations: Conversations, side: number): boolean {
    const { values } = this.records;
    const { role } = packet;
    (values[at + AT.packets] as number)++;
    values[at + AT.lastTime] = origin.time;
    if (role === ROLE.segment) return this.segment(at, packet, origin, conversations);
    if (role === ROLE.ask) this.ask(at, packet, origin, conversations, side);
    else if (role > ROLE.ask) this.answer(at, packet, origin, conversations, side);
    return role > ROLE.ask;
  }

  /** Each with its tunnel. */
  *tallies(addresses: AddressBook): Generator<[tunnel: number, exchange: Exchange]> {
    const { values } = this.records;
    for (const at of this.records.all()) {
      const get = (field: number): number => values[at + field] as number;
      yield [get(AT.key) >> KIND.bits, exchangeOf(get, addresses)];
    }
  }

  private begin(tunnel: number, kind: number, source: number, destination: number, origin: Mark): number {
    const at = this.records.add((tunnel << KIND.bits) | kind, source, destination);
    mark(this.records.values, at + AT.first, origin);
    return at;
  }

  private ask(at: number, packet: Carried, origin: Mark, conversations: Conversations, side: number): void {
    const { values } = this.records;
    const pairing = this.pairing[side] as Pairing;
    const shared = mix(mix(packet.outward, side), packet.token);
    if (pairing.own === 0 && pairing.hasAnswers && conversations.isSeenElsewhere(shared, origin.time, this.salt))
      pairing.own = this.salt;
    const print = shared ^ pairing.own;
    values[at + AT.mostTtl] = Math.max(values[at + AT.mostTtl] as number, packet.ttl);
    values[at + AT.leastTtl] = Math.min(values[at + AT.leastTtl] || packet.ttl, packet.ttl);
    if (isCopy(values, at, print, origin.time)) return;
    if (values[at + AT.asks] === 0 || !conversations.isWaiting(values[at + AT.lastPrint] as number))
      this.endWaiting(at, origin);
    (values[at + AT.waiting] as number)++;
    (values[at + AT.asks] as number)++;
    if (packet.service === SERVICE.echo)
      (values[at + AT.skipped] as number) += conversations.skippedBefore(
        packet,
        mix(at + this.salt, this.breaks),
        origin.time,
      );
    else if (conversations.isRepeat(packet, at + this.salt, origin.time)) (values[at + AT.repeats] as number)++;
    values[at + AT.lastPrint] = print;
    values[at + AT.lastPrintTime] = origin.time;
    conversations.ask(print, origin.time, this.salt);
    this.keepAsk(at, origin);
  }

  /** The ask before this one was answered. */
  private endWaiting(at: number, origin: Mark): void {
    const { values } = this.records;
    const unanswered = (values[at + AT.waiting] as number) - 1;
    if (unanswered > (values[at + AT.lapseCount] as number)) {
      values.copyWithin(at + AT.lapse, at + AT.firstWaiting, at + AT.firstWaiting + 2);
      values[at + AT.lapseCount] = unanswered;
      values[at + AT.lapseUntil] = values[at + AT.lastPrintTime] as number;
    }
    values[at + AT.waiting] = 0;
    mark(values, at + AT.firstWaiting, origin);
  }

  private keepAsk(at: number, origin: Mark): void {
    const { values } = this.records;
    const kept = values[at + AT.kept] as number;
    const latest = values[at + AT.lastAsks + 2 * ((kept + ASKS_KEPT - 1) % ASKS_KEPT) + 1] as number;
    if (origin.time - latest < APART_SECONDS) return;
    mark(values, at + AT.lastAsks + 2 * (kept % ASKS_KEPT), origin);
    values[at + AT.kept] = kept + 1;
  }

  private answer(at: number, packet: Carried, origin: Mark, conversations: Conversations, side: number): void {
    const { values } = this.records;
    const pairing = this.pairing[side] as Pairing;
    const print = mix(mix(packet.inward, side), packet.token) ^ pairing.own;
    pairing.hasAnswers = true;
    if (isCopy(values, at, print, origin.time)) return;
    const seconds = conversations.answer(print, origin.time);
    const isRepeat = values[at + AT.lastPrint] === print;
    // An exchange that also asks needs these for its asks.
    if (values[at + AT.asks] === 0) {
      values[at + AT.lastPrint] = print;
      values[at + AT.lastPrintTime] = origin.time;
    }
    (values[at + AT.answers] as number)++;
    mark(values, at + AT.lastAnswer, origin);
    if (packet.role === ROLE.accept) (values[at + AT.accepts] as number)++;
    if (packet.role === ROLE.failure) (values[at + AT.failures] as number)++;
    values[at + AT.failing] = packet.role === ROLE.failure ? (values[at + AT.failing] as number) + 1 : 0;
    if (seconds < 0) return;
    (values[at + AT.paired] as number)++;
    // A repeated answer tells nothing of the round trip, so it counts as an average one.
    const average = (values[at + AT.seconds] as number) / Math.max(1, (values[at + AT.paired] as number) - 1);
    (values[at + AT.seconds] as number) += isRepeat ? average : seconds;
  }

  /** A keep-alive has no data, or one byte (RFC 9293, section 3.8.4). */
  private segment(at: number, packet: Carried, origin: Mark, conversations: Conversations): boolean {
    const { values } = this.records;
    if (packet.length > 1) {
      const nature = followStream(values, at + AT.stream, packet, origin, conversations.streams, this.salt);
      if (nature === SEGMENT.copy) return false;
      (values[at + AT.data] as number)++;
      if (nature >= SEGMENT.resent) {
        this.resend(at, nature, packet, origin);
        return false;
      }
      if (nature === SEGMENT.afterGap) (values[at + AT.gaps] as number)++;
      if (packet.length >= LARGE_BYTES) (values[at + AT.large] as number)++;
      if (values[at + AT.stalled] !== 0 && values[at + AT.stalled] === packet.outward) values[at + AT.stalled] = 0;
    }
    values[at + AT.lastSegment] = origin.time;
    return true;
  }

  /** A sender that times out repeats its oldest segment, so a stall is one sequence number, several times in a row. */
  private resend(at: number, nature: number, packet: Carried, origin: Mark): void {
    const { values } = this.records;
    mark(values, at + AT.lastResent, origin);
    if (nature === SEGMENT.resent) {
      (values[at + AT.resent] as number)++;
      if (values[at + AT.stalled] === packet.outward) values[at + AT.stalled] = 0;
      return;
    }
    this.keepAsk(at, origin);
    const { repeats, since } = repetitionOf(values, at + AT.stream);
    if (packet.length < LARGE_BYTES || repeats <= STALLED_REPEATS) return;
    values[at + AT.stalled] = packet.outward;
    mark(values, at + AT.stall, since);
    values[at + AT.stallUntil] = origin.time;
  }
}

const kindOf = ({ service, isIpv6 }: Carried): number => (isIpv6 ? service | KIND.ipv6 : service);

const isCopy = (values: Float64Array, at: number, print: number, time: number): boolean =>
  values[at + AT.lastPrint] === print && time - (values[at + AT.lastPrintTime] as number) < COPY_SECONDS;

export function mark(values: Float64Array, at: number, { frame, time }: Mark): void {
  values[at] = frame;
  values[at + 1] = time;
}

function exchangeOf(get: (field: number) => number, addresses: AddressBook): Exchange {
  const markAt = (field: number): Mark => ({ frame: get(field), time: get(field + 1) });
  const [kind, kept] = [get(AT.key), get(AT.kept)];
  const addressAt = (field: number): string =>
    kind & KIND.rest ? '' : addresses.textOf(get(field), (kind & KIND.ipv6) !== 0);
  const lastAsks: Mark[] = [];
  for (let ask = Math.max(0, kept - ASKS_KEPT); ask < kept; ask++)
    lastAsks.push(markAt(AT.lastAsks + 2 * (ask % ASKS_KEPT)));
  const lapse = get(AT.lapseCount)
    ? { ...markAt(AT.lapse), count: get(AT.lapseCount), until: get(AT.lapseUntil) }
    : undefined;
  return {
    source: addressAt(AT.source),
    destination: addressAt(AT.destination),
    service: SERVICES[kind & KIND.service] as Service,
    phone: undefined,
    isInward: undefined,
    packets: get(AT.packets),
    first: markAt(AT.first),
    lastTime: get(AT.lastTime),
    lastAsks,
    lastSegment: get(AT.lastSegment),
    asks: get(AT.asks)
      ? {
          count: get(AT.asks),
          skipped: get(AT.skipped),
          repeats: get(AT.repeats),
          waiting: get(AT.waiting),
          waitingSince: markAt(AT.firstWaiting),
          lapse,
          mostTtl: get(AT.mostTtl),
          leastTtl: get(AT.leastTtl),
        }
      : undefined,
    answers: get(AT.answers)
      ? {
          count: get(AT.answers),
          last: markAt(AT.lastAnswer),
          paired: get(AT.paired),
          seconds: get(AT.seconds),
          accepts: get(AT.accepts),
          failures: get(AT.failures),
          failing: get(AT.failing),
        }
      : undefined,
    data: get(AT.data)
      ? {
          count: get(AT.data),
          large: get(AT.large),
          resent: get(AT.resent),
          gaps: get(AT.gaps),
          lastResent: get(AT.lastResent) ? markAt(AT.lastResent) : undefined,
          stall: get(AT.stalled) ? { ...markAt(AT.stall), until: get(AT.stallUntil) } : undefined,
        }
      : undefined,
  };
}
