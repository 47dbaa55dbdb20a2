import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  call,
  causeOf,
  completed,
  EPOCH,
  failed,
  imsi,
  line,
  mm,
} from '../../../e2e/support/scenario';

const unreachable = line('udr', 'database-unreachable', { about: 'mongodb' });
const before = (who) => completed('registration', who, { at: 50 });
const unknown = (who) => call('udm', 'subscriber-unknown', 'udr', { who });

it('restarts a database that worked before, and reseeds nobody', () => {
  const cause = causeOf([before(1), unreachable, unknown(2), failed('registration', 2, { cause: mm(7) })]);
  expect(answerIn(cause)).toEqual(['mongodb', 'database', 'high', 'restart mongodb']);
  expect(cause.affected_sample).toEqual([imsi(2)]);
});

it('does not restart one that was never reached, and accounts for the UDR that exits without it', () => {
  expect(answerTo([unreachable, line('udr', 'startup-failed')])).toEqual(['mongodb', 'database', 'medium', 'manual']);
});

it.each([
  ['somebody registers', completed('registration', 2, { at: 150 })],
  ['its client is ready', line('udr', 'ready', { at: 150 })],
])('changes nothing once %s again', (_, sign) => {
  expect(causeOf([before(1), unreachable, sign])).toMatchObject({
    nf: 'mongodb',
    over: true,
    remedy: { kind: 'manual' },
  });
});

it('infers it when those who had just registered are unknown', () => {
  expect(answerTo([before([1, 2]), unknown([1, 2])])).toEqual(['mongodb', 'database', 'high', 'restart mongodb']);
});

it.each([
  ['only one is unknown', [before(1), unknown(1)]],
  ['another registers afterwards', [before([1, 2]), unknown([1, 2]), completed('registration', 3, { at: 110 })]],
  ['none of them was ever known', [before(9), unknown([1, 2, 3])]],
])('takes it for missing records when %s', (_, scenario) => {
  expect(causeOf(scenario)).toMatchObject({ nf: 'udr', category: 'unknown-subscriber' });
});

it('takes it to be back, and reseeds nobody, when others register only in a later recording', () => {
  const capture = (start, end) => ({
    kind: 'capture',
    name: `${start}`,
    frames: 9,
    start: EPOCH + start,
    end: EPOCH + end,
  });
  const scenario = [before([1, 2]), unknown([1, 2]), completed('registration', 3, { at: 150 })];
  const cause = causeOf(scenario, { sources: [capture(0, 120), capture(140, 160)] });
  expect(answerIn(cause)).toEqual(['mongodb', 'database', 'medium', 'manual']);
});
