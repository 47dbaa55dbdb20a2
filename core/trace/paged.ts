import type { Block, Columns, Table } from './table';

const PAGE_ROWS = 1024;

/** For reading here and there in a table. It remembers the pages that it has read. */
export class Paged<C extends Columns> {
  private readonly pages = new Map<string, Map<number, Block<C>[keyof C]>>();

  constructor(private readonly table: Table<C>) {}

  get(name: keyof C & string, row: number): number {
    let own = this.pages.get(name);
    if (!own) {
      own = new Map();
      this.pages.set(name, own);
    }
    const first = row - (row % PAGE_ROWS);
    let page = own.get(first);
    if (!page) {
      page = this.table.range(name, first, first + PAGE_ROWS);
      own.set(first, page);
    }
    return page[row - first] as number;
  }

  /** Where a column ascends from row `from` up to `to`: the last row whose value is not above `limit`, else `from`. */
  lastUpTo(name: keyof C & string, limit: number, from: number, to: number): number {
    let [low, high] = [from, to];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.get(name, middle) <= limit) low = middle;
      else high = middle;
    }
    return low;
  }
}
