// A choice of a table's rows, narrowed a column at a time.
import type { TimeRange } from './filter';

/** By the code in a column: 1 where a row with that code stays. Code 0 stands for none. */
export function codesWhere<Word>(words: readonly Word[], test: (word: Word) => boolean): Uint8Array {
  const wanted = new Uint8Array(words.length + 1);
  for (const [at, word] of words.entries()) if (test(word)) wanted[at + 1] = 1;
  return wanted;
}

type Codes = Uint8Array | Uint16Array | Uint32Array;

export class Selection {
  /** Ascending. */
  rows: Uint32Array;

  /** All but the blank first row. */
  constructor(size: number) {
    const rows = new Uint32Array(Math.max(0, size - 1));
    for (let at = 0; at < rows.length; at++) rows[at] = at + 1;
    this.rows = rows;
  }

  having(column: Codes, wanted: Uint8Array): void {
    this.havingEither(column, wanted, column, wanted);
  }

  havingEither(one: Codes, wantedInOne: Uint8Array, other: Codes, wantedInOther: Uint8Array): void {
    const { rows } = this;
    let kept = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      if (wantedInOne[one[row] as number] === 1 || wantedInOther[other[row] as number] === 1) rows[kept++] = row;
    }
    this.rows = rows.subarray(0, kept);
  }

  where(test: (row: number) => boolean): void {
    const { rows } = this;
    let kept = 0;
    for (let at = 0; at < rows.length; at++) if (test(rows[at] as number)) rows[kept++] = rows[at] as number;
    this.rows = rows.subarray(0, kept);
  }

  during(times: Float64Array, { start, end }: TimeRange): void {
    const { rows } = this;
    let kept = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      if ((times[row] as number) >= start && (times[row] as number) < end) rows[kept++] = row;
    }
    this.rows = rows.subarray(0, kept);
  }
}
