import { expect, it } from 'vitest';
import { triageOfLogs } from '../../e2e/support/log-triage';
import { amfLine } from '../../e2e/support/logs';
import { answerTo, call, causeOf, failed, http, line, mm, rivalsIn, sm } from '../../e2e/support/scenario';
import { SESSION } from '../flows/procedure';

const answers = (nf, status, details) => call(null, 'error-response', nf, { who: 1, cause: http(status), ...details });
const rejected = failed('registration', 1, { cause: mm(95) });

it('follows a failure to its deepest failed call', () => {
  expect(answerTo([answers('ausf', 500), answers('udm', 500), rejected])).toEqual([
    'udm',
    'refused-request',
    'low',
    'manual',
  ]);
});

it("does not follow another subscriber's call, nor one to an NF that the procedure does not need", () => {
  expect(causeOf([answers('udm', 403, { who: 2 }), rejected]).nf).toBeNull();
  expect(causeOf([answers('nssf', 403, { who: undefined }), rejected]).nf).toBeNull();
  expect(causeOf([answers('udm', 403, { who: undefined }), rejected]).nf).toBe('udm');
});

it('looks beyond an NF that answers 504, unless an SCP said so for it', () => {
  expect(answerTo([answers('ausf', 504), rejected])).toEqual(['udm', 'timeout-beyond-view', 'low', 'manual']);
  expect(causeOf([answers('pcf', 504), rejected])).toMatchObject({ nf: null, category: 'timeout-beyond-view' });
  expect(causeOf([answers('ausf', 504, { relayed: true }), rejected]).nf).toBe('ausf');
});

it.each([
  ['registration', { cause: mm(22) }, 'amf'],
  ['registration', { cause: mm(90) }, null],
  [SESSION, { cause: mm(90) }, 'smf'],
  [SESSION, { cause: sm(38) }, 'upf'],
  [SESSION, { cause: mm(147) }, 'nssf'],
  [SESSION, { about: 'gnb' }, 'gnb'],
  ['handover', { about: 'amf' }, 'amf'],
  ['path_switch', { about: 'amf' }, 'amf'],
])('only hints from a %s that fails with %j', (procedure, details, nf) => {
  expect(answerTo([failed(procedure, 1, details)])).toEqual([
    nf,
    nf ? 'unexplained-failure' : 'unknown',
    'low',
    'manual',
  ]);
});

it('asks for the planes that were not captured, and leaves each suspect open', () => {
  const cause = causeOf([rejected], { planes: ['n2'] });
  expect([cause.collect.length, causeOf([rejected]).collect.length]).toEqual([2, 1]);
  expect(cause.collect[0]).toMatch(/N4 and SBI/);
  expect(Object.keys(rivalsIn(cause))).toEqual(['ausf', 'udm', 'udr', 'amf']);
  expect(Object.keys(rivalsIn(causeOf([failed(SESSION, 1)])))).toEqual(['smf', 'upf', 'amf']);
});

it.each([
  [{ at: 99 }, 'nrf'],
  [{ at: 10, until: 500 }, null],
])('does not point to an error that is logged long before a failure and long after: %j', (when, nf) => {
  const scenario = [
    line('amf', 'failed', { about: null, procedure: 'registration' }),
    line('nrf', 'error', { about: null, ...when }),
  ];
  expect(causeOf(scenario).nf).toBe(nf);
});

it("does not take a start script's complaint for what came just before", async () => {
  const smf = `4047:error:0700006C:no value\n${amfLine(0, 'INFO', 'SMF initialize...done').replace('src/amf', 'src/smf')}`;
  const amf = amfLine(400, 'ERROR', 'HTTP response error [500]');
  expect((await triageOfLogs({ 'smf.log': smf, 'amf.log': amf })).root_cause.summary).not.toContain('0700006C');
});
