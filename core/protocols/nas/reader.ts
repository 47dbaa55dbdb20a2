import { u8, u16 } from '../../capture/bytes';
import { Malformed } from '../malformed';

/** Reads the element formats of TS 24.007, clause 11.2. After `field`, the value lies from `start` to `at`. */
export class NasReader {
  start = 0;

  constructor(
    readonly bytes: Buffer,
    public at: number,
    readonly end: number,
  ) {}

  field(length: number): void {
    if (this.at + length > this.end) throw new Malformed('NAS message ends early');
    this.start = this.at;
    this.at += length;
  }

  byte(): number {
    this.field(1);
    return u8(this.bytes, this.start);
  }

  /** Format LV. */
  short(): void {
    this.field(this.byte());
  }

  /** Format LV-E. */
  long(): void {
    this.field(2);
    this.field(u16(this.bytes, this.start));
  }

  /**
   * Visits the optional elements. An identifier tells its format, but for the fixed-length ones, which each message
   * lists in `fixed`. A one-byte element is reported under its high nibble, with the byte itself as the value.
   */
  eachOptional(fixed: Readonly<Record<number, number>>, visit: (iei: number) => void): void {
    while (this.at < this.end) {
      const iei = this.byte();
      const length = fixed[iei];
      if (length !== undefined) this.field(length);
      else if (iei >> 4 === 7) this.long();
      else if (iei < 0x80) this.short();
      if (this.at > this.start) visit(iei < 0x80 ? iei : iei & 0xf0);
    }
  }
}
