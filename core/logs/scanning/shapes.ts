// Nearly every line of a log differs from an earlier one only in its digits: it has the same shape. Such a line need not
// be decoded or parsed. It reads as the earlier one did, with its own time and subscriber.
import { stir, stirAgain } from '../hash';
import { endOfLine, LONGEST_LINE } from '../lines';
import type { Reading } from '../reading';
import type { Scanned } from './batch';
import { Stencil } from './stencil';

const SLOTS = 1 << 14;
/** Making a stencil costs as much as reading a few lines, so a shape has to recur this often first. */
const SIGHTINGS_NEEDED = 4;

/** What was read from a line, for all lines of its shape that agree with it in the digits that matter. */
interface Precedent {
  readonly low: number;
  readonly high: number;
  /** Its time and subscriber are those of the line last recalled. */
  readonly scanned: { -readonly [Field in keyof Scanned]: Scanned[Field] };
  /** Its time, less its time of day. */
  readonly midnight: number;
}

/** For each line: `measure`, then `recall`, and `learn` if that gave nothing. A new entry ousts the one in its slot. */
export class Shapes {
  /** For each slot: the two halves of its shape's hash, and how often that was seen. */
  private readonly seen = new Int32Array(SLOTS * 4);
  private readonly stencils: (Stencil | undefined)[] = Array(SLOTS).fill(undefined);
  private readonly precedents: (Precedent | undefined)[] = Array(SLOTS).fill(undefined);
  /** The hash of the line in hand: of its shape, and after `recall` of the digits that matter too. */
  private readonly hash = new Int32Array(2);
  private slot = -1;

  /** Hashes the line's shape, four bytes at a time, and gives where it ends. `format` is that of the lines above it. */
  measure(bytes: Buffer, view: DataView, start: number, format: number): number {
    let low = format;
    let high = 0x41c6ce57;
    for (let at = start, last = bytes.length - 4; at <= last; at += 4) {
      const word = view.getInt32(at, true);
      const newlines = zeroBytesIn(word ^ 0x0a0a0a0a);
      if (newlines === 0) {
        const shape = withDigitsAsZeros(word);
        low = stir(low, shape);
        high = stirAgain(high, shape);
        continue;
      }
      const first = newlines & -newlines;
      const shape = withDigitsAsZeros(word) & ((first - 1) | 0);
      this.take(stir(low, shape), stirAgain(high, shape));
      return at + ((31 - Math.clz32(first)) >> 3);
    }
    this.slot = -1;
    return endOfLine(bytes, start);
  }

  recall(bytes: Buffer, view: DataView, start: number): Scanned | undefined {
    const stencil = this.slot === -1 ? undefined : this.stencils[this.slot];
    if (stencil === undefined) return undefined;
    const { hash } = this;
    stencil.stirInto(hash, view, start);
    const precedent = this.precedents[(hash[0] as number) & (SLOTS - 1)];
    if (precedent === undefined || precedent.low !== hash[0] || precedent.high !== hash[1]) return undefined;
    const { scanned, midnight } = precedent;
    if (stencil.hasSubscriber) {
      const subscriber = stencil.subscriberAt(bytes, start);
      if (subscriber === 0) return undefined;
      scanned.subscriber = subscriber;
    }
    scanned.time = stencil.timeAt(bytes, start, midnight);
    return scanned;
  }

  learn(bytes: Buffer, view: DataView, start: number, end: number, reading: Reading, scanned: Scanned): void {
    const { slot, seen, hash } = this;
    if (slot === -1 || end - start > LONGEST_LINE.characters) return;
    let stencil = this.stencils[slot];
    if (stencil === undefined) {
      const sightings = Math.min((seen[slot * 4 + 2] as number) + 1, SIGHTINGS_NEEDED + 1);
      seen[slot * 4 + 2] = sightings;
      stencil = sightings === SIGHTINGS_NEEDED ? Stencil.of(bytes.subarray(start, end), reading) : undefined;
      if (stencil === undefined) return;
      this.stencils[slot] = stencil;
      stencil.stirInto(hash, view, start);
    }
    const midnight = Math.round(scanned.time - stencil.timeAt(bytes, start, 0));
    const fits =
      stencil.format === reading.parsed.format &&
      Object.is(stencil.timeAt(bytes, start, midnight), scanned.time) &&
      (!stencil.hasSubscriber || stencil.subscriberAt(bytes, start) === scanned.subscriber);
    const [low, high] = [hash[0] as number, hash[1] as number];
    if (fits) this.precedents[low & (SLOTS - 1)] = { low, high, scanned, midnight };
  }

  /** Drops what was read, for when the places in it no longer hold. */
  forget(): void {
    this.precedents.fill(undefined);
  }

  private take(low: number, high: number): void {
    const { seen, hash } = this;
    const slot = low & (SLOTS - 1);
    if (seen[slot * 4] !== low || seen[slot * 4 + 1] !== high) {
      seen[slot * 4] = low;
      seen[slot * 4 + 1] = high;
      seen[slot * 4 + 2] = 0;
      this.stencils[slot] = undefined;
    }
    hash[0] = low;
    hash[1] = high;
    this.slot = slot;
  }
}

/** Its lowest set bit is the top bit of the first byte that is 0 ("Bit Twiddling Hacks", haszero). */
function zeroBytesIn(word: number): number {
  return (word - 0x01010101) & ~word & 0x80808080;
}

function withDigitsAsZeros(word: number): number {
  // A digit becomes 0 to 9, and only those stay under 0x80 when 0x76 is added.
  const shifted = word ^ 0x30303030;
  const digits = ~(((shifted & 0x7f7f7f7f) + 0x76767676) | shifted) & 0x80808080;
  return word & ~Math.imul(digits >>> 7, 15);
}
