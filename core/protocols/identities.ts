// The identifiers that the three planes share, each in one text form, so that they join by equality.
import { u8, u24 } from '../capture/bytes';

const NO_SD = 0xffffff;

/** TS 24.501, figure 9.11.3.4.1: three bytes of swapped digits. Gives `999/70`. */
export function readPlmn(bytes: Buffer, at: number): string {
  const [mcc21, mnc3mcc3, mnc21] = [u8(bytes, at), u8(bytes, at + 1), u8(bytes, at + 2)];
  const third = mnc3mcc3 >> 4;
  return `${mcc21 & 15}${mcc21 >> 4}${mnc3mcc3 & 15}/${mnc21 & 15}${mnc21 >> 4}${third === 15 ? '' : third}`;
}

/** Swapped-nibble digits, ended by the filler 0xF. */
export function readDigits(bytes: Buffer, start: number, end: number): string {
  let digits = '';
  for (let at = start; at < end; at++) {
    const byte = u8(bytes, at);
    if ((byte & 15) < 10) digits += byte & 15;
    if (byte >> 4 < 10) digits += byte >> 4;
  }
  return digits;
}

/** An S-NSSAI as TS 29.571 writes it in map keys: `1`, or `1-000001`. SD 0 is a value; only FFFFFF means none. */
export function sliceOf(sst: number, sd: number = NO_SD): string {
  return sd === NO_SD ? `${sst}` : `${sst}-${sd.toString(16).padStart(6, '0')}`;
}

export function describeSlice(slice: string): string {
  const [sst, sd] = slice.split('-');
  return sd === undefined ? `SST ${sst}` : `SST ${sst} SD ${sd}`;
}

/** TS 24.501, clause 9.11.2.8. */
export function readNasSlice(bytes: Buffer, start: number, end: number): string | undefined {
  if (end === start) return undefined;
  return end - start >= 4 ? sliceOf(u8(bytes, start), u24(bytes, start + 1)) : sliceOf(u8(bytes, start));
}

/** TS 23.003, clause 9.1: length-prefixed labels. Some simulators send bare text. DNNs compare without case. */
export function readDnn(bytes: Buffer, start: number, end: number): string {
  const labels: string[] = [];
  for (let at = start; at < end; at += 1 + u8(bytes, at)) {
    if (at + 1 + u8(bytes, at) > end) return bytes.toString('latin1', start, end).toLowerCase();
    labels.push(bytes.toString('latin1', at + 1, at + 1 + u8(bytes, at)));
  }
  return labels.join('.').toLowerCase();
}

export function tunnelOf(address: string, teid: number): string {
  return `${address}/0x${teid.toString(16).padStart(8, '0')}`;
}

export function tmsiOf(tmsi: number): string {
  return `tmsi-${tmsi.toString(16).padStart(8, '0')}`;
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

export function isConcealed(identity: string): boolean {
  return identity.startsWith('suci-');
}
