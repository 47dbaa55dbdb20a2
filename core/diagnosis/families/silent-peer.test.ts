import { describe, expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  call,
  causeOf,
  causesOf,
  completed,
  failed,
  imsi,
  line,
  logsOf,
  mm,
  packets,
  rivalsIn,
  sm,
} from '../../../e2e/support/scenario';
import { SESSION } from '../../flows/procedure';

const AUSF = { address: '10.0.0.11', port: 7777 };
const calls = (signal, details) => call('amf', signal, 'ausf', { ...AUSF, who: 1, until: 110, ...details });
const answered = (at, details) => packets('alive', 'ausf', { ...AUSF, how: 'answered', plane: 'sbi', at, ...details });
const rejected = failed('registration', 1, { until: 110, cause: mm(90) });

it.each([
  ['unanswered', ['ausf', 'silent-peer', 'high', 'restart ausf']],
  ['refused', ['ausf', 'dead-peer', 'high', 'restart ausf']],
  ['undelivered', ['ausf', 'unreachable-peer', 'medium', 'manual']],
])('reads %s calls to an NF that used to answer', (signal, answer) => {
  const cause = causeOf([answered(50), calls(signal), rejected]);
  expect(answerIn(cause)).toEqual(answer);
  expect(cause).toMatchObject({ address: AUSF.address, affected_sample: [imsi(1)], over: false });
});

it('does not restart what never answered there', () => {
  const cause = causeOf([calls('refused'), rejected]);
  expect([...answerIn(cause), rivalsIn(cause)]).toEqual(['ausf', 'dead-peer', 'medium', 'manual', { amf: 'open' }]);
});

it('does not restart one that goes on writing its log', () => {
  expect(answerTo([answered(50), calls('refused'), rejected, line('ausf', 'error', { at: 120 })])).toEqual([
    'ausf',
    'dead-peer',
    'medium',
    'manual',
  ]);
});

it('is over when it answers later, on the same plane and at the same address', () => {
  const isOver = (sign) => causeOf([calls('unanswered'), rejected, sign]).over;
  const signs = [
    answered(130),
    answered(130, { plane: 'n4' }),
    answered(130, { address: '10.0.0.12' }),
    answered(130, { how: 'active' }),
  ];
  expect(signs.map(isOver)).toEqual([true, false, false, false]);
});

it('names the deepest of those that wait for each other', () => {
  const deeper = [
    call('ausf', 'unanswered', 'udm', { who: 1, until: 110 }),
    call('udm', 'unanswered', 'udr', { who: 1, until: 110 }),
  ];
  const cause = causeOf([calls('unanswered'), ...deeper, rejected]);
  expect(answerIn(cause)).toEqual(['udr', 'silent-peer', 'medium', 'restart udr']);
  expect(rivalsIn(cause)).toEqual({ mongodb: 'open', udm: 'refuted', ausf: 'refuted' });
});

it('keeps two dead UPFs apart, each with its own subscribers', () => {
  const dead = (address, who) => [
    call('smf', 'unanswered', 'upf', { address, who }),
    failed(SESSION, who, { cause: sm(38) }),
  ];
  const causes = causesOf([...dead('10.0.0.7', [1, 2]), ...dead('10.0.0.8', 3)]);
  expect(causes.map(({ address, affected_count }) => [address, affected_count])).toEqual([
    ['10.0.0.7', 2],
    ['10.0.0.8', 1],
  ]);
});

it('cannot tell a stopped AMF from a waiting one on N2 alone', () => {
  const scenario = [
    call('gnb', 'unanswered', 'amf', { plane: 'n2', who: 1 }),
    failed('registration', 1, { unanswered: true }),
  ];
  expect(causeOf(scenario, { planes: ['n2'] })).toMatchObject({ nf: 'amf', confidence: 'medium' });
  expect(answerTo(scenario)).toEqual(['amf', 'silent-peer', 'high', 'restart amf']);
});

