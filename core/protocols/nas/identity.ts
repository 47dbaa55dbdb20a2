// The 5GS mobile identity: TS 24.501, clause 9.11.3.4.
import { u8, u32 } from '../../capture/bytes';
import { readDigits, readPlmn, subscriberKey } from '../identities';

const TYPE = { suci: 1, guti: 2, sTmsi: 4 } as const;
const SUCI = { plmn: 1, scheme: 6, key: 7, output: 8 } as const;
const SIZE = { guti: 11, sTmsi: 7 } as const;

export interface MobileIdentity {
  /** A SUPI, or a concealed SUCI. */
  readonly subscriber?: string;
  readonly homePlmn?: string;
  readonly tmsi?: number;
}

export function readMobileIdentity(bytes: Buffer, start: number, end: number): MobileIdentity | undefined {
  const length = end - start;
  const type = length > 0 ? u8(bytes, start) & 7 : 0;
  if ((type === TYPE.guti && length === SIZE.guti) || (type === TYPE.sTmsi && length === SIZE.sTmsi)) {
    return { tmsi: u32(bytes, end - 4) };
  }
  if (type !== TYPE.suci || length <= SUCI.output) return undefined;
  const isNai = (u8(bytes, start) & 0x70) !== 0;
  if (isNai) return { subscriber: `nai-${bytes.toString('latin1', start + 1, end)}` };
  const homePlmn = readPlmn(bytes, start + SUCI.plmn);
  const scheme = u8(bytes, start + SUCI.scheme) & 15;
  const output =
    scheme === 0 ? readDigits(bytes, start + SUCI.output, end) : bytes.toString('hex', start + SUCI.output, end);
  const suci = `suci-0-${homePlmn.replace('/', '-')}-0-${scheme.toString(16)}-${u8(bytes, start + SUCI.key)}-${output}`;
  return { subscriber: subscriberKey(suci), homePlmn };
}
