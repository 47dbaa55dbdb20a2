import { expect, it } from 'vitest';
import { correlate } from './correlate';

const WINDOW = { start: 100, end: 200 };
const cohorts = ['imsi-1', 'imsi-2'].map((name) => ({ count: 1, sample: [name], named: true }));
const item = (keys, rest = {}) => ({
  signal: 'failed',
  start: 150,
  end: 150,
  about: null,
  reporter: null,
  shares: [],
  keys: Object.entries(keys).map(([key, value]) => ({ key, value })),
  ...rest,
});
const pairs = (...evidence) =>
  correlate({ evidence, cohorts }, WINDOW)
    .filter(({ kind }) => kind === 'key')
    .map(({ from, to, key }) => [from, to, key]);

it('links two items that share a value, and names the key', () => {
  expect(pairs(item({ seid: '0x1' }), item({ seid: '0x2' }), item({ seid: '0x1' }))).toEqual([[0, 2, 'seid']]);
});

it('links nothing by time alone', () => {
  expect(pairs(item({}), item({}))).toEqual([]);
});

it('links nothing outside the window', () => {
  expect(pairs(item({ seid: '0x1' }), item({ seid: '0x1' }, { start: 300, end: 300 }))).toEqual([]);
});

it('links no two items that disagree on another key', () => {
  expect(
    pairs(item({ seid: '0x1' }, { shares: [{ cohort: 0 }] }), item({ seid: '0x1' }, { shares: [{ cohort: 1 }] })),
  ).toEqual([]);
});

it('lets three items with one value meet only at their subject', () => {
  const three = Array(3).fill(item({}, { shares: [{ cohort: 0 }] }));
  expect(correlate({ evidence: three, cohorts }, WINDOW).map(({ kind, from, to }) => [kind, from, to])).toEqual(
    [0, 1, 2].map((from) => ['subject', from, 'imsi-1']),
  );
});
