// A table of entries with a heading row, as Splunk, Grafana and Kibana export it.
import Papa from 'papaparse';
import { linesFor, recordIn } from '../records';
import { type Container, Numbering } from './container';

/** A quotation mark that is never closed would make one row of the whole file. */
const MOST_LINES_IN_A_ROW = 2000;
/** Above the heading, a spreadsheet may have a title, or Excel's `sep=`. */
const MOST_TITLE_LINES = 5;

const cellsOf = (row: string, delimiter: string): string[] =>
  Papa.parse<string[]>(row.trimEnd(), { delimiter, newline: '\n' }).data[0] ?? [];

function headingIn(line: string): { delimiter: string; names: string[] } | undefined {
  const delimiter = /^"?[\w@. ]+"?([,;\t])/.exec(line)?.[1];
  const names = delimiter ? cellsOf(line, delimiter) : [];
  // With a time in every cell, a row of a log's table is a record that has a stamp.
  const trial = recordIn(Object.fromEntries(names.map((name) => [name, '2000-01-01T00:00:00Z'])));
  return delimiter && (trial?.stamp || names.includes('_raw')) ? { delimiter, names } : undefined;
}

/** A row goes on while a quotation is open. */
function* rowsOf(lines: Iterable<string>): Generator<[row: string, firstLine: number]> {
  let [row, quotes, number]: [string[], number, number] = [[], 0, 0];
  for (const line of lines) {
    number++;
    quotes += line.split('"').length - 1;
    if (row.push(line) < MOST_LINES_IN_A_ROW && quotes % 2 === 1) continue;
    yield [row.join('\n'), number - row.length + 1];
    [row, quotes] = [[], 0];
  }
  if (row.length > 0) yield [row.join('\n'), number - row.length + 1];
}

export const csv: Container = {
  holds: (head) => head.slice(0, MOST_TITLE_LINES + 1).some(headingIn),
  *linesOf(lines) {
    const numbering = new Numbering();
    let heading: ReturnType<typeof headingIn>;
    for (const [row, line] of rowsOf(lines)) {
      if (!heading) {
        heading = headingIn(row);
        if (!heading) yield* numbering.at(line, row.split('\n'));
        continue;
      }
      const cells = cellsOf(row, heading.delimiter);
      const record = recordIn(Object.fromEntries(heading.names.map((name, at) => [name, cells[at]])));
      yield* numbering.at(line, record ? linesFor(record) : row.split('\n'));
    }
  },
};
