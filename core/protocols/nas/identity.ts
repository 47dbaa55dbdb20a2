// The 5GS mobile identity: TS 24.501, clause 9.11.3.4.
import { u8, u32 } from '../../capture/bytes';
import { readDigits, readPlmn } from '../identities';
import { memo } from '../memo';

const TYPE = { suci: 1, guti: 2, sTmsi: 4, imeisv: 5 } as const;
const SUCI = { plmn: 1, scheme: 6, key: 7, output: 8 } as const;
const SIZE = { guti: 11, sTmsi: 7, imeisv: 9 } as const;

/** The protection scheme and the home network's key that conceal a SUCI. */
export interface SuciKey {
  readonly scheme: number;
  readonly id: number;
}

export interface MobileIdentity {
  /** A SUPI, or a concealed SUCI. */
  readonly subscriber?: string;
  readonly homePlmn?: string;
  readonly suciKey?: SuciKey;
  readonly tmsi?: number;
}

const imsiPrefixOf = memo((plmn: string) => `imsi-${plmn.replace('/', '')}`);
const suciKeyOf = memo((both: number): SuciKey => ({ scheme: both >> 8, id: both & 255 }));

export function readMobileIdentity(bytes: Buffer, start: number, end: number): MobileIdentity | undefined {
  const length = end - start;
  const type = length > 0 ? u8(bytes, start) & 7 : 0;
  if ((type === TYPE.guti && length === SIZE.guti) || (type === TYPE.sTmsi && length === SIZE.sTmsi)) {
    return { tmsi: u32(bytes, end - 4) };
  }
  if (type !== TYPE.suci || length <= SUCI.output) return undefined;
  const isNai = (u8(bytes, start) & 0x70) !== 0;
  if (isNai) return { subscriber: `nai-${bytes.toString('latin1', start + 1, end).replace(/[^!-~]/g, '?')}` };
  const homePlmn = readPlmn(bytes, start + SUCI.plmn);
  const scheme = u8(bytes, start + SUCI.scheme) & 15;
  if (scheme === 0)
    return { subscriber: readDigits(imsiPrefixOf(homePlmn), bytes, start + SUCI.output, end), homePlmn };
  const [key, output] = [u8(bytes, start + SUCI.key), bytes.toString('hex', start + SUCI.output, end)];
  const subscriber = `suci-0-${homePlmn.replace('/', '-')}-0-${scheme.toString(16)}-${key}-${output}`;
  return { subscriber, homePlmn, suciKey: suciKeyOf((scheme << 8) | key) };
}

/** The first digit shares a byte with the type. */
export function readImeisv(bytes: Buffer, start: number, end: number): string | undefined {
  if (end - start !== SIZE.imeisv || (u8(bytes, start) & 7) !== TYPE.imeisv) return undefined;
  return readDigits(imeisvPrefixOf(u8(bytes, start) >> 4), bytes, start + 1, end);
}

const imeisvPrefixOf = memo((digit: number) => `imeisv-${digit}`);
