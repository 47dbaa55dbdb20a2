import { u8, u16 } from '../../capture/bytes';
import { Malformed } from '../malformed';
import type { Encoded } from '../messages';

const FRAGMENT_UNIT = 16_384;
const NOTHING: Buffer = Buffer.alloc(0);

function endsEarly(): never {
  throw new Malformed('NGAP value ends early');
}

function extended(value: number, bytes: Buffer, start: number, end: number): number {
  let longer = value;
  for (let at = start; at < end; at++) longer = longer * 256 + u8(bytes, at);
  return longer;
}

/** Reads ASN.1 aligned PER (ITU-T X.691). Every read is checked against the end. */
export class PerReader {
  private bit = 0;
  private inner: PerReader | undefined;

  constructor(
    public bytes: Buffer = NOTHING,
    public at = 0,
    public end = 0,
  ) {}

  /** Begins again, on other bytes. */
  over(bytes: Buffer, at: number, end: number): this {
    if (this.bytes !== bytes) this.bytes = bytes;
    this.at = at;
    this.end = end;
    this.bit = 0;
    return this;
  }

  /** At most 24. */
  bits(count: number): number {
    const { bytes, at } = this;
    const through = this.bit + count;
    const last = at + ((through - 1) >> 3);
    if (last >= this.end) endsEarly();
    let value = u8(bytes, at);
    for (let next = at + 1; next <= last; next++) value = (value << 8) | u8(bytes, next);
    this.at = at + (through >> 3);
    this.bit = through & 7;
    return (value >>> (-through & 7)) & ((1 << count) - 1);
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  /** Moves to a byte boundary and over `count` bytes. Gives where they start. */
  octets(count: number): number {
    const start = this.bit === 0 ? this.at : this.at + 1;
    if (start + count > this.end) endsEarly();
    this.bit = 0;
    this.at = start + count;
    return start;
  }

  number(byteCount: number): number {
    const start = this.octets(byteCount);
    const { bytes } = this;
    // Up to three bytes are joined as integers, which is several times as fast.
    const small = Math.min(byteCount, 3);
    let value = 0;
    for (let at = 0; at < small; at++) value = (value << 8) | u8(bytes, start + at);
    return byteCount === small ? value : extended(value, bytes, start + small, this.at);
  }

  /**
   * An open type or unbounded octet string: a length determinant (clause 11.9), then that many bytes. The next call
   * gives the same reader, on the next contents.
   */
  contents(): PerReader {
    const length = this.bit === 0 && this.at < this.end ? u8(this.bytes, this.at) : 0x80;
    this.inner ??= new PerReader();
    if (length >= 0x80) return this.longContents(this.inner);
    return this.inner.over(this.bytes, this.octets(1 + length) + 1, this.at);
  }

  /** The same contents, to be read later. */
  encoded(): Encoded {
    const { bytes, at, end } = this.contents();
    return { bytes, start: at, end };
  }

  private longContents(inner: PerReader): PerReader {
    const pieces: Buffer[] = [];
    for (;;) {
      const first = this.number(1);
      const fragmented = first >= 0xc0;
      const length = fragmented
        ? (first & 7) * FRAGMENT_UNIT
        : first >= 0x80
          ? ((first & 0x3f) << 8) | this.number(1)
          : first;
      const start = this.octets(length);
      if (!fragmented && pieces.length === 0) return inner.over(this.bytes, start, this.at);
      pieces.push(this.bytes.subarray(start, this.at));
      if (fragmented) continue;
      const whole = Buffer.concat(pieces);
      return inner.over(whole, 0, whole.length);
    }
  }

  /** Steps over a ProtocolExtensionContainer, where the sequence's preamble said that there is one. */
  skipExtensions(present: boolean): void {
    for (let left = present ? this.number(2) + 1 : 0; left > 0; left--) {
      this.octets(3);
      this.contents();
    }
  }

  /** How many elements a ProtocolIE-Container has. Each is an `ieId`, and then its `contents`. */
  ieCount(): number {
    this.bits(1);
    return u16(this.bytes, this.octets(2));
  }

  ieId(): number {
    return u16(this.bytes, this.octets(3));
  }
}
