// A table of a trace: one file a column, each the bytes of a typed array. Rows are only ever added.
import { appendFileSync, closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DispatchError, unreadable } from '../errors';
import { searchFor } from './search';

export const ARRAYS = { u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, f64: Float64Array } as const;
type ArrayOf = { u8: Uint8Array; u16: Uint16Array; u32: Uint32Array; f64: Float64Array };

/** The type of each column, by its name. */
export type Columns = Readonly<Record<string, keyof ArrayOf>>;
export type Block<C extends Columns> = { readonly [Name in keyof C]: ArrayOf[C[Name]] };
export type Row<C extends Columns> = { readonly [Name in keyof C]: number };

export interface Layout<C extends Columns> {
  readonly name: string;
  readonly columns: C;
}

const BLOCK_ROWS = 1 << 16;
/** Reading past this many unwanted rows costs less than another system call. */
const NEARBY_ROWS = 512;

/** Holds one block of rows in memory, however many are written. */
export class TableWriter<C extends Columns> {
  /** The rows that are not on disk yet. The arrays never change, so a caller may hold on to them. */
  readonly block: Block<C>;
  rows = 0;
  private held = 0;

  constructor(
    private readonly folder: string,
    private readonly layout: Layout<C>,
    private readonly blockRows = BLOCK_ROWS,
  ) {
    const arrays = Object.entries(layout.columns).map(([name, type]) => [name, new ARRAYS[type](blockRows)]);
    this.block = Object.fromEntries(arrays) as Block<C>;
    for (const name of Object.keys(this.block)) writeFileSync(pathOf(folder, layout, name), '');
  }

  /** Adds a row of zeros, and gives its place in `block`, where the caller fills it before adding another. */
  add(): number {
    if (this.held === this.blockRows) this.flush();
    this.rows++;
    return this.held++;
  }

  /** Puts every row so far on disk. More may follow. */
  flush(): void {
    for (const [name, values] of Object.entries(this.block)) {
      appendFileSync(pathOf(this.folder, this.layout, name), values.subarray(0, this.held));
      values.fill(0, 0, this.held);
    }
    this.held = 0;
  }
}

/** Reads only the columns and rows that are asked for. It holds no file open between calls. */
export class Table<C extends Columns> {
  constructor(
    private readonly folder: string,
    private readonly layout: Layout<C>,
    readonly rows: number,
  ) {}

  /** The values of the rows from `from` up to but not including `to`, or as many of them as exist. */
  range<Name extends keyof C & string>(name: Name, from = 0, to: number = this.rows): Block<C>[Name] {
    const values = this.arrayFor(name, Math.max(0, Math.min(to, this.rows) - from));
    this.reading(name, (read) => read(values, from));
    return values;
  }

  /** The same a block at a time. Each block is overwritten by the next: fresh memory takes four times as long to fill. */
  scan<Name extends keyof C & string>(
    name: Name,
    visit: (values: Block<C>[Name], firstRow: number) => void,
    from = 0,
    to: number = this.rows,
  ): void {
    const end = Math.min(to, this.rows);
    const block = this.arrayFor(name, Math.max(0, Math.min(BLOCK_ROWS, end - from)));
    this.reading(name, (read) => {
      for (let first = from; first < end; first += BLOCK_ROWS) {
        const values = block.subarray(0, end - first) as Block<C>[Name];
        read(values, first);
        visit(values, first);
      }
    });
  }

  /** The rows from `from` up to `to` whose value in a column is one of `wanted`, in order. */
  rowsWith(name: keyof C & string, wanted: readonly number[], from = 0, to: number = this.rows): number[] {
    const [search, rows] = [searchFor(wanted), [] as number[]];
    if (wanted.length > 0) this.scan(name, (values, first) => search(values, first, rows), from, to);
    return rows;
  }

  /** The values of some rows, in the order given. It is quickest when that order is ascending. */
  pick<Name extends keyof C & string>(name: Name, rows: readonly number[]): Block<C>[Name] {
    const picked = this.arrayFor(name, rows.length);
    const near = this.arrayFor(name, NEARBY_ROWS);
    let first = -NEARBY_ROWS;
    this.reading(name, (read) => {
      rows.forEach((row, index) => {
        if (!(row >= 0 && row < this.rows)) throw new RangeError(`The table "${this.layout.name}" has no row ${row}.`);
        if (row < first || row >= first + NEARBY_ROWS) {
          first = row;
          read(near.subarray(0, this.rows - first), first);
        }
        picked[index] = near[row - first] as number;
      });
    });
    return picked;
  }

  /** Whole rows as objects, for a page of them. */
  read(rows: readonly number[]): Row<C>[] {
    const columns = Object.keys(this.layout.columns).map((name) => [name, this.pick(name, rows)] as const);
    return rows.map((_, index) => {
      const row: Record<string, number> = {};
      for (const [name, values] of columns) row[name] = values[index] as number;
      return row as Row<C>;
    });
  }

  private arrayFor<Name extends keyof C & string>(name: Name, length: number): Block<C>[Name] {
    return new ARRAYS[this.layout.columns[name] as C[Name]](length) as Block<C>[Name];
  }

  private reading(name: string, use: (read: (into: ArrayOf[keyof ArrayOf], firstRow: number) => void) => void): void {
    const path = pathOf(this.folder, this.layout, name);
    const file = open(path);
    try {
      use((into, firstRow) => {
        if (readSync(file, into, 0, into.byteLength, firstRow * into.BYTES_PER_ELEMENT) < into.byteLength)
          throw new DispatchError('input', `${path} is cut short, so the trace is damaged. Triage its files again.`);
      });
    } finally {
      closeSync(file);
    }
  }
}

function open(path: string): number {
  try {
    return openSync(path, 'r');
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function pathOf(folder: string, table: Layout<Columns>, column: string): string {
  return join(folder, `${table.name}.${column}`);
}
