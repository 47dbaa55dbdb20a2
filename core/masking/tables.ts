// The secret columns of CSV and of tables drawn with bars or spaces, whose names stand in a line of their own.
import { meaningOf } from './names';
import { matchesOf } from './redaction';
import type { Extent } from './values';

const HEADING = /^[\s"']*[a-z][\w .-]{0,40}["']?\s*$|^\s*$/i;
const RULE = /^[\s|+:=-]+$/;
/** As `kubectl` and `docker` line their columns up. */
const GAP = '  ';
const CELLS: Readonly<Record<string, RegExp>> = {
  ...Object.fromEntries([...',;\t|'].map((sign) => [sign, new RegExp(`(?:"[^"]{0,500}"|[^${sign}])*[${sign}]`, 'g')])),
  [GAP]: /\S+(?: \S+)* /g,
};
const LONGEST_ROW = 4000;

interface Table {
  readonly sign: string;
  readonly isSecret: readonly boolean[];
}

function cellsOf(line: string, sign: string): RegExpExecArray[] {
  const cells = CELLS[sign];
  return cells && line.length <= LONGEST_ROW ? matchesOf(cells, line + sign) : [];
}

function tableUnder(line: string): Table | undefined {
  const sign = /[,;\t|]/.exec(line)?.[0] ?? (/\S {2,80}\S/.test(line) && !/[:=]/.test(line) ? GAP : undefined);
  if (!sign || line.length > LONGEST_ROW) return undefined;
  const names = sign === GAP ? line.trim().split(/ {2,}/) : line.split(sign);
  if (!names.slice(1).every((name) => HEADING.test(name.slice(0, 100)))) return undefined;
  // Other text may stand before the first name.
  const isSecret = names.map((name) => meaningOf(name).secret !== undefined);
  return isSecret.includes(true) ? { sign, isSecret } : undefined;
}

export function secretCellsIn(text: string): Extent[] {
  if (!/[\n\ufffd]/.test(text)) return [];
  const found: Extent[] = [];
  let table: Table | undefined;
  for (const { 0: line, index: start } of matchesOf(/[^\r\n\ufffd]+/g, text)) {
    if (RULE.test(line)) continue;
    const cells = table ? cellsOf(line, table.sign) : [];
    if (!table || cells.length < table.isSecret.length) table = tableUnder(line);
    else
      for (const [column, { 0: cell, index }] of cells.entries())
        if (table.isSecret[column]) found.push([start + index, start + index + cell.length - 1]);
  }
  return found;
}
