// Whose a tunnel is: by its end as signalled, else by a session's UE address inside it, else by who asks in it.
import { isIPv4 } from 'node:net';
import { formatIpv4, isInternal } from '../capture/address';
import type { Exchange, Tunnelled } from '../capture/traffic/tally';
import { TUNNEL_ENDS } from '../trace/captures/layout';
import { wordOf } from '../trace/dictionary';
import type { Session, Sessions } from './sessions';

export interface Owner {
  /** With no session known, the phone's address. */
  readonly key: Session | string;
  readonly isUplink: boolean;
}

interface Holder extends Owner {
  readonly key: Session;
  readonly time: number;
}

/** N3 may be captured on another host's clock. */
const SLACK_SECONDS = 2;

/** No answer is owed to these, and no phone goes by one. */
export const isLinkLocal = (address: string): boolean =>
  /^(?:fe80:|ff|::$|0\.0\.0\.0$|22[4-9]\.|23\d\.|255\.|169\.254\.|$)/.test(address);

/** A phone has a whole IPv6 prefix of 64 bits (TS 23.501, clause 5.8.2.2.3). */
export function phoneAt(address: string): string {
  if (!address.includes(':')) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return `${groups.slice(0, 4).join(':')}::`;
}

export class Owners {
  /** Each in order of time. A TEID or an address is given out again once it is free. */
  private readonly byEnd = new Map<string, Holder[]>();
  private readonly byAddress = new Map<string, Omit<Holder, 'isUplink'>[]>();
  /** What each phone's address goes by. Both addresses of a dual stack go by the same. */
  private phones: ReadonlyMap<string, string> | undefined;

  /** By session, its IPv4 address if that is known. */
  private readonly addressOf: Uint32Array;
  /** The phones that send, and on no tunnel that was signalled. */
  private strangers: ReadonlySet<string> | undefined;

  /** `since` is when the recording that holds the `tunnels` begins. */
  constructor(
    { rows, tunnels: signalled, addresses }: Sessions,
    private readonly tunnels: readonly Tunnelled[],
    private readonly since: number,
  ) {
    this.addressOf = rows.columns.address;
    const { session, end, address, teid, time } = signalled.columns;
    for (let row = 1; row < signalled.size; row++) {
      const isUplink = TUNNEL_ENDS[end[row] as number] === 'upf';
      const holder = { key: session[row] as number, isUplink, time: time[row] as number };
      add(this.byEnd, `${wordOf(addresses.words, address[row] as number)} ${teid[row]}`, holder);
    }
    for (let key = 1; key < rows.size; key++) {
      const [ipv4, ipv6] = [
        rows.columns.address[key],
        wordOf(addresses.words, rows.columns.ipv6Address[key] as number),
      ];
      const holder = { key, time: rows.columns.start[key] as number };
      if (ipv4) add(this.byAddress, formatIpv4(ipv4), holder);
      if (ipv6) add(this.byAddress, phoneAt(ipv6), holder);
    }
  }

  /** A TEID that passed from one session to another comes back in parts. */
  of<Tunnel extends Tunnelled>(tunnel: Tunnel): [Owner, Tunnel][] {
    const holders = this.holdersOf(tunnel).filter((holder) => !this.hasLost(holder, tunnel));
    const [only] = holders;
    if (only && holders.length === 1 && only.time <= tunnel.first.time + SLACK_SECONDS) return [[only, tunnel]];
    const unsignalled = this.byContents(tunnel);
    const parts = Map.groupBy(tunnel.exchanges, (exchange) => this.holderOf(exchange, holders) ?? unsignalled);
    const [whole = heldAt(holders, tunnel.first.time)] = parts.keys();
    if (parts.size <= 1) return whole ? [[whole, tunnel]] : [];
    return [...parts].flatMap(([owner, exchanges]) => {
      const packets = exchanges.reduce((sum, each) => sum + each.packets, 0);
      return owner ? [[owner, { ...tunnel, exchanges, packets, first: exchanges[0]?.first }] as [Owner, Tunnel]] : [];
    });
  }

