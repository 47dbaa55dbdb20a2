// Finds some numbers in a column.

/** A typed array's own search is several times as fast as a loop, so it is used once for each of a few. */
const FEW = 4;

interface Values extends ArrayLike<number> {
  indexOf(value: number, from?: number): number;
}

export function marksAt(places: Iterable<number>, length: number): Uint8Array {
  const marks = new Uint8Array(length);
  for (const place of places) marks[place] = 1;
  return marks;
}

export function marksUpToHighest(places: Uint32Array | readonly number[]): Uint8Array {
  let highest = 0;
  for (const place of places) highest = Math.max(highest, place);
  return marksAt(places, highest + 1);
}

type Search = (values: Values, firstRow: number, found: number[]) => void;

/** It adds the rows that have any of `wanted` to `found`, in order. Many are marked in an array as long as the highest. */
export function searchFor(wanted: readonly number[]): Search {
  return wanted.length <= FEW ? eachInTurn(new Set(wanted)) : allAtOnce(wanted);
}

function eachInTurn(wanted: ReadonlySet<number>): Search {
  return (values, firstRow, found) => {
    const places: number[] = [];
    for (const value of wanted)
      for (let at = values.indexOf(value); at !== -1; at = values.indexOf(value, at + 1)) places.push(at);
    for (const at of Uint32Array.from(places).sort()) found.push(firstRow + at);
  };
}

function allAtOnce(wanted: readonly number[]): Search {
  const marks = marksUpToHighest(wanted);
  return (values, firstRow, found) => collect(values, marks, firstRow, found);
}

function collect(values: Values, marks: Uint8Array, firstRow: number, found: number[]): void {
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number;
    if (value < marks.length && marks[value] === 1) found.push(firstRow + at);
  }
}