it.each([
  ['registration', 'restart amf'],
  ['pdu_session_release', 'manual'],
])('restarts an AMF on N2 alone only if it leaves unanswered what needs no SMF: %s', (procedure, remedy) => {
  const scenario = [
    call('gnb', 'unanswered', 'amf', { plane: 'n2', who: 1 }),
    failed(procedure, 1, { unanswered: true }),
  ];
  expect(answerIn(causeOf(scenario, { planes: ['n2'] })).at(-1)).toBe(remedy);
});

it('only hints at the last requests of a recording, which cost nobody anything', () => {
  expect(answerTo([calls('unanswered', { who: undefined })])).toEqual(['ausf', 'silent-peer', 'low', 'manual']);
});

it('suspects a stale address when the logs show none, and the NRF handed one out', () => {
  const scenario = [
    completed('registration', 2, { at: 20 }),
    line('amf', 'discovered', { about: 'ausf', at: 99 }),
    line('amf', 'refused', { about: 'ausf' }),
  ];
  const cause = causeOf(scenario);
  expect([...answerIn(cause), rivalsIn(cause)]).toEqual(['ausf', 'dead-peer', 'medium', 'manual', { nrf: 'open' }]);
});

it('leaves a blocked path open while the log of the NRF shows no lapse', () => {
  const scenario = [completed('registration', 2, { at: 20 }), line('amf', 'unanswered', { about: 'ausf' })];
  expect(rivalsIn(causeOf(scenario, logsOf('nrf')))).toEqual({ amf: 'open' });
  expect(rivalsIn(causeOf([...scenario, line('nrf', 'dropped', { about: 'ausf' })], logsOf('nrf')))).toEqual({});
});

describe('an address that never said what it is', () => {
  const stranger = (caller, details) => call(caller, 'refused', null, { address: '10.0.0.99', ...details });

  it('stays unnamed with nothing to go by', () => {
    expect(answerTo([stranger('amf')])).toEqual([null, 'dead-peer', 'low', 'manual']);
  });

  it('is the NRF if many call it, or the SCP if the NRF is elsewhere', () => {
    const scenario = ['amf', 'smf', 'udm'].map((caller) => stranger(caller));
    expect(answerTo(scenario)).toEqual(['nrf', 'dead-peer', 'medium', 'manual']);
    expect(causeOf(scenario, { elements: [{ nf: 'nrf', addresses: ['10.0.0.10'] }] }).nf).toBe('scp');
  });

  it('is what its one caller needs first for the procedure that failed', () => {
    expect(causeOf([stranger('amf', { who: 1 }), rejected]).nf).toBe('ausf');
    expect(causeOf([stranger('amf', { who: 1 }), failed(SESSION, 1, { cause: mm(90) })]).nf).toBe('smf');
  });
});

it('accounts for the NFs that are not found while the NRF is away, and not for one long before or after', () => {
  const away = call('amf', 'refused', 'nrf', { until: 110 });
  const withMissingAt = (at) => causesOf([away, line('amf', 'not-discovered', { about: 'ausf', at })]).length;
  expect([50, 105, 165, 175].map(withMissingAt)).toEqual([2, 1, 1, 2]);
});

it('names the SCP when calls through it time out and the NRF drops their callers', () => {
  const cutOff = (nf) => [
    line(nf, 'unanswered', { about: 'udm', relayed: true }),
    line('nrf', 'dropped', { about: nf }),
  ];
  const leaderWith = (...callers) => causesOf(callers.flatMap(cutOff)).map(({ nf }) => nf);
  expect(leaderWith('amf', 'smf', 'ausf')).toEqual(['scp']);
  expect(leaderWith('amf', 'smf')).not.toContain('scp');
});

it('keeps apart two addresses that fail, of which only one is known', () => {
  const causes = causesOf([calls('refused'), call('smf', 'refused', null, { address: '10.0.0.99' })]);
  expect(causes.map(({ nf }) => nf)).toEqual(['ausf', null]);
});

it.each([
  ['smf', 'The UPF does not answer PFCP from the SMF.'],
  ['n3iwf', 'The UPF does not answer the N3IWF.'],
])('speaks of PFCP only where the caller of a UPF is an SMF: %s', (caller, summary) => {
  expect(causeOf([line(caller, 'unanswered', { about: 'upf' })]).summary).toBe(summary);
});
