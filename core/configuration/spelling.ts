// How the programs write the values of the picture.
import ipaddr from 'ipaddr.js';
import { Secret } from '../keys/secret';
import { type Slice, sliceOf } from '../protocols/slices';
import { addition, changeOf, missing, setting, withOthers } from './change';
import type { Address, Held, Keys, Link, Listing, Pool, Socket, Tacs } from './picture';
import { at, each, keyUnder, type Node, type Plain } from './syntax/tree';

export interface Spelling<Value> {
  /** Undefined for what is not one, such as a placeholder. */
  read(node: Node): Value | undefined;
  write(value: Value): Plain;
}

export function held<Value>(node: Node | undefined, { read, write }: Spelling<Value>): Held<Value> | undefined {
  const value = node && read(node);
  if (!node || value === undefined) return undefined;
  return { value, node, become: (other) => changeOf(node, write(value), write(other)) };
}

export function allHeld<Value>(nodes: readonly Node[], spelling: Spelling<Value>): Held<Value>[] {
  return nodes.flatMap((node) => held(node, spelling) ?? []);
}

interface Entries<Value> {
  /** Where the values lie, if they are not the list's own items. */
  readonly nodes?: readonly Node[];
  /** A new entry, around a value. Null where more has to be known than the value. */
  entry?(written: Plain, value: Value): Plain | null;
}

export function listing<Value>(
  list: Node | undefined,
  spelling: Spelling<Value>,
  { nodes = each(list), entry = (written) => written }: Entries<Value> = {},
): Listing<Value> | undefined {
  const items = allHeld(nodes, spelling);
  if (!list || items.length === 0 || items.length < nodes.length) return undefined;
  return {
    node: list,
    items,
    add(other) {
      const item = entry(spelling.write(other), other);
      return item === null ? missing(list, `${list.key}[${list.items.length}]`, null) : addition(list, item);
    },
  };
}

/** One value where others have a list. It can only be replaced. */
export function single<Value>(one: Held<Value> | undefined): Listing<Value> | undefined {
  return one && { node: one.node, items: [one], add: one.become };
}

const PLACEHOLDER = /^[A-Z][A-Z0-9_]+$|[$@{}<>]|_IP\b/;

export const WORD: Spelling<string> = {
  read: ({ value }) => (value === '' || PLACEHOLDER.test(value) ? undefined : value),
  write: (value) => value,
};

/** DNNs are compared without case (TS 23.003, clause 9.1). */
export const DNN: Spelling<string> = { ...WORD, read: (node) => WORD.read(node)?.toLowerCase() };

/** Decimal even with zeros in front, or hex after `0x`. */
export const NUMBER: Spelling<number> = {
  read: ({ value }) => (/^(\d{1,10}|0x[0-9a-f]{1,8})$/i.test(value) ? Number(value) : undefined),
  write: String,
};

export const HEX: Spelling<number> = {
  read: ({ value }) => (/^(0x)?[0-9a-f]{1,6}$/i.test(value) ? Number.parseInt(value, 16) : undefined),
  write: (value) => value.toString(16).padStart(6, '0'),
};

export const PREFIXED_HEX: Spelling<number> = { ...NUMBER, write: (value) => `0x${HEX.write(value)}` };

export function tacAs(number: Spelling<number>): Spelling<Tacs> {
  return {
    read(node) {
      const [first, last = first] = node.value.split('-').map((value) => number.read({ ...node, value }));
      return first === undefined || last === undefined ? undefined : [first, last];
    },
    write: ([first]) => number.write(first),
  };
}

export function sliceAs(sd: Spelling<number>): Spelling<Slice> {
  return {
    read(node) {
      const [type, differentiator] = [held(at(node, 'sst'), NUMBER), held(at(node, 'sd'), sd)];
      return type && (differentiator || !at(node, 'sd')) ? sliceOf(type.value, differentiator?.value) : undefined;
    },
    write: (slice) => ({ sst: `${slice.sst}`, ...(slice.sd !== undefined && { sd: sd.write(slice.sd) }) }),
  };
}

/** As `999/70`. An MNC of three digits is not the one of two with the same number. */
export const PLMN: Spelling<string> = {
  read(node) {
    const [mcc = '', mnc = ''] = [at(node, 'mcc')?.value, at(node, 'mnc')?.value];
    return /^\d{1,3}$/.test(mcc) && /^\d{1,3}$/.test(mnc)
      ? `${mcc.padStart(3, '0')}/${mnc.padStart(2, '0')}`
      : undefined;
  },
  write: (plmn) => ({ mcc: plmn.slice(0, 3), mnc: plmn.slice(4) }),
};

export function algorithmAs(prefix: 'NIA' | 'NEA'): Spelling<number> {
  return {
    read: ({ value }) => (new RegExp(`^${prefix}[0-3]$`).test(value) ? Number(value.at(-1)) : undefined),
    write: (number) => `${prefix}${number}`,
  };
}

