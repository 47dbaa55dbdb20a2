import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { amfLine } from '../../../e2e/support/logs';
import { answerTo, causeOf, causesOf, failed, line } from '../../../e2e/support/scenario';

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

it('does not put a refused registration down to a gNB that lacks only N3', () => {
  const gnb = [
    line('gnb', 'bind-failed', { link: 'n3' }),
    line('gnb', 'completed', { procedure: 'ng_setup', at: 101 }),
  ];
  const titles = causesOf([...gnb, failed('registration', 1, { at: 105 })]).map(({ title }) => title);
  expect(titles.sort()).toEqual(['Registration fails, cause unknown', 'gNB has no N3']);
});

it.each([
  [amfLine(90, 'INFO', '[Removed] Number of gNB-UEs is now 0'), 'A second AMF cannot start'],
  ['', 'AMF cannot start'],
])('takes a failed bind for a second copy only if the first goes on writing: %j', async (later, title) => {
  const taken = amfLine(60, 'ERROR', 'socket bind(2) [10.0.0.5]:7777 failed (98:Address already in use)');
  const { root_cause } = await triageOfLogs({ 'amf.log': amfLine(0, 'INFO', 'AMF initialize...done') + taken + later });
  expect(root_cause.title).toBe(title);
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

it.each([
  ['alone', [], 'config'],
  ['beside one whose port is taken', [line('smf', 'bind-failed', { errno: 'EADDRINUSE' })], 'config'],
  ['beside another', [line('smf', 'bind-failed', { errno: 'EADDRNOTAVAIL' })], 'manual'],
])('mends an NF whose address the host lacks, %s', (_, others, kind) => {
  const lacking = line('amf', 'bind-failed', { errno: 'EADDRNOTAVAIL', address: '10.0.0.5', port: 38412 });
  const { remedy } = causesOf([lacking, ...others]).find(({ nf }) => nf === 'amf');
  expect(remedy).toMatchObject({ kind, steps: expect.arrayContaining([expect.stringMatching(/ 10\.0\.0\.5[.,]/)]) });
});

it.each([
  [110, ['bind-failure']],
  [1000, ['no-cell', 'bind-failure']],
])('lays a search for a cell at %d s to a failed start only while that lasted', (at, categories) => {
  const scenario = [
    line('amf', 'bind-failed'),
    line('amf', 'ready', { at: 115 }),
    line('ue', 'no-cell', { about: null, at, until: at + 30 }),
  ];
  expect(causesOf(scenario).map(({ category }) => category)).toEqual(categories);
});

it("does not lay a phone's search for a cell to UERANSIM's N3 socket, which the radio link does not use", async () => {
  const { root_cause, other_causes } = await triageOfLogs({
    'gnb.log':
      '[2026-03-04 09:00:00.000] [gtp] [error] GTP/UDP task could not be created. Socket bind failed: Address already in use\n',
    'ue.log': [5, 7, 9]
      .map((second) => `[2026-03-04 09:00:0${second}.000] [nas] [error] PLMN selection failure, no cells in coverage\n`)
      .join(''),
  });
  expect([root_cause, ...other_causes].map(({ title }) => title)).toEqual([
    'gNB has no N3',
    'Phones find no usable cell',
  ]);
});
