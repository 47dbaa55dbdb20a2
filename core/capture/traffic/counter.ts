// Counts GTP-U by tunnel, and what may be the same traffic on N6, in one file or in several that follow each other.
import { AddressBook } from '../address';
import { Datagram, PROTOCOL } from '../ip';
import { LIMITS } from '../limits';
import type { Packet } from '../packet';
import { Bookmarks } from './bookmarks';
import { Carried, ROLE } from './carried';
import { Conversations, NO_PHONE } from './conversations';
import { Exchanges, LARGE_BYTES, mark } from './exchange';
import { DIRECTION, GTP_TYPE, GtpHeader } from './gtp';
import { Landmarks } from './landmarks';
import { Mishaps } from './mishaps';
import { Records } from './records';
import { type Exchange, type Mark, type Tally, type Tunnelled, withMarks } from './tally';

/** Where each number lies in a tunnel's record. What is outside any tunnel has one too, for each phone behind NAT. */
// biome-ignore format: one field a line would say no more.
const AT = {
  from: 0, to: 1, teid: 2, packets: 3, direction: 4, latest: 5, lastHeard: 6, quietStart: 7, quietEnd: 8, exchanges: 9,
  first: 10, ended: 12, isIpv6: 14, isPlain: 15, firstHeard: 16, width: 17,
} as const;
const SIDE = { tunnelled: 0, plain: 1 } as const;
/** In place of a TEID, beside a phone's address in place of both hosts'. */
const PLAIN = { outward: -1, inward: -2 } as const;

/** What the counters of all files share. */
export class Shared {
  readonly addresses = new AddressBook();
  readonly conversations = new Conversations();
  hasTunnels = false;
}

/** Only a file that was just read has bookmarks. */
export type Carriage = Tally & { readonly bookmarks?: Bookmarks };

/** A frame is counted from this times its file's place in the series. */
const FILE_FRAMES = 2 ** 32;
/** With this long between two files, there may have been another. */
const SEAM_SECONDS = 0.5;

const mayStall = ({ role, length }: Carried): boolean => role === ROLE.segment && length >= LARGE_BYTES;

let counters = 0;

export class TrafficCounter {
  private readonly mishaps = new Mishaps();
  private readonly files: string[] = [];
  private readonly here = { frame: 0, time: 0 };
  /** These two are of the latest file alone. */
  private bookmarks = new Bookmarks();
  private landmarks = { tunnelled: new Landmarks(), plain: new Landmarks() };
  private readonly gtp = new GtpHeader();
  private readonly inner = new Datagram();
  private readonly carried = new Carried();
  private readonly tunnels = new Records(AT.width);
  private readonly exchanges = new Exchanges(Math.imul(++counters, 0x01000193));
  private addresses = new AddressBook();
  private isPartial = false;

  get isIdle(): boolean {
    return this.here.frame === 0;
  }

  /** `outer` is GTP-U. */
  tunnelled(outer: Datagram, packet: Packet, shared: Shared): void {
    const { gtp } = this;
    const origin = this.pass(packet);
    if (!gtp.read(outer)) return;
    if (gtp.type < GTP_TYPE.endMarker) {
      this.mishaps.signal(outer, gtp, origin);
      return;
    }
    this.addresses = shared.addresses;
    shared.hasTunnels = true;
    const tunnel = this.tunnelOf(outer, origin);
    if (tunnel === 0) return;
    if (gtp.type === GTP_TYPE.endMarker) mark(this.tunnels.values, tunnel + AT.ended, origin);
    else this.carry(tunnel, outer, origin, shared);
  }

