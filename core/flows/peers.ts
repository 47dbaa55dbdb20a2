import { type Endpoint, formatEndpoint } from '../capture/address';
import { type Origin, originOf } from '../capture/packet';
import type { Plane } from '../protocols/messages';
import type { Location } from '../protocols/ngap/elements';
import type { Subscriber } from './subscribers';

/** Every process on a host sends from these. */
export const SHARED_ADDRESSES: readonly string[] = ['127.0.0.1', '::1', ''];

/** One end of some messages. An element can be several: where it listens on each plane, and where it calls from. */
export class Party {
  /** A role that it has shown beyond doubt: by NGAP, by PFCP, by relaying, or in its own requests. */
  shown: string | undefined;
  name: string | undefined;
  gnbId: number | undefined;
  /** It is another address of that one, as a UPF's N3 is of its N4. */
  sameAs: Party | undefined;
  firstHeard = 0;
  lastHeard = 0;

  constructor(
    /** From 1. */
    readonly id: number,
    readonly address: string,
  ) {}

  heard(time: number): void {
    this.firstHeard ||= time;
    this.lastHeard = time;
  }
}

/** A listening endpoint, and what it has been seen to do. */
export class Peer extends Party {
  /** Its role as of the latest snapshot: the one that it has shown, else what its services tell. */
  declared: string | undefined;
  /** The NFs whose services were asked of it. */
  readonly served = new Set<string>();
  /** Its latest answer, and when that was asked for. */
  lastAnswer: Origin | undefined;
  lastAsked = 0;
  firstAnswer: Origin | undefined;
  /** Its latest request, where its requests can be told from others'. */
  lastRequest: Origin | undefined;
  /** The subscriber behind each resource that it created, by path. */
  readonly resources = new Map<string, Subscriber>();
  /** Seconds from request to answer, for subscribers' calls. */
  readonly latencies: number[] = [];

  constructor(
    id: number,
    readonly plane: Plane,
    readonly endpoint: Endpoint,
  ) {
    super(id, endpoint.address);
  }

  /** It keeps `origin`. */
  answered(origin: Origin, askedAt: number): void {
    this.lastAnswer = origin;
    this.firstAnswer ??= this.lastAnswer;
    if (askedAt > this.lastAsked) this.lastAsked = askedAt;
  }
}

/** Where on N2 a procedure ran. */
export interface Site {
  readonly gnb: Party;
  readonly amf: Party;
  readonly location: Location | undefined;
}

/** The parties that served a procedure. Lists that grew from the same empty one in the same way are the same object. */
export class Servers {
  private readonly next = new Map<Party, Servers>();

  constructor(readonly parties: readonly Party[] = []) {}

  with(party: Party): Servers {
    let more = this.next.get(party);
    if (!more) {
      more = this.parties.includes(party) ? this : new Servers([...this.parties, party]);
      this.next.set(party, more);
    }
    return more;
  }
}

/** Which address is which NF, from what each one does. */
export class Peers {
  /** In order of their ids. */
  readonly parties: Party[] = [];
  private readonly byText = new Map<string, Peer>();
  private readonly byObject = new WeakMap<Endpoint, Peer>();
  private readonly sbiByAddress = new Map<string, Peer[]>();
  /** By address, and then by role or gNB ID. */
  private readonly others = new Map<string, Map<string | number | undefined, Party>>();
  /** The roles that User-Agent or an NRF profile gave to each address. */
  private readonly claims = new Map<string, Set<string>>();

  at(plane: Plane, endpoint: Endpoint): Peer {
    let peer = plane === 'sbi' ? this.byObject.get(endpoint) : undefined;
    if (peer) return peer;
    peer = this.find(plane, endpoint);
    if (!peer) {
      peer = new Peer(this.parties.length + 1, plane, endpoint);
      this.parties.push(peer);
      this.byText.set(keyOf(plane, endpoint), peer);
      if (plane === 'sbi') this.sbiByAddress.set(peer.address, [...(this.sbiByAddress.get(peer.address) ?? []), peer]);
    }
    if (plane === 'sbi') this.byObject.set(endpoint, peer);
    return peer;
  }

  find(plane: Plane, endpoint: Endpoint): Peer | undefined {
    return this.byText.get(keyOf(plane, endpoint));
  }

  /** An end that listens for no signalling: a caller, a gNB, or a UPF's end of N3. */
  party(address: string, role: string | undefined, gnbId?: number): Party {
    let here = this.others.get(address);
    if (!here) {
      here = new Map();
      this.others.set(address, here);
    }
    let party = here.get(gnbId ?? role);
    if (!party) {
      party = new Party(this.parties.length + 1, address);
      party.shown = role;
      party.gnbId = gnbId;
      this.parties.push(party);
      here.set(gnbId ?? role, party);
    }
    return party;
  }

  /** An NF that has an address to itself runs, if a connection is opened from there to another NF. */
  connecting(from: string, to: string, origin: Origin): void {
    const [only, another] = this.sbiByAddress.get(from) ?? [];
    if (only && !another && this.sbiByAddress.has(to) && !SHARED_ADDRESSES.includes(from))
      only.lastRequest = originOf(origin);
  }

  claim(address: string, role: string): void {
    const roles = this.claims.get(address);
    if (roles) roles.add(role);
    else this.claims.set(address, new Set([role]));
  }

  all(): Peer[] {
    return [...this.byText.values()];
  }

  /** Gives each peer its role. A server of several NFs' services that others serve too is relaying them. */
  settle(): void {
    const peers = this.all();
    const relays = ({ served }: Peer): boolean =>
      served.size >= (served.has('nrf') ? 2 : 3) &&
      peers.some((other) => other.served.size === 1 && !other.served.isDisjointFrom(served));
    for (const peer of peers) {
      // Callbacks can carry another NF's name, so of two the one that was asked first is its own.
      const [own] = peer.served.size <= 2 ? peer.served : [];
      peer.declared = peer.shown ?? (relays(peer) ? 'scp' : own);
    }
  }

  /** The one NF at an address. On a host that runs several, the address alone tells nothing. */
  roleAt(address: string): string | undefined {
    const listening = this.all().filter((peer) => peer.endpoint.address === address && peer.declared);
    if (listening.some((peer) => peer.declared === 'scp') && listening.length === 1) return 'scp';
    const roles = new Set([...(this.claims.get(address) ?? []), ...listening.map((peer) => peer.declared)]);
    return roles.size === 1 && !SHARED_ADDRESSES.includes(address) ? [...roles][0] : undefined;
  }
}

/** PFCP requests can leave from any port, so there the address alone is the node. */
function keyOf(plane: Plane, endpoint: Endpoint): string {
  return plane === 'n4' ? endpoint.address : `${plane} ${formatEndpoint(endpoint)}`;
}
