import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../e2e/support/scratch';
import { Dictionary, wordOf } from './dictionary';
import { Table, TableWriter } from './table';

const LAYOUT = { name: 'things', columns: { time: 'f64', owner: 'u32', flag: 'u8' } } as const;

function written(rows, blockRows?) {
  const folder = scratch();
  const writer = new TableWriter(folder, LAYOUT, blockRows);
  for (let row = 0; row < rows; row++) {
    const at = writer.add();
    writer.block.time[at] = row + 0.5;
    writer.block.owner[at] = row % 50_000;
    if (row === 1) writer.block.flag[at] = 9;
  }
  writer.flush();
  return { folder, writer, table: new Table(folder, LAYOUT, writer.rows) };
}

it('reads back ranges across the blocks that it spilled, with zeros where nothing was set', () => {
  const { table } = written(10, 4);
  expect([...table.range('time', 3, 6)]).toEqual([3.5, 4.5, 5.5]);
  expect([...table.range('flag')]).toEqual([0, 9, 0, 0, 0, 0, 0, 0, 0, 0]);
  expect([...table.range('owner', 8, 99)]).toEqual([8, 9]);
  expect([...table.range('owner', 20, 30)]).toEqual([]);
});

it('finds and picks rows that lie far apart, in any order', () => {
  const { table } = written(140_000);
  expect(table.rowsWith('owner', [39_999])).toEqual([39_999, 89_999, 139_999]);
  expect([...table.pick('time', [139_999, 2, 513, 514, 1])]).toEqual([139_999.5, 2.5, 513.5, 514.5, 1.5]);
  expect(table.read([1])).toEqual([{ time: 1.5, owner: 1, flag: 9 }]);
  expect(() => table.pick('time', [140_000])).toThrow('no row 140000');
});

it('takes more rows after a flush, which an earlier reader does not see', () => {
  const { folder, writer, table } = written(2);
  writer.block.owner[writer.add()] = 7;
  writer.flush();
  expect([...table.range('owner')]).toEqual([0, 1]);
  expect([...new Table(folder, LAYOUT, writer.rows).range('owner')]).toEqual([0, 1, 7]);
});

it('says so when a column is cut short', () => {
  const { folder, table } = written(10);
  truncateSync(join(folder, 'things.time'), 70);
  expect(() => table.range('time')).toThrow(/things.time is cut short/);
});

it('gives each word one code, and none the code 0', () => {
  const dictionary = new Dictionary();
  const codes = ['a', undefined, '', 'a'].map((word) => dictionary.codeOf(word));
  expect(codes).toEqual([1, 0, 2, 1]);
  expect(codes.map((code) => wordOf(dictionary.words, code))).toEqual(['a', undefined, '', 'a']);
});

it.each([[[]], [[9, 7, 9]], [[49_999, 3, 15_536, 8, 1, 60_000]]])(
  'finds the rows that have any of %j, in order',
  (wanted) => {
    const { table } = written(140_000);
    const rows = [...table.range('owner').entries()].filter(([, owner]) => wanted.includes(owner)).map(([row]) => row);
    expect(table.rowsWith('owner', wanted)).toEqual(rows);
    expect(table.rowsWith('owner', wanted, 8, 100_009)).toEqual(rows.filter((row) => row >= 8 && row < 100_009));
  },
);
