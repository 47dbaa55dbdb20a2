import { expect, it } from 'vitest';
import { range } from '../../e2e/support/scenario';
import { Occurrences } from './occurrences';

const FIELDS = {
  shared: ['kind', 'nf'],
  origins: ['request', 'answer'],
  numbers: ['hop', 'who'],
  texts: ['path', 'detail'],
};
const call = (number, time = number) => ({
  kind: number % 2 ? 'error' : 'refused',
  nf: 'udm',
  request: { file: 'a.pcap', frame: number, time },
  answer: { file: 'b.pcap', frame: 100 + number, time: 1000 - time },
  hop: number,
  who: 2 * number,
  path: `/${number}`,
  detail: `No record ${number}`,
});

function listOf(items) {
  const list = new Occurrences(FIELDS);
  for (const item of items) list.add(item);
  return list;
}

it.each([0, 1, 16, 17, 100])('gives back %i items as they were added', (count) => {
  const items = range(1, count).map((number) => call(number));
  expect([...listOf(items).values()]).toEqual(items);
});

it('reads an absent number as 0, and anything else that is absent as absent', () => {
  expect(listOf([{ kind: 'error' }]).at(0)).toEqual({ kind: 'error', hop: 0, who: 0 });
});

it('orders by the time of the first origin, and like times as they were added', () => {
  const list = listOf([5, 3, 9, 3, 1, 3].map((time, at) => call(at + 1, time)));
  expect(Array.from(list.inOrder(), ({ hop }) => hop)).toEqual([5, 2, 4, 6, 1, 3]);
});

it.each([0, 3])('lets a copy of %i items and its original grow apart', (count) => {
  const items = range(1, count).map((number) => call(number));
  const list = listOf(items);
  const copy = list.copy();
  list.add(call(8));
  copy.add(call(9));
  expect([...list.values()]).toEqual([...items, call(8)]);
  expect([...copy.values()]).toEqual([...items, call(9)]);
});
