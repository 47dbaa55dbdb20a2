import { expect, it } from 'vitest';
import { answerTo, causeOf, line } from '../../../e2e/support/scenario';

it.each([
  ['module-missing', { module: 'gtp5g' }, 'missing-module', 'manual'],
  ['config-invalid', { file: 'upf.yaml', line: 3 }, 'invalid-config', 'config upf'],
  ['config-invalid', { outdated: true }, 'invalid-config', 'manual'],
  ['device-failed', { device: 'ogstun', errno: 'EBUSY' }, 'device-unavailable', 'manual'],
  ['bind-failed', { errno: 'EADDRINUSE' }, 'address-in-use', 'manual'],
  ['bind-failed', {}, 'bind-failure', 'config upf'],
  ['startup-failed', {}, 'start-up-failure', 'manual'],
])('reads %s with %j, and accounts for the outage', (signal, fields, category, remedy) => {
  const scenario = [
    line('upf', signal, fields),
    line('upf', 'startup-failed'),
    line('smf', 'unanswered', { about: 'upf', at: 110 }),
  ];
  expect(answerTo(scenario)).toEqual(['upf', category, 'high', remedy]);
});

it('goes deeper than the abort with which the NF gives up', () => {
  expect(causeOf([line('amf', 'config-invalid'), line('amf', 'crash')]).category).toBe('invalid-config');
});

it('goes by the latest start', () => {
  expect(causeOf([line('amf', 'config-invalid'), line('amf', 'bind-failed', { at: 200 })]).category).toBe(
    'bind-failure',
  );
});

it('changes nothing once a later start has succeeded', () => {
  const cause = causeOf([line('amf', 'config-invalid'), line('amf', 'ready', { at: 200 })]);
  expect(cause).toMatchObject({ category: 'invalid-config', healed: true, remedy: { kind: 'manual' } });
});

it('only hints where nothing tells who wrote the line', () => {
  expect(answerTo([line(null, 'config-invalid')])).toEqual([null, 'invalid-config', 'low', 'manual']);
});
