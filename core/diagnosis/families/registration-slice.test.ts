import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  causeOf,
  completed,
  EPOCH,
  failed,
  imsi,
  line,
  mm,
  packets,
  rivalsIn,
} from '../../../e2e/support/scenario';

const [A, B] = [{ sst: 1 }, { sst: 2 }];
const asks = (slice) => failed('registration', 1, { cause: mm(62), requested: [slice] });
const holds = (who, slice) => packets('subscription', 'udr', { who, slices: [slice] });
const serves = (nf, slice) => packets('offer', nf, { at: 10, plmns: ['999/70'], tacs: [1], slices: [slice] });

it.each([
  ['udr', [asks(A), holds(1, B), holds(2, A), serves('gnb', A), serves('amf', A)], 'reseed'],
  ['ue', [asks(B), holds(1, A), holds(2, A), serves('gnb', A), serves('amf', A)], 'manual'],
  ['gnb', [asks(A), holds(1, A), serves('gnb', B), serves('amf', A)], 'config gnb'],
  ['amf', [asks(A), holds(1, A), serves('gnb', A), serves('amf', B)], 'config amf'],
  ['amf', [asks(A), serves('gnb', A), serves('amf', B)], 'config amf'],
])('names the %s when its slice is the odd one out', (nf, scenario, remedy) => {
  const cause = causeOf(scenario);
  expect(answerIn(cause)).toEqual([nf, 'slice-mismatch', 'high', remedy]);
  expect(cause.comparison.filter(({ odd }) => odd)).toHaveLength(1);
});

it('does not take SD 0 for no SD', () => {
  expect(causeOf([asks(A), holds(1, { sst: 1, sd: 0 }), holds(2, A)])).toMatchObject({
    nf: 'udr',
    remedy: { kind: 'reseed', supis: [imsi(1)] },
  });
});

it('is less sure with no other subscriber in view, and changes no record that it has not seen', () => {
  expect(answerTo([asks(A), holds(1, B)])).toEqual(['udr', 'slice-mismatch', 'medium', 'reseed']);
  expect(answerTo([asks(A)])).toEqual(['udr', 'slice-mismatch', 'medium', 'manual']);
});

it("reads the lists in an AMF's log", () => {
  const refusal = line('amf', 'slice-refused', { who: 1, requested: [A], subscribed: [A], served: [B] });
  expect(answerTo([refusal])).toEqual(['gnb', 'slice-mismatch', 'high', 'config gnb']);
});

it('does not blame the slice of a gNB that has lost its AMF', () => {
  const scenario = [
    line('gnb', 'association-ended', { about: 'amf', at: 90 }),
    line('gnb', 'slice-unserved'),
    line('ue', 'no-cell'),
  ];
  expect(causeOf(scenario)).toMatchObject({ nf: 'amf', category: 'lost-n2' });
});

it('refutes each other end whose slices are in view', () => {
  expect(rivalsIn(causeOf([asks(A), holds(1, A), serves('gnb', A), serves('amf', B)]))).toEqual({
    udr: 'refuted',
    ue: 'refuted',
    gnb: 'refuted',
  });
  expect(rivalsIn(causeOf([asks(A), holds(1, B)]))).toEqual({ ue: 'open' });
});

it('names the AMF when the subscription has the slice and nothing else is in view', () => {
  expect(answerTo([asks(A), holds(1, A)])).toEqual(['amf', 'slice-mismatch', 'medium', 'manual']);
});

it('names the phone whose slice is neither subscribed nor served', () => {
  expect(answerTo([asks(B), holds(1, A), serves('gnb', A)])).toEqual(['ue', 'slice-mismatch', 'high', 'manual']);
});

it('does not say of a subscription that is not in view that it agrees', () => {
  const { rivals } = causeOf([asks(A), serves('gnb', A), serves('amf', B)]);
  expect(rivals.find(({ nf }) => nf === 'udr').lost_because).toMatch(/^It is not in view/);
});

it('is not sure of the phone where only the AMF says that it lacks the slice, and others use another', () => {
  const refused = line('amf', 'slice-refused', { who: 1, requested: [{ sst: 2 }] });
  const cause = causeOf([refused, completed('registration', 2, { slice: { sst: 1 } })]);
  expect([cause.nf, cause.confidence, rivalsIn(cause).amf]).toEqual(['ue', 'medium', 'open']);
});

it("goes by the slices of the same recording, and not by an earlier one's", () => {
  const capture = (start, end) => ({
    kind: 'capture',
    name: `${start}`,
    frames: 9,
    start: EPOCH + start,
    end: EPOCH + end,
  });
  const later = (nf, slice) => packets('offer', nf, { at: 90, plmns: ['999/70'], tacs: [1], slices: [slice] });
  const scenario = [
    serves('gnb', B),
    serves('amf', B),
    later('gnb', A),
    later('amf', { sst: 3 }),
    asks(A),
    holds(2, B),
  ];
  expect(causeOf(scenario, { sources: [capture(0, 20), capture(80, 120)] }).nf).toBe('amf');
});
