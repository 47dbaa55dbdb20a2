import { u8, u16 } from '../../capture/bytes';
import { Malformed } from '../malformed';

/** By identifier, the length of a value that has no length byte, else 0. */
export type FixedLengths = Uint8Array;

export function fixedLengths(lengths: Readonly<Record<number, number>>): FixedLengths {
  return Uint8Array.from({ length: 256 }, (_, iei) => lengths[iei] ?? 0);
}

/** Reads the element formats of TS 24.007, clause 11.2. After `field`, the value lies from `start` to `at`. */
export class NasReader {
  start = 0;
  /** Of the latest optional element. */
  iei = 0;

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
   * Moves to the next optional element that has a value. An identifier tells its format, but for the fixed-length ones,
   * which each message lists in `fixed`. A one-byte element goes by its high nibble, with the byte itself as the value.
   */
  nextOptional(fixed: FixedLengths): boolean {
    while (this.at < this.end) {
      const iei = this.byte();
      const length = fixed[iei] as number;
      if (length > 0) this.field(length);
      else if (iei >> 4 === 7) this.long();
      else if (iei < 0x80) this.short();
      this.iei = iei < 0x80 ? iei : iei & 0xf0;
      if (this.at > this.start) return true;
    }
    return false;
  }
}
