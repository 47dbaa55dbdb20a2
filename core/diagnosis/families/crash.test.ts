import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { amfLine } from '../../../e2e/support/logs';
import { answerIn, answerTo, call, causeOf, causesOf, failed, line, mm, range } from '../../../e2e/support/scenario';

const crashed = (details) => line('amf', 'crash', { reason: 'Assertion failed', ...details });

it('restarts an NF that crashed once, and accounts for its outage', () => {
  const scenario = [
    line('amf', 'ready', { at: 10 }),
    crashed({ at: 400 }),
    line('smf', 'refused', { about: 'amf', at: 405 }),
    failed('registration', 1, { at: 430, unanswered: true }),
  ];
  expect(answerTo(scenario)).toEqual(['amf', 'crash', 'high', 'restart amf']);
});

it.each([
  ['crashes again and again', [crashed({ count: 3 })]],
  ['crashed as it started', [line('amf', 'started', { at: 98 }), crashed()]],
  ['crashed on its first work', [line('amf', 'started', { at: 60 }), crashed()]],
  ['is running again', [crashed(), line('amf', 'ready', { at: 120 })]],
])('does not restart one that %s', (_, scenario) => {
  expect(answerTo(scenario)).toEqual(['amf', 'crash', 'high', 'manual']);
});

it.each([
  ['had been running for a while', [line('amf', 'started', { at: 60 }), crashed({ at: 400 })]],
  ['was killed', [line('amf', 'started', { at: 60 }), crashed({ unit: 'open5gs-amfd' })]],
])('restarts one that %s', (_, scenario) => {
  expect(causeOf(scenario)).toMatchObject({
    over: false,
    remedy: { kind: 'restart' },
  });
});

it('is less sure of a fatal line that it does not know, and of one whose writer is unknown', () => {
  expect(answerTo([crashed({ unexplained: true })])).toEqual(['amf', 'crash', 'medium', 'manual']);
  expect(answerTo([line(null, 'crash')])).toEqual([null, 'crash', 'low', 'manual']);
});

it("neither restarts a phone nor lays the core's refusals at its door", () => {
  const causes = causesOf([line('ue', 'crash'), failed('registration', 1, { cause: mm(22) })]);
  expect(causes.map(answerIn)).toEqual([
    ['ue', 'crash', 'medium', 'manual'],
    ['amf', 'unexplained-failure', 'low', 'manual'],
  ]);
});

it('puts first the outage that set the crash off', () => {
  const causes = causesOf([
    call('ausf', 'unanswered', 'udm', { at: 90 }),
    crashed(),
    failed('service_request', range(1, 20), { at: 130, unanswered: true }),
  ]);
  expect(causes.map(({ nf, follows }) => [nf, follows])).toEqual([
    ['udm', undefined],
    ['amf', 'udm'],
  ]);
});

it('looks to the host, and not to a restart or a release, for one that died for want of a route', async () => {
  const { root_cause } = await triageOfLogs({
    'gnb.log': [
      '[2026-03-04 09:00:00.000] [ngap] [info] NG Setup procedure is successful',
      '[2026-03-04 09:40:00.000] [ngap] [info] PDU session resource(s) setup for UE[1] count[1]',
      "terminate called after throwing an instance of 'LibError'",
      '  what():  sendto failed:  Network is unreachable\n',
    ].join('\n'),
  });
  expect(answerIn(root_cause)).toEqual(['gnb', 'crash', 'high', 'manual']);
  expect(root_cause.remedy.steps[0]).toContain('ip route');
});

it('knows a crash at the first of two starts for one at start-up', () => {
  const scenario = [line('amf', 'started', { at: 98, until: 700 }), crashed(), line('amf', 'ready', { at: 701 })];
  expect(causeOf(scenario).summary).toBe('The AMF crashed as it started: Assertion failed. It is running again.');
});

const asserts = amfLine(10, 'FATAL', "parse: Assertion `rv == OGS_OK' failed.");
const saysWhy = (seconds) => amfLine(seconds, 'ERROR', 'looks_like_ip() failed');

it.each([
  ['the line above', saysWhy(10) + asserts, true],
  ['the line below', asserts + saysWhy(10), false],
  ['the line above, from long before', saysWhy(5) + asserts, false],
])('quotes an error with the crash only if it is its last word: %s', async (_, log, isQuoted) => {
  const { root_cause } = await triageOfLogs({ 'amf.log': log });
  expect([root_cause.category, root_cause.summary.includes('it logged: looks_like_ip')]).toEqual(['crash', isQuoted]);
});

const ofPcrf = (...lines) => lines.join('').replaceAll('src/amf', 'src/pcrf');
const ready = (seconds) => amfLine(seconds, 'INFO', 'PCRF initialize...done');

it("names a 4G node's crash, leaves it to a person, and blames no 5G failure on it", async () => {
  const { root_cause, other_causes } = await triageOfLogs({
    'a.log': ofPcrf(ready(-600), asserts),
    'b.log': amfLine(11, 'WARNING', '[imsi-001010000000001] Registration reject [7]'),
  });
  const crashed = [root_cause, ...other_causes].find(({ category }) => category === 'crash');
  expect(crashed).toMatchObject({ nf: 'pcrf', affected_sample: [], remedy: { kind: 'manual' } });
});

it.each([
  ['it died of it', asserts, true],
  ['it ran on, and may not have looked the name up again', '', false],
])('judges a name that did not resolve before a later start, where %s', async (_, exit, over) => {
  const unresolved = amfLine(10, 'ERROR', 'pcrf.conf:264.73 : Name or service not known');
  const { root_cause, other_causes } = await triageOfLogs({ 'a.log': ofPcrf(unresolved, exit, ready(100)) });
  expect([root_cause, ...other_causes].find(({ category }) => category === 'name-resolution')).toMatchObject({ over });
});
