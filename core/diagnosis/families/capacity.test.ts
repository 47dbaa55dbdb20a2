import { expect, it } from 'vitest';
import { answerIn, answerTo, call, causeOf, failed, imsi, line, mm } from '../../../e2e/support/scenario';

it('raises a configured limit, and accounts for those who fail for it', () => {
  const cause = causeOf([
    line('amf', 'capacity-reached', { limit: 'UEs' }),
    failed('registration', 1, { cause: mm(22) }),
  ]);
  expect(answerIn(cause)).toEqual(['amf', 'resource-exhausted', 'high', 'config amf']);
  expect(cause.affected_sample).toEqual([imsi(1)]);
});

it('changes no configuration when it is the host that has run out', () => {
  const scenario = [line('upf', 'capacity-reached', { host_lacks: 'Too many open files' })];
  expect(answerTo(scenario)).toEqual(['upf', 'resource-exhausted', 'high', 'manual']);
});

it('goes deeper than the crash and the outage that follow', () => {
  const scenario = [line('smf', 'capacity-reached'), line('smf', 'crash'), call('amf', 'refused', 'smf', { at: 110 })];
  expect(answerTo(scenario)).toEqual(['smf', 'resource-exhausted', 'high', 'config smf']);
});

it('only hints where nothing tells who wrote the line', () => {
  expect(answerTo([line(null, 'capacity-reached')])).toEqual([null, 'resource-exhausted', 'low', 'manual']);
});
