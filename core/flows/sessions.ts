// PDU sessions, each seen on up to three planes and joined by its tunnel, its UE address or its id.
import { isIPv4 } from 'node:net';
import { numberOfIpv4 } from '../capture/address';
import type { Tunnel } from '../protocols/identities';
import { PLANES, type Plane } from '../protocols/messages';
import type { SessionItem } from '../protocols/ngap/sessions';
import type { Slice } from '../protocols/slices';
import { SESSION_COLUMNS, TUNNEL_ENDS, TUNNELS } from '../trace/captures/layout';
import { Dictionary } from '../trace/dictionary';
import { NumberMap } from '../trace/numbers';
import { Rows } from '../trace/rows';
import { PROCEDURES } from './procedure';
import type { Subscriber, Subscribers } from './subscribers';

/** A row of `Sessions`, or 0 for none. */
export type Session = number;

/** What one plane shows of a session that has just been established. */
export interface Established {
  readonly id?: number;
  readonly address?: number;
  readonly ipv6Address?: string;
  /** The UPF's ends. */
  readonly tunnels: readonly Tunnel[];
  readonly dnn?: string;
  readonly slice?: Slice;
}

/** TS 24.007, clause 11.2.3.1b. */
const HIGHEST_ID = 15;
const N4 = 1 << PLANES.indexOf('n4');

const COLUMNS = {
  ...SESSION_COLUMNS,
  /** A bit for each plane that has shown its establishment. */
  planes: 'u8',
  /** The latest row of `tunnels` for the gNB's end. */
  downlink: 'u32',
} as const;

export class Sessions {
  /** The DNS servers that any phone was given. */
  readonly nameServers = new Set<string>();
  readonly rows = new Rows(COLUMNS);
  readonly tunnels = new Rows(TUNNELS.columns);
  readonly dnns = new Dictionary();
  readonly slices = new Dictionary<Slice>();
  readonly addresses = new Dictionary();
  /** The latest session to have had each. An address or a tunnel is free again once that has ended. */
  private readonly byAddress = new NumberMap();
  private readonly byTunnel = new NumberMap();
  private readonly byId = new NumberMap();
  private highestId = 0;

  constructor(private readonly subscribers: Subscribers) {}

  /** Joins it to another plane's view of the same establishment, if there is one. Otherwise it is a new session. */
  establish(plane: Plane, subscriber: Subscriber, seen: Established, time: number): Session {
    const { id, address, ipv6Address, tunnels, dnn, slice } = seen;
    const bit = 1 << PLANES.indexOf(plane);
    const earlier = id === undefined ? 0 : this.withId(subscriber, id);
    let session = 0;
    for (const tunnel of tunnels) session ||= this.joined(this.byTunnel.get(this.keyOf(tunnel)), bit, subscriber, time);
    if (address !== undefined) session ||= this.joined(this.byAddress.get(address), bit, subscriber, time);
    session ||= this.joined(earlier, bit, subscriber, time) || this.begin(subscriber, time);
    if (earlier !== session) this.end(earlier, time);

    const { columns } = this.rows;
    (columns.planes[session] as number) |= bit;
    if (id !== undefined) this.number(session, subscriber, id);
    if (address !== undefined) this.byAddress.set(address, session);
    columns.address[session] ||= address ?? 0;
    columns.ipv6Address[session] ||= this.addresses.codeOf(ipv6Address);
    columns.dnn[session] ||= this.dnns.codeOf(dnn);
    columns.slice[session] ||= this.slices.codeOf(slice);
    for (const tunnel of tunnels) this.uplink(session, tunnel, time);
    return session;
  }

  /** The AMF sets up the resources of a session that exists. Whoever is given its tunnel is its holder. */
  resume(subscriber: Subscriber, id: number, tunnel: Tunnel, time: number): Session {
    const holder = this.live(this.byTunnel.get(this.keyOf(tunnel)));
    const isOwn = this.subscribers.merge(this.rows.columns.alias[holder] as number, subscriber);
    const session = isOwn ? holder : this.withId(subscriber, id) || this.begin(subscriber, time);
    this.number(session, subscriber, id);
    this.uplink(session, tunnel, time);
    return session;
  }

