// Counts one file's GTP-U (TS 29.281, clause 5.1), and the asks and answers that may be the same traffic on N6.
import { AddressBook } from '../address';
import { u8, u32 } from '../bytes';
import { Datagram } from '../ip';
import { LIMITS } from '../limits';
import { ExchangeCounter, ROLE, type Role, roleOf } from './exchange';
import type { Disowned, Mark, Tally, Tunnelled } from './tally';

const UDP_HEADER = 8;
const GTP = {
  type: 1,
  teid: 4,
  size: 8,
  optional: 4,
  versionMask: 0xf0,
  version1: 0x30,
  hasOptional: 0x07,
  hasExtension: 0x04,
} as const;
const TYPE = { errorIndication: 26, data: 255 } as const;
const SESSION_CONTAINER = 0x85;
const TEID_ELEMENT = 16;

/** By one number, and then by another. */
type ByTwo<Value> = Map<number, Map<number, Value>>;

interface Tunnel extends Omit<Tunnelled, 'exchanges'> {
  readonly fromId: number;
  readonly exchanges: ByTwo<ExchangeCounter>;
  /** Another host's packets into the same tunnel, as after a handover. */
  readonly next: Tunnel | undefined;
}

export class TrafficCounter {
  private readonly addresses = new AddressBook();
  private readonly inner = new Datagram();
  /** By the address that it goes to, and its TEID. */
  private readonly tunnels: ByTwo<Tunnel> = new Map();
  private readonly plain: ByTwo<ExchangeCounter> = new Map();
  private readonly disowned = new Map<string, Disowned>();
  private entries = 0;

  /** `outer` is UDP, to the port of GTP-U. */
  tunnelled(outer: Datagram, origin: Mark): void {
    const { bytes, end } = outer;
    const start = outer.start + UDP_HEADER;
    if (end - start < GTP.size || (u8(bytes, start) & GTP.versionMask) !== GTP.version1) return;
    const [flags, type] = [u8(bytes, start), u8(bytes, start + GTP.type)];
    const tunnel = type === TYPE.data ? this.tunnelOf(outer, u32(bytes, start + GTP.teid)) : undefined;
    let at = start + GTP.size + (flags & GTP.hasOptional ? GTP.optional : 0);
    // Each extension header ends in the type of the next.
    while (flags & GTP.hasExtension && at + 1 < end && u8(bytes, at - 1) !== 0 && u8(bytes, at) > 0) {
      if (tunnel && u8(bytes, at - 1) === SESSION_CONTAINER) tunnel.isUplink = u8(bytes, at + 1) >> 4 === 1;
      at += u8(bytes, at) * 4;
    }
    if (type === TYPE.errorIndication && at + 5 <= end && u8(bytes, at) === TEID_ELEMENT)
      this.disown(outer, u32(bytes, at + 1), origin);
    if (!tunnel) return;
    tunnel.packets++;
    if (this.inner.read(bytes, at, end, outer.missing))
      this.count(tunnel.exchanges, roleOf(this.inner), this.inner, origin);
  }

  untunnelled(datagram: Datagram, origin: Mark): void {
    const role = roleOf(datagram);
    if (role !== ROLE.segment && role !== ROLE.other) this.count(this.plain, role, datagram, origin);
  }

  tally(): Tally {
    const all = <Value>(values: ByTwo<Value>): Value[] => [...values.values()].flatMap((each) => [...each.values()]);
    const withOthers = (tunnel: Tunnel | undefined): Tunnel[] => (tunnel ? [...withOthers(tunnel.next), tunnel] : []);
    return {
      tunnels: all(this.tunnels)
        .flatMap(withOthers)
        .map(({ fromId: _, next: __, exchanges, ...tunnel }) => ({
          ...tunnel,
          exchanges: all(exchanges).map(({ tally }) => tally),
        })),
      disowned: [...this.disowned.values()],
      plain: all(this.plain).map(({ tally }) => tally),
      isPartial: this.entries >= LIMITS.trafficEntries,
    };
  }

  private tunnelOf(outer: Datagram, teid: number): Tunnel | undefined {
    const [fromId, toId] = [this.sourceOf(outer), this.destinationOf(outer)];
    const latest = this.tunnels.get(toId)?.get(teid | 0);
    for (let each = latest; each; each = each.next) if (each.fromId === fromId) return each;
    if (!this.hasRoom()) return undefined;
    const [from, to] = [this.textOf(fromId), this.textOf(toId)];
    const tunnel = { from, to, teid, packets: 0, isUplink: undefined, fromId, exchanges: new Map(), next: latest };
    return put(this.tunnels, toId, teid | 0, tunnel);
  }

  private count(exchanges: ByTwo<ExchangeCounter>, role: Role, datagram: Datagram, origin: Mark): void {
    const [source, destination] = [this.sourceOf(datagram), this.destinationOf(datagram)];
    let counter = exchanges.get(source)?.get(destination);
    if (!counter && this.hasRoom())
      counter = put(
        exchanges,
        source,
        destination,
        new ExchangeCounter(this.textOf(source), this.textOf(destination), origin),
      );
    counter?.count(role, datagram, origin);
  }

  private disown(outer: Datagram, teid: number, { frame, time }: Mark): void {
    const [by, mark] = [this.textOf(this.sourceOf(outer)), { frame, time }];
    const earlier = this.disowned.get(`${by} ${teid}`);
    if (earlier || this.hasRoom())
      this.disowned.set(`${by} ${teid}`, {
        by,
        teid,
        count: (earlier?.count ?? 0) + 1,
        first: earlier?.first ?? mark,
        last: mark,
      });
  }

  private hasRoom(): boolean {
    return this.entries < LIMITS.trafficEntries && ++this.entries > 0;
  }

  private sourceOf({ header, sourceAt, addressSize }: Datagram): number {
    return this.addresses.id(header, sourceAt, addressSize);
  }

  private destinationOf({ header, destinationAt, addressSize }: Datagram): number {
    return this.addresses.id(header, destinationAt, addressSize);
  }

  private textOf(id: number): string {
    return this.addresses.endpoint(id, 0).address;
  }
}

function put<Value>(values: ByTwo<Value>, first: number, second: number, value: Value): Value {
  values.set(first, (values.get(first) ?? new Map<number, Value>()).set(second, value));
  return value;
}