  private carry(tunnel: number, outer: Datagram, origin: Mark, shared: Shared): void {
    const { gtp, inner, carried } = this;
    const { values } = this.tunnels;
    (values[tunnel + AT.packets] as number)++;
    if (gtp.direction !== DIRECTION.unknown) values[tunnel + AT.direction] = gtp.direction;
    if (!inner.read(outer.bytes, gtp.end, outer.end, outer.missing)) return;
    carried.read(inner, shared.addresses);
    const exchange = this.exchangeOf(tunnel, origin, LIMITS.tunnelExchanges);
    if (this.exchanges.count(exchange, carried, origin, shared.conversations, SIDE.tunnelled))
      this.hear(tunnel, origin.time);
    else if (carried.role === ROLE.ask) {
      shared.conversations.leaveTunnel(carried, origin.time);
      this.landmarks.tunnelled.offer(carried, origin.time);
    } else if (carried.role === ROLE.report) this.mishaps.icmp(inner, origin, true);
  }

  /**
   * Until a tunnel is seen, only asks, answers and the segments that can stall count, which costs a capture of signalling
   * little. True for a phone's ask.
   */
  untunnelled(datagram: Datagram, packet: Packet, { addresses, conversations, hasTunnels }: Shared): boolean {
    const { carried } = this;
    const { protocol } = datagram;
    if (protocol === PROTOCOL.sctp) return false;
    const origin = this.pass(packet);
    if (protocol === PROTOCOL.icmp || protocol === PROTOCOL.icmpv6) this.mishaps.icmp(datagram, origin, false);
    this.addresses = addresses;
    carried.read(datagram, addresses);
    if (!hasTunnels && carried.role < ROLE.ask && !mayStall(carried)) return false;
    if (carried.role === ROLE.ask) this.landmarks.plain.offer(carried, origin.time);
    const phone = carried.isIpv6 ? NO_PHONE : conversations.phoneBehind(carried, origin.time);
    const way = phone !== NO_PHONE && conversations.isInward ? PLAIN.inward : PLAIN.outward;
    const place = this.tunnels.find(phone, phone, way) || this.begin(phone, phone, way, origin);
    const isPhones = !carried.isIpv6 && conversations.hasCrossed;
    if (place === 0) return isPhones;
    this.tunnels.values[place + AT.isPlain] = 1;
    const most = phone === NO_PHONE ? LIMITS.trafficEntries / 2 : LIMITS.tunnelExchanges;
    this.exchanges.count(this.exchangeOf(place, origin, most), carried, origin, conversations, SIDE.plain);
    return isPhones;
  }

  /** Whatever follows a link's header and is not IP. */
  notIp(bytes: Buffer, at: number, end: number, packet: Packet): void {
    this.mishaps.arp(bytes, at, end, this.pass(packet));
  }

  /** Gives what is that file's own, with no counts. The packets of the next may follow. */
  endFile(name: string): Carriage {
    const { bookmarks, landmarks } = this;
    this.files.push(name);
    this.bookmarks = new Bookmarks();
    this.landmarks = { tunnelled: new Landmarks(), plain: new Landmarks() };
    return {
      tunnels: [],
      plain: [],
      disowned: [],
      bounced: [],
      probed: [],
      isPartial: false,
      landmarks: { tunnelled: landmarks.tunnelled.tally(), plain: landmarks.plain.tally() },
      bookmarks,
    };
  }

  /** Of all the files that have ended. */
  tally(): Omit<Tally, 'landmarks'> {
    const { addresses, isPartial } = this;
    const { values } = this.tunnels;
    const [tunnels, plain] = [new Map<number, Tunnelled>(), [] as Exchange[]];
    for (const at of this.tunnels.all()) if (!values[at + AT.isPlain]) tunnels.set(at, this.tunnelAt(at));
    for (const [number, exchange] of this.exchanges.tallies(addresses)) {
      const at = number * AT.width;
      const phone = values[at + AT.from] as number;
      const tunnel = tunnels.get(at);
      if (!tunnel && phone !== NO_PHONE) {
        exchange.phone = addresses.textOf(phone, false);
        exchange.isInward = values[at + AT.teid] === PLAIN.inward;
      }
      (tunnel?.exchanges ?? plain).push(exchange);
    }
    const tally = { tunnels: [...tunnels.values()], plain, ...this.mishaps.tally(), isPartial };
    return this.files.length > 1 ? withMarks(tally, (each) => this.placeInItsFile(each)) : tally;
  }

