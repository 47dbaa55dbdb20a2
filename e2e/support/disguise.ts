// Makes another recording of the same fault: other addresses, ports, identities and time zone.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SYMBOLS_BY_LENGTH } from '../../core/protocols/http/huffman';
import { capturesIn, hex, ipPacketsOf, type Packet, pcap, protocolOf, saved, TCP, withPorts } from './packets';
import { recording, truthOf } from './recordings';

export interface Disguise {
  /** Replaces the zeros that begin every MSIN. Four of 0, 1 and 2, whose HPACK codes are all the same length. */
  readonly msin: string;
  /** Added to the second byte of every address but 127.0.0.1. */
  readonly network: number;
  readonly ports: Readonly<Record<number, number>>;
  /** Moves the whole recording. */
  readonly seconds: number;
  /** Moves the logs' clocks besides. */
  readonly zoneSeconds: number;
}

const CODES = new Map<number, string>();
for (let [length, code] = [5, 0]; length <= 8; length++, code *= 2) {
  for (const symbol of SYMBOLS_BY_LENGTH[length] ?? []) CODES.set(symbol, (code++).toString(2).padStart(length, '0'));
}
const huffman = (text: string): string => [...Buffer.from(text)].map((byte) => CODES.get(byte)).join('');
const swapped = (digits: string): string => hex(digits.replace(/(.)(.)/g, '$2$1')).toString('latin1');

export function disguisedSupi(supi: string, { msin }: Disguise): string {
  return supi.replace(/^(imsi-\d{5})0000/, `$1${msin}`);
}

const movedAddress = (address: string, by: number): string =>
  address === '127.0.0.1' ? address : address.replace(/(?<=^\d+\.)\d+/, (byte) => `${Number(byte) + by}`);

function disguisedPackets(name: string, disguise: Disguise): Packet[] {
  const { msin, network, ports, seconds } = disguise;
  const { plmn, nf_addresses } = truthOf(name) as unknown as { plmn: string; nf_addresses: Record<string, string> };
  const [mcc = '', mnc = ''] = plmn.split('/');
  const texts = [`imsi-${mcc}${mnc}`, '-0000-0-0-'].map((prefix) => [`${prefix}0000`, `${prefix}${msin}`] as const);
  const suci = `${swapped(`${mcc}f${mnc}`)}\0\0\0\0`;
  const replacements = [
    ...texts,
    [`${suci}\0\0`, `${suci}${swapped(msin)}`],
    [swapped(`${mcc}${mnc}00000`), swapped(`${mcc}${mnc}${msin}0`)],
    ...Object.values(nf_addresses).map((address) => [`"${address}"`, `"${movedAddress(address, network)}"`] as const),
    ...Object.entries(ports).map(([from, to]) => [`"port":${from}`, `"port":${to}`] as const),
  ];
  return ipPacketsOf(capturesIn(recording(name))).map((packet) => {
    let text = replacements.reduce(
      (each, [from, to]) => (from.length === to.length ? each.replaceAll(from, to) : each),
      packet.bytes.toString('latin1'),
    );
    if (protocolOf(packet) === TCP && text.length > 80) {
      const bits = texts.reduce(
        (each, [from, to]) => each.replaceAll(huffman(from), huffman(to)),
        [...Buffer.from(text, 'latin1')].map((byte) => byte.toString(2).padStart(8, '0')).join(''),
      );
      text = Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2))).toString('latin1');
    }
    const bytes = Buffer.from(text, 'latin1');
    for (const at of [12, 16])
      if (bytes.readUInt32BE(at) !== 0x7f000001) bytes[at + 1] = bytes.readUInt8(at + 1) + network;
    return withPorts({ time: packet.time + seconds, bytes }, ports);
  });
}

function disguisedLog(text: string, { msin, network, ports, seconds, zoneSeconds }: Disguise): string {
  const shifted = (stamp: string): string =>
    new Date(Date.parse(`${stamp.replace(' ', 'T')}Z`) + (seconds + zoneSeconds) * 1000)
      .toISOString()
      .slice(0, 19)
      .replace('T', ' ');
  return text
    .replace(/(?<=^\[)\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/gm, shifted)
    .replace(/(?<![\d/])(\d\d)\/(\d\d \d\d:\d\d:\d\d)/g, (_, month, rest) =>
      shifted(`${month === '01' ? 2027 : 2026}-${month}-${rest}`)
        .slice(5)
        .replace('-', '/'),
    )
    .replace(/((?:imsi-|\[)\d{5}|-0000-0-0-)0000(?=\d{6})/g, `$1${msin}`)
    .replace(/\b(?:10|127)\.\d+\.\d+\.\d+/g, (address) => movedAddress(address, network))
    .replace(/(?<=:)\d{4,5}\b/g, (port) => `${ports[Number(port)] ?? port}`);
}

/** Writes the planes mixed in one file that is rotated backwards, under names that say nothing. */
export function writeDisguised(name: string, folder: string, disguise: Disguise, prefix = ''): void {
  const packets = disguisedPackets(name, disguise);
  const half = packets.length >> 1;
  saved(folder, `${prefix}z.bin`, pcap(packets.slice(0, half)));
  saved(folder, `${prefix}a.bin`, pcap(packets.slice(half)));
  mkdirSync(join(folder, `${prefix}text`));
  for (const [at, log] of readdirSync(recording(name, 'logs')).reverse().entries()) {
    saved(
      folder,
      `${prefix}text/${at}.txt`,
      disguisedLog(readFileSync(recording(name, 'logs', log), 'utf8'), disguise),
    );
  }
}
