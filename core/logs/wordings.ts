/** A phrase's wordings are all told apart up to this many. Then a quarter of them stay for each reason in `thin`. */
export const MOST_WORDINGS = 2048;

/**
 * Chooses which wordings of one thing are told apart, since a program may never word an error the same way twice. The
 * choice is made once every line is read, so each wording is counted whole, either by itself or among the rest.
 */
export class Wordings {
  /** How often each was seen, in the order in which they were first seen. */
  private counts = new Map<number, { count: number }>();
  private last = { wording: Number.NaN, seen: { count: 0 } };

  add(wording: number): void {
    const { last } = this;
    if (wording !== last.wording) {
      last.wording = wording;
      last.seen = this.counts.get(wording) ?? this.enter(wording);
    }
    last.seen.count++;
  }

  isApart(wording: number): boolean {
    return this.counts.has(wording);
  }

  private enter(wording: number): { count: number } {
    if (this.counts.size === MOST_WORDINGS) this.thin();
    const seen = { count: 0 };
    this.counts.set(wording, seen);
    return seen;
  }

  /** Keeps the newest, since the latest trouble is the one to explain, and the commonest of the others that recur. */
  private thin(): void {
    const older = [...this.counts];
    const newest = older.splice(-MOST_WORDINGS / 4);
    const commonest = older.filter(([, { count }]) => count > 1).sort((a, b) => b[1].count - a[1].count);
    this.counts = new Map([...commonest.slice(0, MOST_WORDINGS / 4), ...newest]);
  }
}
