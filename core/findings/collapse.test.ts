import { expect, it } from 'vitest';
import { call, EPOCH, factsOf, failed, judged, line, mm, packets, range } from '../../e2e/support/scenario';
import { fold } from './collapse';

const rejected = (who, details) => failed('registration', who, { cause: mm(90), ...details });
const failuresIn = (...scenario) => factsOf(scenario).evidence.filter(({ signal }) => signal === 'failed');

it('makes one finding of repeats, which cites the first of each subscriber and the last of all', () => {
  const [finding, ...others] = failuresIn(
    rejected(Array(30).fill(1)),
    rejected(2, { at: 110 }),
    rejected(1, { at: 120, until: 125 }),
  );
  expect([finding.count, finding.start - EPOCH, finding.end - EPOCH, others]).toEqual([32, 100, 125, []]);
  expect(finding.citations.map(({ frame }) => frame)).toEqual([1, 31, ...range(2, 14), 32]);
});

it('begins another finding after an hour of quiet', () => {
  expect(
    failuresIn(rejected(1), rejected(1, { at: 3700 }), rejected(1, { at: 7301 })).map(({ count }) => count),
  ).toEqual([2, 1]);
});

it('keeps its id when more of the same comes', () => {
  const idOf = (...scenario) => failuresIn(...scenario)[0].id;
  expect(idOf(rejected(1), rejected(2, { at: 20 }))).toBe(idOf(rejected(1)));
  expect(idOf(rejected(1, { cause: mm(7) }))).not.toBe(idOf(rejected(1)));
});

it("keeps apart what went wrong in different ways underneath, by each subscriber's own calls", () => {
  const { evidence } = factsOf([
    call('amf', 'refused', 'ausf', { who: 1 }),
    call('amf', 'refused', 'udm', { who: 2 }),
    call('amf', 'refused', 'pcf', { who: 3, at: 80, until: 100 }),
    rejected([1, 2, 3]),
  ]);
  const beneath = ({ during }) => evidence.filter(({ id }) => during.includes(id)).map(({ about }) => about);
  expect(evidence.filter(({ signal }) => signal === 'failed').map(beneath)).toEqual([['ausf'], ['udm'], []]);
});

it("looks back over a timer's length from a failure in a log", () => {
  const duringFrom = (at) =>
    failuresIn(line('amf', 'refused', { who: 1, at }), line('amf', 'failed', { who: 1 }))[0].during.length;
  expect([80, 85, 100, 102].map(duringFrom)).toEqual([0, 1, 1, 0]);
});

it('loses no count to a long tail of what did no harm', () => {
  const rows = fold(
    judged(range(1, 70).map((each) => packets('benign', `nf${each}`, { reason: 'routine', count: 2 }))).excused,
  );
  expect([rows.length, rows.at(-1).count, rows.reduce((sum, { count }) => sum + count, 0)]).toEqual([60, 22, 140]);
});

it('gives each of a few kinds a row of its own, with its reason', () => {
  const rows = fold(
    judged([packets('benign', 'amf', { reason: 'one' }), packets('benign', 'smf', { reason: 'another', at: 50 })])
      .excused,
  );
  expect(rows.map(({ reason, citations }) => [reason, citations[0].frame])).toEqual([
    ['another', 2],
    ['one', 1],
  ]);
});
