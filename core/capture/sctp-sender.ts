import type { Budget } from './budget';
import { copyOf } from './bytes';
import { LIMITS } from './limits';

/** A retransmission is recognised while fewer than this many newer chunks have passed. */
const REMEMBERED_TSNS = 4096;

const wordOf = (tsn: number): number => (tsn & (REMEMBERED_TSNS - 1)) >> 5;

interface Fragment {
  readonly bytes: Buffer;
  readonly first: boolean;
  readonly last: boolean;
}

/** What one end of an SCTP association sends, over any of its addresses: each TSN once, and messages whole. */
export class SctpSender {
  /** A bit for each of the latest TSNs, in a ring. */
  private readonly seen = new Int32Array(REMEMBERED_TSNS / 32);
  private latest = 0;
  private hasSent = false;
  private readonly fragments = new Map<number, Fragment>();
  /** Runs of consecutive fragments: each run's first TSN by its last, and its last by its first. */
  private readonly runStarts = new Map<number, number>();
  private readonly runEnds = new Map<number, number>();

  constructor(private readonly budget: Budget) {}

  isNew(tsn: number): boolean {
    const { seen } = this;
    const ahead = (tsn - this.latest) | 0;
    if (!this.hasSent || Math.abs(ahead) >= REMEMBERED_TSNS) {
      seen.fill(0);
      this.hasSent = true;
      this.latest = tsn;
    } else if (ahead > 0) {
      for (let each = this.latest + 1, left = ahead; left > 0; each++, left--)
        (seen[wordOf(each)] as number) &= ~(1 << each);
      this.latest = tsn;
    }
    const word = seen[wordOf(tsn)] as number;
    seen[wordOf(tsn)] = word | (1 << tsn);
    return (word & (1 << tsn)) === 0;
  }

  /** RFC 9260, section 6.9: the fragments of a message have consecutive TSNs. Gives the message once it is whole. */
  reassemble(
    tsn: number,
    bytes: Buffer,
    start: number,
    end: number,
    first: boolean,
    last: boolean,
  ): Buffer | 'too-long' | undefined {
    if (this.fragments.has(tsn)) return undefined;
    this.budget.take(end - start);
    this.fragments.set(tsn, { bytes: copyOf(bytes, start, end), first, last });
    const before = (tsn - 1) | 0;
    const after = (tsn + 1) | 0;
    const from = first || this.fragments.get(before)?.last ? tsn : (this.runStarts.get(before) ?? tsn);
    const to = last || this.fragments.get(after)?.first ? tsn : (this.runEnds.get(after) ?? tsn);
    if (from !== tsn) this.runStarts.delete(before);
    if (to !== tsn) this.runEnds.delete(after);
    this.runStarts.set(to, from);
    this.runEnds.set(from, to);
    if (!this.fragments.get(from)?.first || !this.fragments.get(to)?.last) return undefined;

    this.runStarts.delete(to);
    this.runEnds.delete(from);
    const pieces: Buffer[] = [];
    let length = 0;
    for (let each = from; each !== ((to + 1) | 0); each = (each + 1) | 0) {
      const piece = this.fragments.get(each)?.bytes;
      if (!piece) continue;
      this.fragments.delete(each);
      this.budget.give(piece.length);
      pieces.push(piece);
      length += piece.length;
    }
    return length > LIMITS.messageBytes ? 'too-long' : Buffer.concat(pieces, length);
  }
}
