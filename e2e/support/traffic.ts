// Subscribers' traffic, made up packet by packet.
import { hex, type Packet, TCP, UDP } from './packets';

const ICMP = 1;
export const [GNB, UPF] = ['10.1.0.2', '10.1.0.3'];

const addressOf = (text: string): Buffer => Buffer.from(text.split('.').map(Number));

function ip(source: string, destination: string, protocol: number, payload: Buffer, ttl = 64): Buffer {
  const bytes = Buffer.concat([
    hex('4500 0000 0000 0000'),
    Buffer.from([ttl, protocol, 0, 0]),
    addressOf(source),
    addressOf(destination),
    payload,
  ]);
  bytes.writeUInt16BE(bytes.length, 2);
  return bytes;
}

function udp(from: number, to: number, payload: Buffer): Buffer {
  const header = Buffer.alloc(8);
  for (const [at, value] of [from, to, 8 + payload.length].entries()) header.writeUInt16BE(value, 2 * at);
  return Buffer.concat([header, payload]);
}

const tcp = (flags: string, size = 0): Buffer =>
  Buffer.concat([hex(`9c40 0050 00000001 00000001 50${flags} ffff 00000000`), Buffer.alloc(size, 'x')]);

const KINDS = {
  ping: [ICMP, hex('0800 0000 0001 0001')],
  pong: [ICMP, hex('0000 0000 0001 0001')],
  query: [UDP, udp(40_000, 53, hex('0001 0100 0001 0000 0000 0000'))],
  reply: [UDP, udp(53, 40_000, hex('0001 8180 0001 0000 0000 0000'))],
  stream: [UDP, udp(40_000, 5001, Buffer.from('a secret payload'))],
  syn: [TCP, tcp('02')],
  accept: [TCP, tcp('12')],
  ack: [TCP, tcp('10')],
  large: [TCP, tcp('10', 1400)],
} as const;
export type Kind = keyof typeof KINDS;

export function plain(time: number, kind: Kind, source: string, destination: string, ttl?: number): Packet {
  const [protocol, payload] = KINDS[kind];
  return { time, bytes: ip(source, destination, protocol, payload, ttl) };
}

function gtp(time: number, from: string, to: string, type: string, teid: number, rest: Buffer): Packet {
  const header = hex(`34${type} 0000 00000000`);
  header.writeUInt16BE(rest.length, 2);
  header.writeUInt32BE(teid, 4);
  return { time, bytes: ip(from, to, UDP, udp(2152, 2152, Buffer.concat([header, rest]))) };
}

const teidOf = (ue: string): number => addressOf(ue).readUInt16BE(2);

export function up(time: number, kind: Kind, ue: string, far: string): Packet {
  return gtp(
    time,
    GNB,
    UPF,
    'ff',
    teidOf(ue),
    Buffer.concat([hex('0000 0085 01 1001 00'), plain(time, kind, ue, far).bytes]),
  );
}

export function down(time: number, kind: Kind, ue: string, far: string, gnb = GNB): Packet {
  return gtp(
    time,
    UPF,
    gnb,
    'ff',
    teidOf(ue),
    Buffer.concat([hex('0000 0085 01 0001 00'), plain(time, kind, far, ue).bytes]),
  );
}

export function errorIndication(time: number, ue: string): Packet {
  return gtp(time, UPF, GNB, '1a', 0, hex(`0000 0000 10 ${teidOf(ue).toString(16).padStart(8, '0')}`));
}
