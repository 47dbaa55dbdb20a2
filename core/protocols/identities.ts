// The identifiers that the three planes share, each in one text form, so that they join by equality.
import { formatAddress, formatIpv4 } from '../capture/address';
import { i32, u8, u24 } from '../capture/bytes';
import { memo, memoOfBytes } from './memo';
import { type Slice, sliceOf } from './slices';

const ZERO = 0x30;
const LONGEST_SUPI = 'imsi-'.length + 15;

const plmnOf = memo((octets: number): string => {
  const [mcc21, mnc3mcc3, mnc21] = [octets >> 16, (octets >> 8) & 255, octets & 255];
  const third = mnc3mcc3 >> 4;
  return `${mcc21 & 15}${mcc21 >> 4}${mnc3mcc3 & 15}/${mnc21 & 15}${mnc21 >> 4}${third === 15 ? '' : third}`;
});

/** TS 24.501, figure 9.11.3.4.1: three bytes of swapped digits. Gives `999/70`. */
export function readPlmn(bytes: Buffer, at: number): string {
  return plmnOf(u24(bytes, at));
}

/** Longer than any identity. */
const spelling = Buffer.allocUnsafeSlow(64);

/** `prefix`, and then swapped-nibble digits, ended by the filler 0xF. */
export function readDigits(prefix: string, bytes: Buffer, start: number, end: number): string {
  let length = 0;
  for (; length < prefix.length; length++) spelling[length] = prefix.charCodeAt(length);
  for (let at = start; at < end && length < spelling.length - 1; at++) {
    const byte = u8(bytes, at);
    if ((byte & 15) < 10) spelling[length++] = ZERO + (byte & 15);
    if (byte >> 4 < 10) spelling[length++] = ZERO + (byte >> 4);
  }
  return spelling.toString('latin1', 0, length);
}

/** TS 24.501, clause 9.11.2.8. */
export function readNasSlice(bytes: Buffer, start: number, end: number): Slice | undefined {
  if (end === start) return undefined;
  return end - start >= 4 ? sliceOf(u8(bytes, start), u24(bytes, start + 1)) : sliceOf(u8(bytes, start));
}

/** TS 23.003, clause 9.1: length-prefixed labels. Some simulators send bare text. DNNs compare without case. */
export const readDnn = memoOfBytes((bytes, start, end): string => {
  const labels: string[] = [];
  for (let at = start; at < end; at += 1 + u8(bytes, at)) {
    if (at + 1 + u8(bytes, at) > end) return bytes.toString('latin1', start, end).toLowerCase();
    labels.push(bytes.toString('latin1', at + 1, at + 1 + u8(bytes, at)));
  }
  return labels.join('.').toLowerCase();
});

/** 53 bits that stand for the RAND of an authentication, which is 16 random bytes. */
export function challengeOf(bytes: Buffer, start: number): number {
  let [high, low] = [0, 0];
  for (let at = start; at < start + 16; at += 4) {
    high = Math.imul(high ^ (high >>> 15) ^ i32(bytes, at), 0x85ebca6b);
    low = Math.imul(low ^ (low >>> 13) ^ i32(bytes, at), 0x9e3779b1);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** One end of a GTP-U tunnel. */
export interface Tunnel {
  readonly address: string;
  readonly teid: number;
}

const hostOf = memo(formatIpv4);

export function readTunnel(bytes: Buffer, addressAt: number, addressSize: number, teid: number): Tunnel {
  return { address: addressSize === 4 ? hostOf(i32(bytes, addressAt)) : formatAddress(bytes, addressAt, 16), teid };
}

export function describeTunnel({ address, teid }: Tunnel): string {
  return `${address}/0x${teid.toString(16).padStart(8, '0')}`;
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** `toString(16)` takes ten times as long. */
export function tmsiOf(tmsi: number): string {
  return `tmsi-${HEX[tmsi >>> 24]}${HEX[(tmsi >> 16) & 255]}${HEX[(tmsi >> 8) & 255]}${HEX[tmsi & 255]}`;
}

const SUCI = /^suci-0-(\d{3})-(\d{2,3})-\d{1,4}-([0-9a-f])-(\d{1,3})-([0-9a-f]+)$/i;

/**
 * The form under which a SUPI or SUCI joins (TS 29.571, clause 5.3.2). A null-scheme SUCI is a SUPI. The routing
 * indicator is left out of a concealed one, because cores pad it in different ways.
 */
export function subscriberKey(identity: string): string {
  const suci = identity.startsWith('suci-') ? SUCI.exec(identity) : null;
  if (!suci) return identity;
  const [, mcc, mnc, scheme, key, output = ''] = suci;
  return scheme === '0'
    ? `imsi-${mcc}${mnc}${output}`
    : `suci-0-${mcc}-${mnc}-0-${scheme}-${Number(key)}-${output.toLowerCase()}`;
}

export function isSupi(identity: string): boolean {
  return identity.startsWith('imsi-');
}

/** A number that stands for a SUPI, or 0 for any other text. A leading 1 keeps the zeros that an IMSI may begin with. */
export function numberOfSupi(identity: string): number {
  if (!isSupi(identity) || identity.length > LONGEST_SUPI) return 0;
  let number = 1;
  for (let at = 'imsi-'.length; at < identity.length; at++) {
    const digit = identity.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return 0;
    number = number * 10 + digit;
  }
  return number;
}

export function isConcealed(identity: string): boolean {
  return identity.startsWith('suci-');
}

/** So that what is said of many subscribers in the same words is one finding. */
export function withoutIdentities(text: string): string {
  return text
    .replace(/(?<=[/=])(?:imsi|suci)-[-0-9a-f]+/gi, '{id}')
    .replace(/\[?\b(?:imsi|suci)-[-0-9a-f:]+(?:(?:imsi|suci)-[-0-9a-f:]+)?\]?/gi, '')
    .replace(/[\s:]+$/, '')
    .replace(/\s+/g, ' ')
    .trim();
}