  private holdersOf({ to, teid }: Tunnelled): Holder[] {
    return this.byEnd.get(`${to} ${teid}`) ?? [];
  }

  /**
   * A session of an earlier recording may have ended unseen, and its TEID have gone to another. Then the tunnel carries
   * another address, or the downlink of a phone whose uplink is not the session's.
   */
  private hasLost({ key, time, isUplink }: Holder, { exchanges }: Tunnelled): boolean {
    if (time >= this.since - SLACK_SECONDS) return false;
    const phones = exchanges
      .map(({ source, destination }) => (isUplink ? source : destination))
      .filter((phone) => isIPv4(phone) && !isLinkLocal(phone));
    const own = this.addressOf[key];
    const isAnothers = (phone: string): boolean => (own ? phone !== formatIpv4(own) : this.isStranger(phone));
    return phones.length > 0 && phones.every(isAnothers);
  }

  private isStranger(phone: string): boolean {
    this.strangers ??= this.findStrangers();
    return this.strangers.has(phone);
  }

  private findStrangers(): Set<string> {
    const sendersOn = (tunnels: readonly Tunnelled[]): Set<string> =>
      new Set(tunnels.flatMap(({ exchanges }) => exchanges.map(({ source }) => source)));
    const signalled = this.tunnels.filter((tunnel) => this.holdersOf(tunnel).length > 0);
    return sendersOn(this.tunnels).difference(sendersOn(signalled));
  }

  /** The UE address decides between two holders that are close in time. */
  private holderOf({ source, destination, first: { time } }: Exchange, holders: readonly Holder[]): Holder | undefined {
    const hasAddress = ({ key, isUplink }: Holder): boolean =>
      this.byAddress.get(phoneAt(isUplink ? source : destination))?.some((each) => each.key === key) ?? false;
    return heldAt(holders.filter(hasAddress), time) ?? heldAt(holders, time);
  }

  private byContents({ isUplink, exchanges }: Tunnelled): Owner | undefined {
    const ends = exchanges.flatMap(({ source, destination, first: { time } }) => [
      ...(isUplink === false ? [] : [{ address: phoneAt(source), isUplink: true, time }]),
      ...(isUplink === true ? [] : [{ address: phoneAt(destination), isUplink: false, time }]),
    ]);
    for (const { address, isUplink, time } of ends) {
      const holder = heldAt(this.byAddress.get(address), time);
      if (holder) return { key: holder.key, isUplink };
    }
    this.phones ??= phonesIn(this.tunnels);
    for (const { address, isUplink } of ends) {
      const key = this.phones.get(address);
      if (key) return { key, isUplink };
    }
    return undefined;
  }
}

function heldAt<Held extends { time: number }>(all: readonly Held[] | undefined, time: number): Held | undefined {
  return all?.findLast((each) => each.time <= time) ?? all?.find((each) => each.time <= time + SLACK_SECONDS);
}

function phonesIn(tunnels: readonly Tunnelled[]): Map<string, string> {
  const phones = new Map<string, string>();
  for (const tunnel of tunnels) {
    const own = tunnel.exchanges.flatMap((exchange) => phoneOf(tunnel, exchange) ?? []);
    const addresses = own.filter((address) => !isLinkLocal(address)).map(phoneAt);
    const ipv4 = addresses.find((address) => !address.includes(':'));
    for (const address of addresses)
      if (ipv4 && address.includes(':')) phones.set(address, ipv4);
      else if (!phones.has(address)) phones.set(address, address);
  }
  return phones;
}

/** Where the tunnel does not say which way it runs, the phone is the one that asks, unless it is the private end that is asked. */
function phoneOf({ isUplink }: Tunnelled, { source, destination, asks }: Exchange): string | undefined {
  if (isUplink !== undefined) return isUplink ? source : destination;
  return asks && (isInternal(source) || !isInternal(destination)) ? source : undefined;
}

export function add<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
