import { expect, it } from 'vitest';
import { answerIn, answerTo, causeOf, completed, failed, rivalsIn } from '../../../e2e/support/scenario';

const paged = (who) => failed('paging', who, { about: 'ue', unanswered: true });

it('names the phone while others answer', () => {
  const cause = causeOf([paged([1, 2, 3]), completed('paging', 4)]);
  expect([...answerIn(cause), rivalsIn(cause)]).toEqual([
    'ue',
    'unanswered-paging',
    'medium',
    'manual',
    { gnb: 'refuted' },
  ]);
});

it('hints at the gNB when more than two are paged and none answers', () => {
  expect(answerTo([paged([1, 2, 3])])).toEqual(['gnb', 'unanswered-paging', 'low', 'manual']);
  expect(answerTo([paged([1, 2])])).toEqual(['ue', 'unanswered-paging', 'low', 'manual']);
});

it("does not count a phone's own earlier answer as another's", () => {
  expect(causeOf([paged(1), completed('paging', 1, { at: 20 })]).confidence).toBe('low');
});