  private pass(packet: Packet): Mark {
    const { here } = this;
    this.bookmarks.pass(packet);
    const first = this.files.length * FILE_FRAMES;
    if (here.frame < first && packet.time - here.time > SEAM_SECONDS) this.exchanges.forgetNumbering();
    here.frame = first + packet.frame;
    here.time = packet.time;
    return here;
  }

  private placeInItsFile(counted: Mark): void {
    if (counted.frame < FILE_FRAMES) return;
    counted.file = this.files[Math.floor(counted.frame / FILE_FRAMES)];
    counted.frame %= FILE_FRAMES;
  }

  private tunnelOf({ header, sourceAt, addressSize }: Datagram, origin: Mark): number {
    const from = this.addresses.id(header, sourceAt, addressSize) | 0;
    const to = this.addresses.id(header, sourceAt + addressSize, addressSize) | 0;
    const known = this.tunnels.find(from, to, this.gtp.teid);
    if (known !== 0) return known;
    const at = this.begin(from, to, this.gtp.teid, origin);
    this.tunnels.values[at + AT.isIpv6] = Number(addressSize > 4);
    return at;
  }

  /** 0 past the limit. */
  private begin(from: number, to: number, teid: number, origin: Mark): number {
    this.isPartial = this.tunnels.size >= LIMITS.trafficEntries;
    if (this.isPartial) return 0;
    const at = this.tunnels.add(from, to, teid);
    mark(this.tunnels.values, at + AT.first, origin);
    return at;
  }

  /** Most packets are of the same exchange as the one before them in their tunnel, which saves a search. */
  private exchangeOf(at: number, origin: Mark, most: number): number {
    const { values } = this.tunnels;
    const latest = (values[at + AT.latest] as number) | 0;
    if (latest !== 0 && this.exchanges.holds(latest, (at / AT.width) | 0, this.carried)) return latest;
    const found = this.search(at, origin, most);
    values[at + AT.latest] = found;
    return found;
  }

  /** So that memory follows sessions, only `most` exchanges in a tunnel are followed one by one. */
  private search(at: number, origin: Mark, most: number): number {
    const { exchanges, carried } = this;
    const number = (at / AT.width) | 0;
    const known = exchanges.find(number, carried);
    if (known !== 0) return known;
    const { values } = this.tunnels;
    if ((values[at + AT.exchanges] as number) >= most || exchanges.size >= LIMITS.trafficEntries)
      return exchanges.restOf(number, carried, origin);
    (values[at + AT.exchanges] as number)++;
    return exchanges.add(number, carried, origin);
  }

  private hear(at: number, time: number): void {
    const { values } = this.tunnels;
    const last = values[at + AT.lastHeard] || time;
    if (last === time) values[at + AT.firstHeard] ||= time;
    values[at + AT.lastHeard] = time;
    if (time - last <= (values[at + AT.quietEnd] as number) - (values[at + AT.quietStart] as number)) return;
    values[at + AT.quietStart] = last;
    values[at + AT.quietEnd] = time;
  }

  private tunnelAt(at: number): Tunnelled {
    const get = (field: number): number => this.tunnels.values[at + field] as number;
    const markAt = (field: number): Mark => ({ frame: get(field), time: get(field + 1) });
    const addressAt = (field: number): string => this.addresses.textOf(get(field), get(AT.isIpv6) === 1);
    return {
      from: addressAt(AT.from),
      to: addressAt(AT.to),
      teid: get(AT.teid) >>> 0,
      packets: get(AT.packets),
      first: markAt(AT.first),
      isUplink: get(AT.direction) === DIRECTION.unknown ? undefined : get(AT.direction) === DIRECTION.up,
      ended: get(AT.ended) ? markAt(AT.ended) : undefined,
      heard: get(AT.lastHeard) ? { start: get(AT.firstHeard), end: get(AT.lastHeard) } : undefined,
      quiet: get(AT.quietEnd) ? { start: get(AT.quietStart), end: get(AT.quietEnd) } : undefined,
      exchanges: [],
    };
  }
}
