// A keyed permutation of the numbers of each length, so that two identities never share a pseudonym.
import { createCipheriv, createHmac } from 'node:crypto';

const ROUNDS = 10;
/** It holds every value of half a tail. */
const TABLE_SIZE = 2 ** 16;
/** One digit less than the shortest MSIN of a full IMSI (TS 23.003, clause 2.2). Eight hex digits are a TMSI. */
const TAIL = 8;
/** Some labs' IMSIs are no longer. */
const SHORT_IMSI = 13;
const MCC_AND_SHORT_MNC = 5;
/** As much of a hash as people are shown. */
const SHORT_HASH = 12;

type Radix = 10 | 16;

/**
 * A number's tail goes through a Feistel network, and each digit before it is shifted by a function of all that follow.
 * So numbers that end alike still do: an MSIN has one pseudonym, alone or in its IMSI, however long the MNC is.
 * No shift is zero, so a pseudonym is never the real identity of another SIM from the same batch.
 */
export class Pseudonyms {
  private stream?: Uint32Array;
  private readonly longMncs: ReadonlySet<number>;
  private readonly prefixes: readonly string[];

  /** `plmns` are written as `999/70`. */
  constructor(
    private readonly secret: string,
    plmns: readonly string[],
  ) {
    this.prefixes = plmns.map((plmn) => plmn.replace('/', ''));
    this.longMncs = new Set(
      this.prefixes
        .filter(({ length }) => length > MCC_AND_SHORT_MNC)
        .map((each) => Number(each.slice(0, MCC_AND_SHORT_MNC))),
    );
  }

  msinOf(imsi: string): string {
    return imsi.slice(MCC_AND_SHORT_MNC + Number(this.longMncs.has(Number(imsi.slice(0, MCC_AND_SHORT_MNC)))));
  }

  /** The same, for an IMSI's digits. */
  msinStart(digits: Uint8Array): number {
    return MCC_AND_SHORT_MNC + Number(this.longMncs.has(numberIn(digits, 0, MCC_AND_SHORT_MNC, 10)));
  }

  /** The PLMN stays, since it is the network's and the diagnosis needs it. */
  imsi(imsi: string): string {
    if (imsi.length < SHORT_IMSI && !this.isServed(imsi)) return this.digits(imsi);
    const msin = this.msinOf(imsi);
    return imsi.slice(0, -msin.length) + this.digits(msin);
  }

  isOwnImsi(digits: string): boolean {
    return digits.length > SHORT_IMSI && digits.length <= 15 && this.isServed(digits);
  }

  /** For digits that nothing says the meaning of. */
  number(digits: string): string {
    const isImsi = digits.length <= 15 && (digits.length > SHORT_IMSI || this.isServed(digits));
    return isImsi ? this.imsi(digits) : this.digits(digits);
  }

  /** Walks the cycle past leading zeros, which a number in JSON would lose. */
  integer(value: number): number {
    let digits = this.number(BigInt(Math.trunc(Math.abs(value))).toString());
    while (digits.startsWith('0')) digits = this.number(digits);
    return Math.sign(value) * Number(digits);
  }

  hex(hex: string): string {
    return this.permuted(hex.toLowerCase(), 16);
  }

  /** For what has no digits to permute, such as the user of a NAI. */
  word(text: string): string {
    return this.keyed(`word ${text}`).toString('hex', 0, 10);
  }

  /** A hash over an IMSI can be reversed by counting. Its short form stays the start of it. */
  hash(hash: string): string {
    return this.hex(hash.slice(0, SHORT_HASH)) + this.keyed(`hash ${hash}`).toString('hex').slice(SHORT_HASH);
  }

  /** In place, from `start` to the end. */
  permute(digits: Uint8Array, start: number, radix: Radix): void {
    const length = Math.min(digits.length - start, TAIL);
    const [tail, middle] = [digits.length - length, digits.length - Math.ceil(length / 2)];
    const [leftSize, rightSize] = [sizeOf(middle - tail, radix), sizeOf(digits.length - middle, radix)];
    const tweak = this.random(ROUNDS, radix * length);
    let left = numberIn(digits, tail, middle, radix);
    let right = numberIn(digits, middle, digits.length, radix);
    for (let round = 0; round < ROUNDS; round += 2) {
      left = (left + this.random(round, tweak + right)) % leftSize;
      right = (right + this.random(round + 1, tweak + left)) % rightSize;
    }
    write(left, digits, tail, middle, radix);
    write(right, digits, middle, digits.length, radix);
    let state = this.random(ROUNDS + 1, left) + right;
    for (let at = tail - 1; at >= start; at--) {
      const digit = digits[at] as number;
      digits[at] = (digit + 1 + (this.random(ROUNDS + 2, state) % (radix - 1))) % radix;
      state = this.random(ROUNDS + 3, state) + digit;
    }
  }

  private isServed(digits: string): boolean {
    return digits.length > 2 * MCC_AND_SHORT_MNC && this.prefixes.some((plmn) => digits.startsWith(plmn));
  }

  private digits(digits: string): string {
    return this.permuted(digits, 10);
  }

  private permuted(symbols: string, radix: Radix): string {
    const digits = Uint8Array.from(symbols, (symbol) => Number.parseInt(symbol, radix));
    this.permute(digits, 0, radix);
    return digits.reduce((text, digit) => text + digit.toString(radix), '');
  }

  /** The round functions are tables of AES key stream, since a call to a cipher for each round is far slower. */
  private random(table: number, input: number): number {
    this.stream ??= this.keyStream((ROUNDS + 4) * TABLE_SIZE);
    return (this.stream[table * TABLE_SIZE + (input & (TABLE_SIZE - 1))] ?? 0) >>> 3;
  }

  private keyStream(words: number): Uint32Array {
    const cipher = createCipheriv('aes-256-ctr', this.keyed('tables'), Buffer.alloc(16));
    const { buffer, byteOffset } = cipher.update(Buffer.alloc(words * Uint32Array.BYTES_PER_ELEMENT));
    return new Uint32Array(buffer, byteOffset, words);
  }

  private keyed(text: string): Buffer {
    return createHmac('sha256', this.secret).update(text).digest();
  }
}

/** As an integer, since the remainder of a double is many times as slow. */
function sizeOf(digits: number, radix: Radix): number {
  let size = 1;
  for (let left = digits; left > 0; left--) size *= radix;
  return size;
}

export function numberIn(digits: Uint8Array, start: number, end: number, radix: Radix, leading = 0): number {
  let value = leading;
  for (let at = start; at < end; at++) value = value * radix + (digits[at] as number);
  return value;
}

/** `zero` is added to each digit, as to make it a character. */
export function write(value: number, digits: Uint8Array, start: number, end: number, radix: Radix, zero = 0): void {
  for (let at = end - 1, rest = value; at >= start; at--) {
    const higher = Math.floor(rest / radix);
    digits[at] = zero + rest - radix * higher;
    rest = higher;
  }
}