const SUBNET: Spelling<string> = { ...WORD, read: ({ value }) => (ipaddr.isValidCIDR(value) ? value : undefined) };

/** Undefined unless all are known. */
export function poolsIn(entries: readonly Node[], name: string): Pool[] | undefined {
  const pools = entries.flatMap((entry) => {
    const subnet = held(at(entry, name), SUBNET);
    return subnet ? { ...subnet, dnn: dnnIn(entry), gateway: at(entry, 'gateway') } : [];
  });
  return pools.length > 0 && pools.length === entries.length ? pools : undefined;
}

const dnnIn = (entry: Node): string | undefined => held(at(entry, 'dnn') ?? at(entry, 'apn'), DNN)?.value;

/** Undefined for every address, and for an interface's name. */
export function hostIn(text: string | undefined): string | undefined {
  const host = text?.replace(/^\[|\]$|\/\d+$/g, '');
  if (!host || PLACEHOLDER.test(host) || /^(0\.0\.0\.0|::|auto|(eth|ens|enp|net|wl)\w*\d|lo)$/.test(host))
    return undefined;
  if (host === 'localhost') return '127.0.0.1';
  return ipaddr.IPv6.isValid(host) ? ipaddr.IPv6.parse(host).toString() : host.toLowerCase();
}

export const HOST: Spelling<string> = { ...WORD, read: ({ value }) => hostIn(value.replace(/^([^:]+):\d+$/, '$1')) };

export const PORTS: Readonly<Partial<Record<Link, number>>> = { n2: 38412, n3: 2152, n4: 8805 };

interface Parts {
  /** The map that holds them. */
  readonly holder: Node;
  readonly host: Node | undefined;
  readonly port?: Node;
  /** Where the port is left out. */
  readonly usualPort?: number;
  readonly scheme?: Node | string;
  readonly advertised?: Node;
}

/** A socket whose host, port and scheme are settings of their own. */
export function socket(nf: string, link: Link, parts: Parts): Socket {
  const { holder, host, port, usualPort = PORTS[link], scheme } = parts;
  const value = {
    host: hostIn(host?.value),
    port: port ? NUMBER.read(port) : usualPort,
    scheme: typeof scheme === 'string' ? scheme : scheme?.value,
  };
  return {
    nf,
    link,
    value,
    node: host ?? holder,
    advertised: held(parts.advertised, HOST),
    become(other) {
      const prefixLength = /\/\d+$/.exec(host?.value ?? '')?.[0] ?? '';
      const written = `${other.port}`;
      const ofPort = port ? setting(port, written) : missing(holder, keyUnder(holder.key, 'port'), written);
      if (host && other.host !== value.host) {
        const ofHost = setting(host, other.host ? other.host + prefixLength : null);
        return withOthers(ofHost, other.host && other.port && other.port !== value.port ? [ofPort] : []);
      }
      if (other.port !== value.port) return ofPort;
      return typeof scheme === 'object' ? setting(scheme, other.scheme) : setting(host ?? holder);
    },
  };
}

const URI = /^(https?):\/\/(\[[^\]]+\]|[^/:]+)(?::(\d+))?(\/.*)?$/;
const portOfScheme = (scheme: string | undefined): number => (scheme === 'https' ? 443 : 80);

export function uriCall(nf: string, node: Node | undefined): Socket[] {
  const [, scheme, host, port, path = ''] = URI.exec(node?.value ?? '') ?? [];
  if (!node || !scheme) return [];
  const value = { scheme, host: hostIn(host), port: port ? Number(port) : portOfScheme(scheme) };
  const written = (other: Address): string => {
    const name = other.host?.includes(':') ? `[${other.host}]` : other.host;
    const isUsual = !port && other.port === portOfScheme(other.scheme);
    return `${other.scheme}://${name}${isUsual ? '' : `:${other.port}`}${path}`;
  };
  return [{ nf, link: 'sbi', value, node, become: (other) => setting(node, other.host ? written(other) : null) }];
}

const KEY_BYTES = 16;

export function keysIn(k: Node | undefined, operator: Node | undefined, type: 'op' | 'opc'): Keys {
  const read = (node: Node | undefined): Keys['k'] => {
    const secret = node && Secret.fromHex(node.value);
    return node && secret?.length === KEY_BYTES ? { secret, node } : undefined;
  };
  const own = read(operator);
  return { k: read(k), operator: own && { ...own, type } };
}

export const isOn = (node: Node | undefined): boolean => /^(true|yes|on|y|1)$/i.test(node?.value ?? '');

export function describeAddress({ scheme, host = 'any address', port }: Address): string {
  return `${scheme ? `${scheme}://` : ''}${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}`;
}
