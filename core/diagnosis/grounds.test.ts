import { expect, it } from 'vitest';
import { confidenceOf, firmnessOf, ground, ownWord, rival, unseen } from './grounds';

const cited = [{ id: 'a finding' }];
const grounds = (...bases) => bases.flatMap((basis) => (basis === 'unseen' ? unseen('') : ground(basis, '', cited)));
const [refuted, open] = [rival('smf', '', '', cited), rival('upf', '', '')];

it.each([
  ['high', ['stated'], []],
  ['high', ['shown', 'position'], [refuted]],
  ['high', ['contrast'], [refuted, refuted]],
  ['medium', ['stated'], [refuted, open]],
  ['medium', ['stated', 'unseen'], []],
  ['medium', ['fits', 'position'], [refuted]],
  ['low', ['position'], [refuted]],
  ['low', ['stated', 'shown', 'contrast', 'against'], []],
  ['low', ['unseen'], []],
  ['low', [], []],
])('gives %s confidence to %j', (confidence, bases, rivals) => {
  expect(confidenceOf(grounds(...bases), rivals)).toBe(confidence);
});

it('ranks by the firmest ground, with whatever is refuted last', () => {
  const firmestFirst = [['position', 'stated'], ['shown'], ['contrast'], ['fits'], ['position'], ['stated', 'against']];
  expect(firmestFirst.map((bases) => firmnessOf(grounds(...bases)))).toEqual([0, 1, 2, 3, 4, 5]);
});

it('takes a ground that cites nothing for none', () => {
  expect([[], false, undefined].flatMap((items) => ground('stated', '', items))).toEqual([]);
  expect(unseen('', false)).toEqual([]);
});

it("believes a program's own word only when it is known which element it is", () => {
  expect(ownWord('amf', '', cited).map(({ basis }) => basis)).toEqual(['stated']);
  expect(ownWord(null, '', cited).map(({ basis }) => basis)).toEqual(['position', 'unseen']);
});