  describe(session: Session, { slice, fiveQi, uplinkRate, downlinkRate }: SessionItem): void {
    const { columns } = this.rows;
    columns.slice[session] ||= this.slices.codeOf(slice);
    columns.fiveQi[session] = fiveQi ?? 0;
    columns.uplinkRate[session] = uplinkRate ?? 0;
    columns.downlinkRate[session] = downlinkRate ?? 0;
  }

  /** N2 and N4 both tell where the downlink goes, and it moves with each handover and each return from idle. */
  downlink(session: Session, tunnel: Tunnel, time: number): void {
    if (session === 0) return;
    const { address, teid } = this.tunnels.columns;
    const latest = this.rows.columns.downlink[session] as number;
    if (teid[latest] === tunnel.teid && address[latest] === this.addresses.codeOf(tunnel.address)) return;
    this.rows.columns.downlink[session] = this.addTunnel(session, 'gnb', tunnel, time);
  }

  /** Each UPF on a path has a session of its own. One that sends into another's tunnel, for the same address, is the same phone's. */
  leadsInto(session: Session, tunnel: Tunnel): void {
    const next = this.live(this.byTunnel.get(this.keyOf(tunnel)));
    const { address, alias } = this.rows.columns;
    if (next !== 0 && address[next] !== 0 && address[next] === address[session])
      this.subscribers.merge(alias[next] as number, alias[session] as number);
  }

  hasAddress(address: string): boolean {
    return isIPv4(address) && this.live(this.byAddress.get(numberOfIpv4(address))) !== 0;
  }

  withId(subscriber: Subscriber, id: number): Session {
    return this.live(this.byId.get(this.idKeyOf(subscriber, id)));
  }

  end(session: Session, time: number): void {
    if (this.live(session)) this.rows.columns.end[session] = time;
  }

  forgetKeys(): void {
    for (const each of [this.byAddress, this.byTunnel, this.byId]) each.clear();
  }

  endAll(subscriber: Subscriber, time: number): void {
    for (let id = 1; id <= this.highestId; id++) this.end(this.withId(subscriber, id), time);
  }

  private live(session: Session): Session {
    return this.rows.columns.end[session] === 0 ? session : 0;
  }

  /**
   * A plane shows each establishment once, so a session that it has shown before is an older one, whose release was not
   * seen. Only N4 always shows the release: what it has not seen is trusted for as long as an establishment takes.
   */
  private joined(session: Session, bit: number, subscriber: Subscriber, time: number): Session {
    const { planes, start, alias } = this.rows.columns;
    const seenOn = planes[session] as number;
    if (!this.live(session) || seenOn === 0 || seenOn & bit) return 0;
    const isStale = !(seenOn & N4) && time - (start[session] as number) > PROCEDURES.pdu_session_establishment.timer;
    return !isStale && this.subscribers.merge(alias[session] as number, subscriber) ? session : 0;
  }

  private begin(subscriber: Subscriber, time: number): Session {
    const session = this.rows.add();
    this.rows.columns.alias[session] = subscriber;
    this.rows.columns.start[session] = time;
    return session;
  }

  private number(session: Session, subscriber: Subscriber, id: number): void {
    this.rows.columns.id[session] = id;
    this.byId.set(this.idKeyOf(subscriber, id), session);
    if (id > this.highestId) this.highestId = Math.min(id, HIGHEST_ID);
  }

  private uplink(session: Session, tunnel: Tunnel, time: number): void {
    const key = this.keyOf(tunnel);
    if (this.byTunnel.get(key) === session) return;
    this.byTunnel.set(key, session);
    this.addTunnel(session, 'upf', tunnel, time);
  }

  private addTunnel(session: Session, end: (typeof TUNNEL_ENDS)[number], tunnel: Tunnel, time: number): number {
    const row = this.tunnels.add();
    const { columns } = this.tunnels;
    columns.session[row] = session;
    columns.end[row] = TUNNEL_ENDS.indexOf(end);
    columns.address[row] = this.addresses.codeOf(tunnel.address);
    columns.teid[row] = tunnel.teid;
    columns.time[row] = time;
    return row;
  }

  private idKeyOf(subscriber: Subscriber, id: number): number {
    return id * 2 ** 32 + this.subscribers.rootOf(subscriber);
  }

  private keyOf({ address, teid }: Tunnel): number {
    return this.addresses.codeOf(address) * 2 ** 32 + teid;
  }
}
