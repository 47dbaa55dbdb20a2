import { expect, it } from 'vitest';
import { answerIn, answerTo, causeOf, completed, failed, imsi, line, mm } from '../../../e2e/support/scenario';

const silent = failed('registration', 1, { about: 'ue', unanswered: true });
const others = completed('registration', 2);

it('names the phone that stops answering while others register', () => {
  const cause = causeOf([silent, others]);
  expect(answerIn(cause)).toEqual(['ue', 'misbehaving-ue', 'medium', 'manual']);
  expect(cause.affected_sample).toEqual([imsi(1)]);
});

it('only hints at it with no other phone in view', () => {
  expect(answerTo([silent])).toEqual(['ue', 'misbehaving-ue', 'low', 'manual']);
});

it('names the phone whose message the AMF cannot accept', () => {
  const scenario = [
    line('amf', 'ue-protocol', { about: 'ue', who: 1 }),
    failed('registration', 1, { cause: mm(95) }),
    others,
  ];
  expect(answerTo(scenario)).toEqual(['ue', 'misbehaving-ue', 'medium', 'manual']);
});

it("does not blame the phone when it is the AMF's turn", () => {
  expect(causeOf([failed('registration', 1, { unanswered: true }), others]).nf).toBeNull();
});

it('points to the gNB when phones find no cell', () => {
  expect(answerTo([line('ue', 'no-cell', { about: null })])).toEqual(['gnb', 'no-cell', 'low', 'manual']);
});

it('does not blame a phone whose odd message was no part of any failure', () => {
  const scenario = [line('amf', 'ue-protocol', { about: 'ue' }), failed('registration', 1, { cause: mm(95) }), others];
  expect(causeOf(scenario).nf).not.toBe('ue');
});
