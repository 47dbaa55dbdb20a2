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
  private readonly longMncs: ReadonlySet<string>;
  private readonly prefixes: readonly string[];

  /** `plmns` are written as `999/70`. */
  constructor(
    private readonly secret: string,
    plmns: readonly string[],
  ) {
    this.prefixes = plmns.map((plmn) => plmn.replace('/', ''));
    this.longMncs = new Set(
      this.prefixes.filter(({ length }) => length > MCC_AND_SHORT_MNC).map((each) => each.slice(0, MCC_AND_SHORT_MNC)),
    );
  }

  msinOf(imsi: string): string {
    return imsi.slice(MCC_AND_SHORT_MNC + Number(this.longMncs.has(imsi.slice(0, MCC_AND_SHORT_MNC))));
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

  private isServed(digits: string): boolean {
    return digits.length > 2 * MCC_AND_SHORT_MNC && this.prefixes.some((plmn) => digits.startsWith(plmn));
  }

  private digits(digits: string): string {
    return this.permuted(digits, 10);
  }

  private permuted(symbols: string, radix: Radix): string {
    const length = Math.min(symbols.length, TAIL);
    // As integers, since the remainder of a double is many times as slow.
    const rightSize = (radix ** Math.ceil(length / 2)) | 0;
    const leftSize = (radix ** Math.floor(length / 2)) | 0;
    const tail = Number.parseInt(symbols.slice(-length), radix);
    const tweak = this.random(ROUNDS, radix * length);
    let left = (tail / rightSize) | 0;
    let right = (tail % rightSize) | 0;
    for (let round = 0; round < ROUNDS; round += 2) {
      left = (left + this.random(round, tweak + right)) % leftSize;
      right = (right + this.random(round + 1, tweak + left)) % rightSize;
    }
    let permuted = (left * rightSize + right).toString(radix).padStart(length, '0');
    let state = this.random(ROUNDS + 1, left) + right;
    for (let at = symbols.length - length - 1; at >= 0; at--) {
      const symbol = Number.parseInt(symbols.charAt(at), radix);
      const shift = 1 + (this.random(ROUNDS + 2, state) % (radix - 1));
      permuted = ((symbol + shift) % radix).toString(radix) + permuted;
      state = this.random(ROUNDS + 3, state) + symbol;
    }
    return permuted;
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
