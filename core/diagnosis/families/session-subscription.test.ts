import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  causeOf,
  causesOf,
  completed,
  failed,
  imsi,
  line,
  mm,
  packets,
} from '../../../e2e/support/scenario';
import { SESSION } from '../../flows/procedure';

const slice = { sst: 1 };
const asks = (dnn, who = 1) => failed(SESSION, who, { cause: mm(91), dnn, slice });
const gets = (who, dnn) => completed(SESSION, who, { dnn, slice });
const allows = (who, dnn) => packets('subscription', 'udr', { who, slices: [slice], sessions: [{ dnn, slice }] });

it('reseeds the subscription that lacks what others have', () => {
  const cause = causeOf([asks('internet'), allows(1, 'iot'), gets(2, 'internet')]);
  expect(answerIn(cause)).toEqual(['udr', 'subscription-mismatch', 'high', 'reseed']);
  expect(cause.remedy).toMatchObject({ count: 1, supis: [imsi(1)] });
  expect(cause.comparison.map(({ odd }) => odd)).toEqual([false, true, false]);
});

it('leaves the phone open with nobody to compare', () => {
  expect(answerTo([asks('internet')])).toEqual(['udr', 'subscription-mismatch', 'medium', 'manual']);
});

// With no subscription in view, an SMF that lacks the DNN stays a rival.
it('names the phone that asks for what nobody has', () => {
  expect(answerTo([asks('intrenet'), gets(2, 'internet')])).toEqual(['ue', 'wrong-request', 'medium', 'manual']);
  expect(answerTo([asks('intrenet'), gets(1, 'internet')])).toEqual(['ue', 'wrong-request', 'medium', 'manual']);
});

it('does not take the same DNN on another slice for the same request', () => {
  expect(causeOf([asks('internet'), completed(SESSION, 2, { dnn: 'internet', slice: { sst: 2 } })]).nf).toBe('ue');
});

it.each(['iot', '*'])('names the SMF when the subscription allows "%s"', (dnn) => {
  expect(answerTo([asks('iot'), allows(1, dnn)])).toEqual(['smf', 'dnn-not-served', 'medium', 'config smf']);
});

it('makes one cause of the requests that are wrong at the same end, and two of those that are not', () => {
  const causes = causesOf([asks('a', 1), asks('b', 2), asks('internet', 3), gets(4, 'internet')]);
  expect(causes.map(({ nf, affected_sample }) => [nf, affected_sample])).toEqual([
    ['ue', [imsi(1), imsi(2)]],
    ['udr', [imsi(3)]],
  ]);
});

it("takes the log's word of the same refusal for no second fault", () => {
  expect(
    causeOf([asks('internet'), line('amf', 'dnn-refused', { who: 1, dnn: 'internet' }), gets(2, 'internet')])
      .affected_count,
  ).toBe(1);
});

it('blames the SMF only for those whose own subscription allows what they ask', () => {
  const cause = causeOf([asks('iot', [1, 2]), allows(1, 'iot'), allows(2, 'internet')]);
  expect(cause.nf).toBe('udr');
});

it('takes a phone that says nothing of what it asks for, beside others, for no odd one out', () => {
  const unsaid = failed(SESSION, 1, { cause: mm(91) });
  expect(causeOf([unsaid, gets(2, 'internet')]).nf).toBe('udr');
});

it('reseeds nobody while nothing shows an SMF that serves the DNN, or the subscriptions', () => {
  expect(answerTo([asks('internet', [1, 2])])).toEqual(['udr', 'subscription-mismatch', 'medium', 'manual']);
});

it('does not blame the DNN for a refusal while the SMF was away, though it is ready again later', () => {
  const away = [line('smf', 'crash', { at: 90 }), packets('not-discovered', 'smf'), line('smf', 'ready', { at: 150 })];
  const causes = causesOf([...away, asks('internet'), allows(1, 'internet')]);
  expect(causes.map(({ category }) => category)).toEqual(['crash']);
});
