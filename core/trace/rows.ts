import { writeFileSync } from 'node:fs';
import { ARRAYS, type Block, type Columns, type Layout, pathOf } from './table';

const FIRST_ROWS = 256;

/** A table in memory, whose rows can still change. Row 0 stays blank, so that 0 can stand for none. */
export class Rows<C extends Columns> {
  /** The arrays are replaced as the table grows, so take them again after `add`. */
  columns: Block<C>;
  size = 1;

  constructor(
    private readonly types: C,
    private room = FIRST_ROWS,
  ) {
    this.columns = this.blank();
  }

  add(): number {
    if (this.size === this.room) {
      const before = this.columns;
      this.room *= 2;
      this.columns = this.blank();
      this.fillFrom(before);
    }
    return this.size++;
  }

  copy(): Rows<C> {
    const copy = new Rows(this.types, this.size);
    copy.size = this.size;
    copy.fillFrom(this.columns);
    return copy;
  }

  private blank(): Block<C> {
    const arrays = Object.entries(this.types).map(([name, type]) => [name, new ARRAYS[type](this.room)]);
    return Object.fromEntries(arrays) as Block<C>;
  }

  private fillFrom(source: Block<C>): void {
    for (const [name, values] of Object.entries(this.columns)) values.set(source[name]?.subarray(0, this.size) ?? []);
  }
}

/**
 * Puts some rows of columns in memory on disk, as a table with a blank row 0. A column that `columns` lacks is all
 * zeros. Gives the number of rows.
 */
export function writeRows<C extends Columns>(
  folder: string,
  layout: Layout<C>,
  columns: Partial<Block<C>>,
  rows: Uint32Array | { readonly size: number },
): number {
  const size = 'size' in rows ? rows.size : rows.length + 1;
  const runs = 'size' in rows ? [1, size] : runsIn(rows);
  for (const [name, type] of Object.entries(layout.columns)) {
    const source = columns[name] ?? new ARRAYS[type](size);
    const values =
      runs[0] === 1 && runs[1] === size ? source.subarray(0, size) : picked(source, runs, new ARRAYS[type](size));
    writeFileSync(pathOf(folder, layout, name), values);
  }
  return size;
}

/** Rows mostly follow each other. Gives the start and the end of each run. */
function runsIn(rows: Uint32Array): number[] {
  const runs: number[] = [];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    if (runs[runs.length - 1] === row) runs[runs.length - 1] = row + 1;
    else runs.push(row, row + 1);
  }
  return runs;
}

function picked<Values extends Block<Columns>[string]>(source: Values, runs: readonly number[], into: Values): Values {
  for (let run = 0, at = 1; run < runs.length; run += 2) {
    const [start, end] = [runs[run] as number, runs[run + 1] as number];
    if (end - start === 1) into[at] = source[start] as number;
    else into.set(source.subarray(start, end), at);
    at += end - start;
  }
  return into;
}

/** The rows from 1 up to `size` that pass a test. */
export function rowsWhere(size: number, test: (row: number) => boolean = () => true): Uint32Array {
  const rows = new Uint32Array(size);
  let found = 0;
  for (let row = 1; row < size; row++) if (test(row)) rows[found++] = row;
  return rows.subarray(0, found);
}

/** Those of `rows` that pass a test. A typed array's own `filter` takes several times as long. */
export function rowsAmong(rows: Uint32Array, test: (row: number) => boolean): Uint32Array {
  const found = new Uint32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (test(rows[at] as number)) found[count++] = rows[at] as number;
  return found.subarray(0, count);
}
