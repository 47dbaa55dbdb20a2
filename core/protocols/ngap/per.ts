import { u8, u16 } from '../../capture/bytes';
import { Malformed } from '../malformed';

const FRAGMENT_UNIT = 16_384;

/** Reads ASN.1 aligned PER (ITU-T X.691). Every read is checked against the end. */
export class PerReader {
  private bit = 0;

  constructor(
    readonly bytes: Buffer,
    public at: number,
    readonly end: number,
  ) {}

  bits(count: number): number {
    let value = 0;
    for (let left = count; left > 0; ) {
      if (this.at >= this.end) throw new Malformed('NGAP value ends early');
      const taken = Math.min(left, 8 - this.bit);
      value = (value << taken) | ((u8(this.bytes, this.at) >> (8 - this.bit - taken)) & ((1 << taken) - 1));
      left -= taken;
      this.bit = (this.bit + taken) & 7;
      if (this.bit === 0) this.at++;
    }
    return value;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  /** Moves to a byte boundary and over `count` bytes. Gives where they start. */
  octets(count: number): number {
    const start = this.bit === 0 ? this.at : this.at + 1;
    if (start + count > this.end) throw new Malformed('NGAP value ends early');
    this.bit = 0;
    this.at = start + count;
    return start;
  }

  number(byteCount: number): number {
    let value = 0;
    for (let at = this.octets(byteCount); at < this.at; at++) value = value * 256 + u8(this.bytes, at);
    return value;
  }

  /** An open type or unbounded octet string: a length determinant (clause 11.9), then that many bytes. */
  contents(): PerReader {
    const length = this.bit === 0 && this.at < this.end ? u8(this.bytes, this.at) : 0x80;
    if (length >= 0x80) return this.longContents();
    return new PerReader(this.bytes, this.octets(1 + length) + 1, this.at);
  }

  private longContents(): PerReader {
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
      if (!fragmented && pieces.length === 0) return new PerReader(this.bytes, start, this.at);
      pieces.push(this.bytes.subarray(start, this.at));
      if (fragmented) continue;
      const whole = Buffer.concat(pieces);
      return new PerReader(whole, 0, whole.length);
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
    return this.number(2);
  }

  ieId(): number {
    return u16(this.bytes, this.octets(3));
  }
}
