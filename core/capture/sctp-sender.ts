import type { Budget } from './budget';
import { copyOf } from './bytes';
import { LIMITS } from './limits';
import { type Origin, originOf } from './packet';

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
  /** So many, up to the latest, came one after another, and have no bit yet. Nearly all do, and then `seen` is never touched. */
  private inOrder = 0;
  private hasSent = false;
  private earliest = 1;
  private latestPrint = 0;
  /** The receiver has acknowledged every TSN up to this one. */
  private acknowledged = 0;
  /** The TSNs that the receiver acknowledged and the capture lacks, with the acknowledgement. */
  missed: Map<number, Origin> | undefined;
  chunks = 0;
  private readonly fragments = new Map<number, Fragment>();
  /** Runs of consecutive fragments: each run's first TSN by its last, and its last by its first. */
  private readonly runStarts = new Map<number, number>();
  private readonly runEnds = new Map<number, number>();

  constructor(private readonly budget: Budget) {}

  /** `print` tells chunks apart where a simulator gives them all one TSN. */
  isNew(tsn: number, print: number): boolean {
    if (this.hasSent && tsn === ((this.latest + 1) | 0)) {
      this.latest = tsn;
      this.latestPrint = print;
      this.inOrder = Math.min(this.inOrder + 1, REMEMBERED_TSNS);
    } else if (!this.takeOutOfOrder(tsn, print)) return false;
    this.missed?.delete(tsn);
    this.chunks++;
    return true;
  }

  /** Whether an acknowledgement can be of this sender's chunks. Initial TSNs are random. */
  isNear(tsn: number): boolean {
    return this.hasSent && Math.abs((tsn - this.latest) | 0) < REMEMBERED_TSNS;
  }

  /** Every TSN from the first in view to the latest was seen. */
  get isWhole(): boolean {
    return this.chunks === ((this.latest - this.earliest + 1) | 0);
  }

  get awaitsAcknowledgement(): boolean {
    return this.hasSent && ((this.latest - this.acknowledged) | 0) > 0;
  }

  acknowledge(tsn: number, origin: Origin): void {
    if (!this.hasSent) this.beginAt((tsn + 1) | 0, tsn);
    if (!this.isNear(tsn)) return;
    this.moveTo(tsn);
    if (!this.isNear(this.acknowledged)) this.acknowledged = tsn;
    while (((tsn - this.acknowledged) | 0) > 0) {
      this.acknowledged = (this.acknowledged + 1) | 0;
      if (this.has(this.acknowledged)) continue;
      this.missed ??= new Map();
      this.missed.set(this.acknowledged, originOf(origin));
    }
  }

  /** False for one that was seen before. */
  private takeOutOfOrder(tsn: number, print: number): boolean {
    const isAnother = tsn === this.latest && print !== this.latestPrint;
    if (this.isNear(tsn)) this.moveTo(tsn);
    else this.beginAt(tsn);
    if (tsn === this.latest) this.latestPrint = print;
    if (this.has(tsn) && !isAnother) return false;
    this.mark(tsn);
    return true;
  }

  private beginAt(tsn: number, latest = tsn): void {
    this.seen.fill(0);
    this.inOrder = 0;
    if (!this.hasSent) this.earliest = tsn;
    this.hasSent = true;
    this.latest = latest;
    this.acknowledged = (tsn - 1) | 0;
  }

  private moveTo(tsn: number): void {
    if (((tsn - this.latest) | 0) <= 0) return;
    while (this.inOrder > 0) this.mark(this.latest - --this.inOrder);
    while (this.latest !== tsn) {
      this.latest = (this.latest + 1) | 0;
      (this.seen[wordOf(this.latest)] as number) &= ~(1 << this.latest);
    }
  }

  private mark(tsn: number): void {
    (this.seen[wordOf(tsn)] as number) |= 1 << tsn;
  }

  private has(tsn: number): boolean {
    return ((this.latest - tsn) | 0) < this.inOrder || ((this.seen[wordOf(tsn)] as number) & (1 << tsn)) !== 0;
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
