// The files that are in use, as one network, with what the captures show of it.
import ipaddr from 'ipaddr.js';
import { nfLabel } from '../flows/nf';
import type { Slice } from '../protocols/slices';
import type { Element, Socket } from './picture';
import type { ConfigurationFile } from './reading';
import { type Subscription, subscriptionIn } from './subscribers';

/** What a gNB announced in NG Setup, or what an AMF answered. */
export interface Announced {
  readonly nf: string;
  readonly address: string;
  readonly plmns: readonly string[];
  readonly tacs: readonly number[];
  readonly slices: readonly Slice[];
  readonly accepted: boolean;
}

export interface Asked {
  readonly supi?: string;
  readonly slice?: Slice;
  readonly dnn?: string;
}

/** What the network does, to hold against what it is told to do. */
export interface Sent {
  readonly addresses: ReadonlySet<string>;
  /** Those at which an NF is seen. */
  at(nf: string): readonly string[];
  /** The names of the files that the logs say were loaded. */
  readonly loaded: readonly string[];
  readonly announced: readonly Announced[];
  /** What sessions were set up for, and what subscriptions are seen to hold. */
  readonly granted: readonly Asked[];
  /** Some phone is seen to work, and only by logs, which need not say on what slice. */
  readonly worksUnseen?: boolean;
  readonly refused: readonly Asked[];
}

export interface Owned {
  readonly element: Element;
  readonly socket: Socket;
}

export class Site {
  private byHost: Map<string | undefined, Owned[]> | undefined;
  private readonly subscriptions = new Map<string, Subscription | undefined>();
  readonly elements: readonly Element[];
  readonly containers: ConfigurationFile['containers'];

  constructor(
    readonly files: readonly ConfigurationFile[],
    readonly sent: Sent,
  ) {
    this.elements = files.flatMap(({ elements }) => elements);
    this.containers = files.flatMap(({ containers }) => containers);
  }

  of(nf: string): Element[] {
    return this.elements.filter((element) => element.nf === nf);
  }

  /** Undefined with none, and with several. */
  only(nf: string | null): Element | undefined {
    const [element, another] = this.of(nf ?? '');
    return another ? undefined : element;
  }

  listenersAt(host: string | undefined): readonly Owned[] {
    this.byHost ??= Map.groupBy(
      this.elements.flatMap((element) => element.listens.map((socket) => ({ element, socket }))),
      ({ socket }) => socket.value.host,
    );
    return (host && this.byHost.get(host)) || [];
  }

  get exports(): NonNullable<ConfigurationFile['subscribers']>[] {
    return this.files.flatMap(({ subscribers }) => subscribers ?? []);
  }

  subscription(supi: string | undefined): Subscription | undefined {
    if (supi === undefined) return undefined;
    if (!this.subscriptions.has(supi)) this.subscriptions.set(supi, subscriptionIn(this.exports, supi));
    return this.subscriptions.get(supi);
  }

  /** Whether two names or addresses are one host, as they stand or by a Compose file. */
  isSameHost(a: string | undefined, b: string | undefined): boolean {
    if (a === undefined || b === undefined) return false;
    return a === b || this.containers.some(({ hosts }) => hosts.includes(a) && hosts.includes(b));
  }

  /** Those of its peers that it calls. Where its addresses do not tell, it may be any of them. */
  peersOf(caller: Element, nf: string): Element[] {
    const isCalled = (peer: Element): boolean =>
      caller.calls.some(
        (call) => call.nf === nf && hostsOf(peer).some((host) => this.isSameHost(host, call.value.host)),
      );
    const called = this.of(nf).filter(isCalled);
    return called.length > 0 ? called : this.of(nf);
  }
}

export function hostsOf({ listens }: Element): string[] {
  return listens.flatMap(({ value, advertised }) => [value.host ?? [], advertised?.value ?? []].flat());
}

export const isAddress = (host: string | undefined): host is string =>
  host !== undefined && (ipaddr.IPv4.isValidFourPartDecimal(host) || ipaddr.IPv6.isValid(host));

export const isLoopback = (host: string | undefined): boolean =>
  isAddress(host) && ipaddr.parse(host).range() === 'loopback';

/** Nothing translates addresses between hosts this close. */
export function areNeighbours(a: string | undefined, b: string | undefined): boolean {
  if (!isAddress(a) || !isAddress(b)) return false;
  const [one, other] = [ipaddr.parse(a), ipaddr.parse(b)];
  return one.kind() === other.kind() && one.match(other, one.kind() === 'ipv4' ? 24 : 64);
}

export const fileOf = ({ root }: Element): string => root.file.name;

/** `gNB 10.0.0.21`, or `AMF` where that is enough. */
export function labelOf(element: Element): string {
  const identity = element.sim?.supi.value ?? (['gnb', 'upf'].includes(element.nf) ? hostsOf(element)[0] : undefined);
  return [nfLabel(element.nf), identity].filter(Boolean).join(' ');
}
