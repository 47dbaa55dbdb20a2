// The subscribers that lines name. A log can name millions, so each is carried as one number.
import { isConcealed, subscriberKey } from '../protocols/identities';
import { NumberMap, withRoom } from '../trace/numbers';
import type { Entry } from './format';
import { hashOf } from './hash';

const SUPI = /imsi-\d{5,15}/;
export const SUCI = /suci-0-\d{3}-\d{2,3}-\d+-\w-\d+-[0-9a-f]+/i;
/** `IMSI 00101…`, `SUPI: 00101…`, `ueid='00101…'`. */
const BARE_IMSI = /\b(?:imsi|supi|ueid)\W{1,4}(\d{14,15})\b/i;
const ANY = /imsi|suci-0|supi|ueid/i;
const IMSI = /^imsi-\d{1,15}$/;
const PREFIX = Buffer.from('imsi-');
const SPELLED = Buffer.alloc(PREFIX.length + 15);

export function subscriberIn({ text, tags = '' }: Pick<Entry, 'text' | 'tags'>): string | undefined {
  if (tags === '' && !ANY.test(text)) return undefined;
  const identity = (SUPI.exec(text) ?? SUPI.exec(tags) ?? SUCI.exec(text) ?? SUCI.exec(tags))?.[0];
  if (identity) return subscriberKey(identity);
  const digits = BARE_IMSI.exec(text)?.[1];
  return digits && `imsi-${digits}`;
}

/** An IMSI's code is its digits after a 1, which keeps its leading zeros. Any other identity's is a hash, below 0. */
export function codeOf(identity: string): number {
  return IMSI.test(identity) ? Number(`1${identity.slice(5)}`) : -1 - hashOf(identity);
}

/** Undefined for an identity that only its line can give back. */
export function identityCoded(code: number): string | undefined {
  if (code <= 0) return undefined;
  // From bytes, the text is made in one piece, and without printing a number of 53 bits.
  let at = SPELLED.length;
  for (let rest = code; rest >= 10; rest = Math.floor(rest / 10))
    SPELLED[--at] = 48 + rest - 10 * Math.floor(rest / 10);
  SPELLED.set(PREFIX, at - PREFIX.length);
  return SPELLED.toString('latin1', at - PREFIX.length);
}

/** Numbers identities from 1, as they are first named. */
export class Identities {
  size = 0;
  private byNumber = new Float64Array(16);
  private readonly numbers = new NumberMap();

  /** From number 1. */
  get codes(): Float64Array {
    return this.byNumber.subarray(1, this.size + 1);
  }

  codeAt(number: number): number {
    return this.byNumber[number] as number;
  }

  /** 0 if no line names it. */
  find(code: number): number {
    return this.numbers.get(code);
  }

  numberOf(code: number): number {
    const known = this.numbers.get(code);
    if (known !== 0) return known;
    this.numbers.set(code, ++this.size);
    this.byNumber = withRoom(this.byNumber, this.size);
    this.byNumber[this.size] = code;
    return this.size;
  }

  /** From now on, each concealed SUCI among these has the code of its SUPI. */
  reveal(supis: ReadonlyMap<string, string>): void {
    for (const [identity, supi] of supis) {
      const number = isConcealed(identity) && IMSI.test(supi) ? this.find(codeOf(identity)) : 0;
      if (number !== 0) this.byNumber[number] = codeOf(supi);
    }
  }
}
