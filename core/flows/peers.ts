import { type Endpoint, formatEndpoint } from '../capture/address';
import { type Origin, originOf } from '../capture/packet';
import type { Plane } from '../protocols/messages';
import type { Subscriber } from './subscribers';

/** Every process on a host sends from these. */
export const SHARED_ADDRESSES: readonly string[] = ['127.0.0.1', '::1', ''];

/** A listening endpoint, and what it has been seen to do. */
export class Peer {
  /** A role that it has shown beyond doubt: by NGAP, by PFCP, by relaying, or in its NRF profile. */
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
    readonly plane: Plane,
    readonly endpoint: Endpoint,
  ) {}

  answered(origin: Origin, askedAt: number): void {
    this.lastAnswer = originOf(origin);
    this.firstAnswer ??= this.lastAnswer;
    if (askedAt > this.lastAsked) this.lastAsked = askedAt;
  }
}

/** Which address is which NF, from what each one does. */
export class Peers {
  private readonly byText = new Map<string, Peer>();
  private readonly byObject = new WeakMap<Endpoint, Peer>();
  /** The roles that User-Agent or an NRF profile gave to each address. */
  private readonly claims = new Map<string, Set<string>>();

  at(plane: Plane, endpoint: Endpoint): Peer {
    let peer = this.byObject.get(endpoint);
    if (peer) return peer;
    // PFCP requests can leave from any port, so there the address alone is the node.
    const key = plane === 'n4' ? `n4 ${endpoint.address}` : `${plane} ${formatEndpoint(endpoint)}`;
    peer = this.byText.get(key) ?? new Peer(plane, endpoint);
    this.byText.set(key, peer);
    if (plane === 'sbi') this.byObject.set(endpoint, peer);
    return peer;
  }

  find(plane: Plane, endpoint: Endpoint): Peer | undefined {
    return this.byText.get(plane === 'n4' ? `n4 ${endpoint.address}` : `${plane} ${formatEndpoint(endpoint)}`);
  }

  claim(address: string, role: string): void {
    const roles = this.claims.get(address);
    if (roles) roles.add(role);
    else this.claims.set(address, new Set([role]));
  }

  all(): Peer[] {
    return [...this.byText.values()];
  }

  /** Call once, after the last message. A server of several NFs' services that others serve too is relaying them. */
  settle(): void {
    const peers = this.all();
    for (const peer of peers) {
      if (peer.declared || peer.served.size < (peer.served.has('nrf') ? 2 : 3)) continue;
      const relays = peers.some((other) => other.served.size === 1 && !other.served.isDisjointFrom(peer.served));
      if (relays) peer.declared = 'scp';
    }
    for (const peer of peers) {
      // Callbacks can carry another NF's name, so of two the one that was asked first is its own.
      if (!peer.declared && peer.served.size <= 2) [peer.declared] = peer.served;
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
