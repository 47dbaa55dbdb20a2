import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  call,
  causeOf,
  causesOf,
  failed,
  line,
  mm,
  packets,
  rivalsIn,
} from '../../../e2e/support/scenario';

const [AUSF, UPF] = [{ address: '10.0.0.11' }, { address: '10.0.0.7' }];
const lost = call('amf', 'undelivered', 'ausf', { ...AUSF, until: 110 });
const talks = (nf, details) => packets('alive', nf, { how: 'active', at: 120, ...details });

it('blames the path, and offers no restart, when the far end goes on talking to others', () => {
  const cause = causeOf([lost, talks('ausf', AUSF), failed('registration', 1, { cause: mm(90) })]);
  expect(answerIn(cause)).toEqual(['ausf', 'blocked-path', 'medium', 'manual']);
  expect(rivalsIn(cause)).toEqual({ amf: 'open' });
});

it('does not when its last word came as the trouble began', () => {
  expect(causeOf([lost, talks('ausf', { ...AUSF, at: 102 })]).category).toBe('unreachable-peer');
});

it('does not when the far end refuses, since the packets then arrive', () => {
  expect(causeOf([lost, call('amf', 'refused', 'ausf', AUSF), talks('ausf', AUSF)]).category).toBe('dead-peer');
});

it('sees it on N4 where the silent UPF still sends requests', () => {
  const scenario = [call('smf', 'unanswered', 'upf', { ...UPF, until: 110 }), talks('upf', { ...UPF, plane: 'n4' })];
  expect(answerTo(scenario)).toEqual(['upf', 'blocked-path', 'medium', 'manual']);
});

it('sees it in logs where each end of N4 finds the other silent', () => {
  const scenario = [line('smf', 'unanswered', { about: 'upf' }), line('upf', 'unanswered', { about: 'smf', at: 102 })];
  expect(answerTo(scenario)).toEqual(['upf', 'blocked-path', 'medium', 'manual']);
});

it('names the inner end when that is the caller', () => {
  expect(causeOf([call('smf', 'undelivered', 'amf'), talks('amf')])).toMatchObject({
    nf: 'smf',
    category: 'blocked-path',
  });
});

it.each([
  ['as the silence began', 100, 'blocked-path'],
  ['lately', 9000, 'blocked-path'],
  ['midway, hours ago', 3000, 'silent-peer'],
])("takes a UPF's logged complaint for a sign of life if it came %s", (_, at, category) => {
  const scenario = [
    line('smf', 'unanswered', { about: 'upf', until: 10_000 }),
    line('upf', 'unanswered', { about: 'smf', at }),
  ];
  expect(causesOf(scenario).find(({ nf }) => nf === 'upf').category).toBe(category);
});
