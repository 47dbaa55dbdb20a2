import { expect, it } from 'vitest';
import { answerTo, call, failed, line, mm } from '../../e2e/support/scenario';

const silence = [call('amf', 'unanswered', 'ausf', { who: 1 }), failed('registration', 1, { cause: mm(90) })];

it.each([
  [undefined, 'high', 'restart ausf'],
  ['lossy', 'medium', 'restart ausf'],
  ['one-way', 'medium', 'manual'],
  ['snapped', 'medium', 'manual'],
])('is no surer than a capture whose defect is %s', (defect, confidence, remedy) => {
  expect(answerTo(silence, { defect })).toEqual(['ausf', 'silent-peer', confidence, remedy]);
});

it('loses nothing when a log says the same', () => {
  const scenario = [...silence, line('amf', 'unanswered', { about: 'ausf' })];
  expect(answerTo(scenario, { defect: 'one-way' })).toEqual(['ausf', 'silent-peer', 'high', 'restart ausf']);
});
