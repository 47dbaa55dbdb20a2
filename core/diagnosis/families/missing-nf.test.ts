import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  call,
  causeOf,
  causesOf,
  completed,
  failed,
  http,
  imsi,
  line,
  logsOf,
  mm,
  packets,
  rivalsIn,
} from '../../../e2e/support/scenario';
import { SESSION } from '../../flows/procedure';

const notFound = (nf, details) => call('amf', 'not-discovered', nf, { who: 1, ...details });
const rejected = failed('registration', 1, { cause: mm(90) });
const left = packets('left', 'ausf', { at: 90 });

it('restarts an NF that was there and has gone', () => {
  const cause = causeOf([left, notFound('ausf'), rejected], logsOf('ausf'));
  expect(answerIn(cause)).toEqual(['ausf', 'missing-nf', 'high', 'restart ausf']);
  expect(cause.affected_sample).toEqual([imsi(1)]);
});

it('does not restart one that was told to stop, without the log that shows how its next start went', () => {
  expect(answerTo([left, notFound('ausf'), rejected])).toEqual(['ausf', 'missing-nf', 'high', 'manual']);
});

it('does not restart one that is only not found', () => {
  const earlier = completed('registration', 2, { at: 50 });
  expect(answerTo([earlier, notFound('ausf'), rejected])).toEqual(['ausf', 'missing-nf', 'medium', 'manual']);
});

it('does not restart one that is never seen to have run', () => {
  expect(answerTo([notFound('ausf'), rejected])).toEqual(['ausf', 'missing-nf', 'medium', 'manual']);
});

it.each([
  ['it answers again', packets('alive', 'ausf', { how: 'answered', at: 150 })],
  ['it says that it is ready', line('ausf', 'ready', { at: 150 })],
  ['a registration completes', completed('registration', 2, { at: 150 })],
])('changes nothing once %s', (_, sign) => {
  expect(causeOf([left, notFound('ausf'), rejected, sign])).toMatchObject({
    nf: 'ausf',
    over: true,
    remedy: { kind: 'manual' },
  });
});

it('starts what the target says is stopped', () => {
  const live = [{ signal: 'stopped', about: 'ausf', what: 'container', state: 'exited' }];
  const cause = causeOf([notFound('ausf'), rejected], { live });
  expect([...answerIn(cause), cause.rivals]).toEqual(['ausf', 'missing-nf', 'high', 'restart ausf', []]);
});

it('names the NF whose registration the NRF refuses', () => {
  const scenario = [call('ausf', 'not-registered', 'nrf', { cause: http(400) }), notFound('ausf')];
  expect(answerIn(causesOf(scenario)[0])).toEqual(['ausf', 'registration-refused', 'medium', 'config ausf']);
});

it('corrects the profile of an SMF that runs and serves other requests', () => {
  const scenario = [
    completed(SESSION, 2, { at: 50, dnn: 'internet' }),
    notFound('smf', { dnn: 'iot' }),
    failed(SESSION, 1, { cause: mm(90), dnn: 'iot' }),
  ];
  const running = packets('alive', 'smf', { how: 'active', at: 120 });
  expect(answerTo([...scenario, running])).toEqual(['smf', 'nf-profile-mismatch', 'medium', 'config smf']);
  expect(causeOf(scenario)).toMatchObject({ category: 'missing-nf', remedy: { kind: 'manual' } });
});

it('does not restart an NF that goes on working after its heartbeats stop', () => {
  const scenario = [packets('dropped', 'pcf'), packets('alive', 'pcf', { how: 'active', at: 130 })];
  expect(answerTo(scenario)).toEqual(['pcf', 'lapsed-registration', 'medium', 'manual']);
  expect(answerTo(scenario.slice(0, 1))).toEqual(['pcf', 'missing-nf', 'high', 'restart pcf']);
});

it('names no element when the evidence names none', () => {
  expect(answerTo([line('amf', 'not-discovered', { about: null })])).toEqual([null, 'missing-nf', 'low', 'manual']);
});

it('names the SCP, and not the NRF behind it, when NFs cannot reach that', () => {
  const scenario = [line('amf', 'not-registered', { about: 'nrf' }), line('amf', 'refused', { about: 'scp' })];
  expect(causeOf(scenario)).toMatchObject({ nf: 'scp', category: 'dead-peer' });
});

it('restarts no AMF with which a gNB has set N2 up again, when the NRF drops the old instance', () => {
  const lost = [line('gnb', 'association-ended', { about: 'amf', at: 95 }), line('nrf', 'dropped', { about: 'amf' })];
  const setUp = (at) => line('gnb', 'completed', { procedure: 'ng_setup', at });
  expect(answerTo([setUp(90), ...lost])[3]).toBe('restart amf');
  expect(causeOf([...lost, setUp(98)])).toMatchObject({ over: true, remedy: { kind: 'manual' } });
});

const logsDrop = (nf, at = 100) => line('nrf', 'dropped', { about: nf, at });

it('has a registration that lapsed, and was made again, for recovered', () => {
  const again = line('smf', 'alive', { about: 'nrf', how: 'answered', at: 130 });
  expect(causeOf([logsDrop('smf'), again])).toMatchObject({ category: 'lapsed-registration', over: true });
});

it.each([
  [110, 'open'],
  [200, 'refuted'],
])('does not rule the NRF out where it drops another NF at %d s', (at, standing) => {
  const cause = causesOf([logsDrop('smf'), logsDrop('pcf', at)]).find(({ nf }) => nf === 'smf');
  expect(rivalsIn(cause)).toEqual({ nrf: standing });
});

it('lays the NFs that are dropped with the SCP to the SCP', () => {
  expect(causeOf([logsDrop('scp'), logsDrop('pcf', 101)]).nf).toBe('scp');
});
