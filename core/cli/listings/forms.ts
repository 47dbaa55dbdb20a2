// A listing can have millions of rows, so each form turns one page at a time into text.
import { printable } from '../../wording';
import { isTaken, note } from '../terminal';

export type Form<Item> = (pages: Iterable<readonly Item[]>) => Iterable<string>;

/** `ifNone` is said beside whatever the form makes of no rows. */
export async function printPages<Item>(pages: Generator<Item[]>, form: Form<Item>, ifNone: string): Promise<void> {
  let count = 0;
  const filled = pages.filter(({ length }) => {
    count += length;
    return length > 0;
  });
  for (const text of form(filled)) if (!(await isTaken(text))) return;
  if (count === 0) note(ifNone);
}

/** One row a line. */
export function asJsonArray<Item>(shape: (item: Item) => object): Form<Item> {
  return function* (pages) {
    let before = '[\n  ';
    for (const page of pages) {
      yield before + page.map((item) => JSON.stringify(shape(item))).join(',\n  ');
      before = ',\n  ';
    }
    yield before.startsWith('[') ? '[]\n' : '\n]\n';
  };
}

export function asJsonLines<Item>(shape: (item: Item) => object): Form<Item> {
  return function* (pages) {
    for (const page of pages) yield page.map((item) => `${JSON.stringify(shape(item))}\n`).join('');
  };
}

/** A column widens as the pages need, but no further than this for the sake of one long cell. */
const WIDEST = 48;

export function asColumns<Item>(cellsOf: (item: Item) => string[]): Form<Item> {
  return function* (pages) {
    const widths: number[] = [];
    for (const page of pages) {
      const rows = page.map(cellsOf);
      for (const row of rows)
        for (const [at, { length }] of row.entries())
          if (length <= WIDEST) widths[at] = Math.max(widths[at] ?? 0, length);
      const lines = rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  '));
      yield lines.map((line) => `${printable(line.trimEnd())}\n`).join('');
    }
  };
}

/** Epoch seconds as `2026-12-31T22:57:43.120Z`. */
export const stampOf = (time: number): string => new Date(Math.round(time * 1000)).toISOString();
