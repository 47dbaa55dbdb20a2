import { expect, it } from 'vitest';
import { answerTo, causesOf, failed, line, mm } from '../../../e2e/support/scenario';

it('names the gNB that misses its slots', () => {
  expect(answerTo([line('gnb', 'overrun', { count: 500, until: 160 })])).toEqual([
    'gnb',
    'real-time',
    'medium',
    'manual',
  ]);
});

it("does not answer for the core's refusal", () => {
  const causes = causesOf([
    line('gnb', 'overrun', { count: 500, until: 160 }),
    failed('registration', 1, { cause: mm(22) }),
  ]);
  expect(causes.map(({ nf, affected_count }) => [nf, affected_count])).toEqual([
    ['gnb', 0],
    ['amf', 1],
  ]);
});
