import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  call,
  causeOf,
  completed,
  failed,
  http,
  imsi,
  line,
  pfcp,
  sm,
} from '../../../e2e/support/scenario';
import { SESSION } from '../../flows/procedure';

const refused = (details) => failed(SESSION, 3, { about: 'smf', cause: sm(67), dnn: 'internet', ...details });
const earlier = completed(SESSION, [1, 2], { at: 50, dnn: 'internet' });
const smfRefuses = call('amf', 'error-response', 'smf', { who: 3, cause: http(500) });

const both = refused({ who: [3, 4] });

it('names the SMF whose pool earlier sessions have used up', () => {
  const cause = causeOf([earlier, both, line('smf', 'pool-exhausted')]);
  expect(answerIn(cause)).toEqual(['smf', 'pool-exhausted', 'high', 'config smf']);
  expect(cause).toMatchObject({ affected_sample: [imsi(3), imsi(4)], procedure: SESSION, collect: [] });
});

it('sees the same in the packets alone', () => {
  expect(answerTo([earlier, both, smfRefuses])).toEqual(['smf', 'pool-exhausted', 'high', 'config smf']);
});

it('enlarges no pool for a single subscriber, unless that one had an address before', () => {
  const alone = [refused(), smfRefuses, line('smf', 'pool-exhausted')];
  expect(answerTo([earlier, ...alone])).toEqual(['smf', 'pool-exhausted', 'medium', 'manual']);
  expect(answerTo([completed(SESSION, 3, { at: 50, dnn: 'internet' }), ...alone])[3]).toBe('config smf');
});

it('is less sure from N2 alone, and offers no change until the UPF is in view', () => {
  expect(answerTo([earlier, refused()], { planes: ['n2'] })).toEqual(['smf', 'pool-exhausted', 'medium', 'manual']);
  expect(answerTo([earlier, both], { planes: ['n2', 'n4'] })[3]).toBe('config smf');
  expect(answerTo([refused()], { planes: ['n2'] })).toEqual(['smf', 'pool-exhausted', 'low', 'manual']);
});

it('names the UPF where that allocates the addresses', () => {
  const upfRefuses = call('smf', 'error-response', 'upf', { who: 3, cause: pfcp(79) });
  expect(answerTo([earlier, refused(), upfRefuses])).toEqual(['upf', 'pool-exhausted', 'high', 'config upf']);
});

it('does not take a UPF that says so itself for one that is silent', () => {
  const scenario = [earlier, line('upf', 'pool-exhausted'), line('smf', 'unanswered', { about: 'upf', at: 105 })];
  expect(answerTo(scenario)).toEqual(['upf', 'pool-exhausted', 'high', 'config upf']);
});

it('tells a DNN that never had a subnet from a pool that ran out', () => {
  const cause = causeOf([earlier, refused({ dnn: 'iot' }), smfRefuses]);
  expect(answerIn(cause)).toEqual(['smf', 'dnn-without-subnet', 'medium', 'config smf']);
  expect(cause.comparison.map(({ value, odd }) => [value, odd])).toEqual([
    ['iot', false],
    ['internet', true],
  ]);
  expect(answerTo([line('smf', 'no-subnet')])).toEqual(['smf', 'dnn-without-subnet', 'medium', 'config smf']);
});

it('looks to the subscription when others get an address meanwhile, unless one was given back', () => {
  const scenario = [refused({ until: 110 }), smfRefuses, completed(SESSION, 4, { at: 105, dnn: 'internet' })];
  expect(answerTo(scenario)).toEqual(['udr', 'address-not-served', 'medium', 'manual']);
  expect(causeOf([...scenario, completed('pdu_session_release', 1, { at: 103 })]).category).toBe('pool-exhausted');
});

it('gives way to a UPF that is away, since the SMF then says the same', () => {
  const scenario = [earlier, refused(), line('smf', 'pool-exhausted'), call('smf', 'unanswered', 'upf', { who: 3 })];
  expect(answerTo(scenario)).toEqual(['upf', 'silent-peer', 'high', 'restart upf']);
});

it('gives way to an error that the SMF only passed on', () => {
  const deeper = call('smf', 'error-response', 'pcf', { who: 3, cause: http(500) });
  expect(answerTo([earlier, refused(), smfRefuses, deeper])).toEqual(['pcf', 'refused-request', 'low', 'manual']);
});

it('accounts for the abort that the shortage brings, and offers no restart', () => {
  const scenario = [
    earlier,
    line('smf', 'pool-exhausted'),
    line('smf', 'crash'),
    call('amf', 'refused', 'smf', { at: 105 }),
  ];
  expect(answerTo(scenario)).toEqual(['smf', 'pool-exhausted', 'high', 'config smf']);
});

it.each([
  ['at once', [], 101, 'passing-shortage'],
  ['a minute later', [], 160, 'pool-exhausted'],
  ['once another has left', [completed('deregistration', 1, { at: 100.5 })], 101, 'pool-exhausted'],
  ["at once, against the SMF's own word", [line('smf', 'pool-exhausted')], 101, 'pool-exhausted'],
])('weighs a refused subscriber who is served %s', (_, more, at, category) => {
  const served = completed(SESSION, 3, { at, dnn: 'internet' });
  expect(causeOf([earlier, refused(), ...more, served]).category).toBe(category);
});

it('asks after another UPF before it adds a subnet to one', () => {
  const { nf, remedy } = causeOf([earlier, line('upf', 'no-subnet', { dnn: 'meters' })]);
  expect([nf, remedy.steps[0]]).toEqual([
    'upf',
    expect.stringContaining('If another UPF is meant to serve DNN "meters"'),
  ]);
});
