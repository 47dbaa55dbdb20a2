// Subscribers' traffic, made up packet by packet.
import { hex, type Packet, TCP, UDP } from './packets';

const [ICMP, ICMPV6] = [1, 58];
export const [GNB, UPF] = ['10.1.0.2', '10.1.0.3'];

/** An IPv6 address is written with all its eight groups. */
const addressOf = (text: string): Buffer =>
  text.includes(':')
    ? hex(text.replace(/\w+:?/g, (group) => group.replace(':', '').padStart(4, '0')))
    : Buffer.from(text.split('.').map(Number));

function ip(source: string, destination: string, protocol: number, payload: Buffer, ttl = 64): Buffer {
  const isIpv6 = source.includes(':');
  const head = isIpv6 ? [0x60, 0, 0, 0, 0, 0, protocol, ttl] : [0x45, 0, 0, 0, 0, 0, 0, 0, ttl, protocol, 0, 0];
  const bytes = Buffer.concat([Buffer.from(head), addressOf(source), addressOf(destination), payload]);
  bytes.writeUInt16BE(isIpv6 ? payload.length : bytes.length, isIpv6 ? 4 : 2);
  return bytes;
}

function udp(from: number, to: number, payload: Buffer): Buffer {
  const header = Buffer.alloc(8);
  for (const [at, value] of [from, to, 8 + payload.length].entries()) header.writeUInt16BE(value, 2 * at);
  return Buffer.concat([header, payload]);
}

const digits = (value: number, bytes: number): string => value.toString(16).padStart(2 * bytes, '0');
const tcp = (ports: string, flags: string, number: number, size = 0): Buffer =>
  Buffer.concat([
    hex(`${ports} ${digits(number, 4)} ${digits(number + 1, 4)} 50${flags} ffff 00000000`),
    Buffer.alloc(size, 'x'),
  ]);
const dns = (number: number, flags: string): Buffer =>
  Buffer.concat([hex(`${digits(number, 2)} ${flags} 0001 0000 0000 0000`), Buffer.from('\x0aa-far-name\0')]);
const [OUT, BACK] = ['9c40 0050', '0050 9c40'];

/** Each by its number: an echo's, a query's, or a segment's first byte's. */
const KINDS = {
  ping: (number) => [ICMP, hex(`0800 0000 0001 ${digits(number, 2)}`)],
  pong: (number) => [ICMP, hex(`0000 0000 0001 ${digits(number, 2)}`)],
  ping6: (number) => [ICMPV6, hex(`8000 0000 0001 ${digits(number, 2)}`)],
  pong6: (number) => [ICMPV6, hex(`8100 0000 0001 ${digits(number, 2)}`)],
  query: (number) => [UDP, udp(40_000, 53, dns(number, '0100'))],
  reply: (number) => [UDP, udp(53, 40_000, dns(number, '8180'))],
  servfail: (number) => [UDP, udp(53, 40_000, dns(number, '8182'))],
  stream: () => [UDP, udp(40_000, 5001, Buffer.from('a secret payload'))],
  syn: (number) => [TCP, tcp(OUT, '02', number)],
  accept: (number) => [TCP, tcp(BACK, '12', number)],
  ack: (number) => [TCP, tcp(OUT, '10', number)],
  small: (number) => [TCP, tcp(OUT, '10', number, 100)],
  large: (number) => [TCP, tcp(BACK, '10', number, 1400)],
  upload: (number) => [TCP, tcp(OUT, '10', number, 1400)],
  receipt: (number) => [TCP, tcp(BACK, '10', number)],
  reset: (number) => [TCP, tcp(OUT, '04', number)],
} satisfies Record<string, (number: number) => [number, Buffer]>;
export type Kind = keyof typeof KINDS;

export interface Options {
  readonly number?: number;
  readonly ttl?: number;
  readonly gnb?: string;
  readonly upf?: string;
  readonly teid?: number;
}

export function plain(time: number, kind: Kind, source: string, destination: string, options: Options = {}): Packet {
  const [protocol, payload] = KINDS[kind](options.number ?? 1);
  return { time, bytes: ip(source, destination, protocol, payload, options.ttl) };
}

const GTP = { echo: '01', echoed: '02', errorIndication: '1a', endMarker: 'fe', data: 'ff' } as const;

export function gtp(
  time: number,
  from: string,
  to: string,
  type: keyof typeof GTP,
  teid = 0,
  rest = hex('0000 0000'),
): Packet {
  const header = hex(`34${GTP[type]} ${digits(rest.length, 2)} ${digits(teid, 4)}`);
  return { time, bytes: ip(from, to, UDP, udp(2152, 2152, Buffer.concat([header, rest]))) };
}

export const teidOf = (ue: string): number => addressOf(ue).subarray(-2).readUInt16BE();

/** A PDCP PDU Number comes before the PDU Session Container. */
export function tunnelled({ time, bytes }: Packet, isUplink: boolean, ue: string, options: Options = {}): Packet {
  const { gnb = GNB, upf = UPF, teid = teidOf(ue) } = options;
  const rest = Buffer.concat([hex(`0000 00c0 01 0001 85 01 ${isUplink ? 1 : 0}001 00`), bytes]);
  return isUplink ? gtp(time, gnb, upf, 'data', teid, rest) : gtp(time, upf, gnb, 'data', teid, rest);
}

export const up = (time: number, kind: Kind, ue: string, far: string, options?: Options): Packet =>
  tunnelled(plain(time, kind, ue, far, options), true, ue, options);

export const down = (time: number, kind: Kind, ue: string, far: string, options?: Options): Packet =>
  tunnelled(plain(time, kind, far, ue, options), false, ue, options);

export function errorIndication(time: number, ue: string, from = UPF, to = GNB): Packet {
  return gtp(time, from, to, 'errorIndication', 0, hex(`0000 0000 10 ${digits(teidOf(ue), 4)}`));
}

/** What follows the Ethernet header (RFC 826). */
export function arp(time: number, type: 'request' | 'reply', sender: string, target: string): Packet {
  const [head, hardware] = [hex(`0001 0800 06 04 000${type === 'request' ? 1 : 2}`), Buffer.alloc(6)];
  return { time, bytes: Buffer.concat([head, hardware, addressOf(sender), hardware, addressOf(target)]) };
}

/** An ICMP error about a packet, by its type and code in hex. */
export function bounce({ time, bytes }: Packet, by: string, error: string, ttl = 64): Packet {
  const quoted = Buffer.concat([hex(`${error} 0000 00000000`), bytes]);
  return { time: time + 0.001, bytes: ip(by, bytes.subarray(12, 16).join('.'), ICMP, quoted, ttl) };
}
