import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { amfLine, imsiOf } from '../../../e2e/support/logs';

const info = (seconds, text) => amfLine(seconds, 'INFO', text);
const starts = (seconds) => info(seconds, 'AMF initialize...done');
const joins = (seconds, gnb) => info(seconds, `gNB-N2 accepted[10.0.1.${gnb}] in master_sm module`);
const leaves = (seconds, gnb) => info(seconds, `gNB-N2[10.0.1.${gnb}] connection refused!!!`);
const serves = (seconds) => info(seconds, `[${imsiOf(1)}] Registration complete`);
const signsOff = (seconds) => info(seconds, `[${imsiOf(1)}] Deregistration request`);
const pagesInVain = (seconds) => amfLine(seconds, 'WARNING', `[${imsiOf(1)}] Paging failed. Stop`);
const twoGnbs = [starts(0), joins(1, 1), joins(2, 2), serves(3)];
const judged = (lines) => triageOfLogs({ 'amf.log': lines.join('') });

it.each([
  ['another stays', [...twoGnbs, leaves(10, 2)]],
  ['the log begins midway, and a phone is served later', [leaves(10, 2), serves(20)]],
  ['it had come back once before', [...twoGnbs, leaves(10, 2), joins(20, 2), leaves(30, 2)]],
  ['the other comes and goes meanwhile', [...twoGnbs, leaves(10, 2), leaves(20, 1), joins(30, 1)]],
  ['a probe comes and goes meanwhile', [...twoGnbs, leaves(10, 2), joins(20, 9), leaves(20.1, 9)]],
  ['a newcomer leaves again', [...twoGnbs, joins(10, 3), leaves(20, 3), leaves(30, 2), joins(40, 3)]],
])('is not healthy with a gNB gone, where %s', async (_, lines) => {
  const { facts } = await judged(lines);
  const last = lines.findLastIndex((line) => line.includes('[10.0.1.2] connection refused'));
  expect([facts.verdict, facts.folded]).toEqual(['inconclusive', []]);
  expect(facts.notes[0]).toContain(`The gNB 10.0.1.2 left the AMF (amf.log line ${last + 1}), and has not come back.`);
});

it.each([
  ['it was the only one', [starts(0), joins(1, 1), serves(3), leaves(10, 1)]],
  ['all go', [...twoGnbs, leaves(10, 2), leaves(20, 1)]],
  ['all go, with a phone served between', [...twoGnbs, leaves(10, 2), serves(15), leaves(20, 1)]],
  ['a phone signs off and comes back first', [...twoGnbs, signsOff(4), serves(5), leaves(10, 2), leaves(20, 1)]],
  ['the log begins midway', [serves(3), leaves(10, 1), serves(10.5)]],
])('is not healthy with no gNB left, where %s', async (_, lines) => {
  const { facts } = await judged(lines);
  const last = lines.findLastIndex((line) => line.includes('connection refused'));
  expect(facts.verdict).toBe('inconclusive');
  expect(facts.notes[0]).toContain(
    `The gNB 10.0.1.1 left the AMF (amf.log line ${last + 1}), and no other gNB is seen`,
  );
});

it.each([
  [2025, 'healthy'],
  [100, 'inconclusive'],
])('weighs a stop of the SMF at %i s against the last gNB going at 2,000 s', async (seconds, verdict) => {
  const smf = (at, text) => info(at, text).replaceAll('amf', 'smf');
  const { facts } = await triageOfLogs({
    'amf.log': [starts(0), joins(1, 1), serves(1900), leaves(2000, 1)].join(''),
    'smf.log': smf(0, 'SMF initialize...done') + smf(seconds, 'SIGTERM received'),
  });
  expect(facts.verdict).toBe(verdict);
});

it.each([
  [9000, true],
  [60, false],
])('tells of a gNB that goes %i s after a fault that has healed: %s', async (seconds, isTold) => {
  const rejects = amfLine(4, 'WARNING', `[${imsiOf(1)}] Registration reject [7]`);
  const { facts } = await judged([starts(0), joins(1, 1), rejects, serves(20), leaves(seconds, 1)]);
  expect([facts.verdict, facts.notes.some((note) => note.includes('left the AMF'))]).toEqual(['incident', isTold]);
});

it('counts the others that have gone, after the first', async () => {
  const { facts } = await judged([...twoGnbs, leaves(10, 7), leaves(11, 2), leaves(12, 8)]);
  expect(facts.notes[0]).toMatch(/^The gNB 10\.0\.1\.7 left .* nor have 2 more\./);
});

it.each([
  ['it comes back', [...twoGnbs, leaves(10, 2), joins(20, 2)]],
  ['it comes back at another address', [...twoGnbs, leaves(10, 2), joins(20, 3)]],
  ['it had set up a new association first', [...twoGnbs, joins(10, 2), leaves(20, 2)]],
  ['it may have, in a log that begins midway', [joins(10, 2), leaves(40, 2), serves(50)]],
  ['it was only a probe', [...twoGnbs, joins(10, 9), leaves(10.1, 9)]],
  ['the phones sign off, and then all go', [...twoGnbs, signsOff(8), leaves(10, 2), leaves(20, 1)]],
  ['the AMF is stopped next', [...twoGnbs, leaves(10, 2), info(20, 'SIGTERM received')]],
  ['it was in an earlier run', [...twoGnbs, leaves(10, 2), starts(100), joins(101, 1), serves(102)]],
])('stays healthy after a gNB leaves, where %s', async (_, lines) => {
  expect((await judged(lines)).facts.verdict).toBe('healthy');
});

it.each([
  ['after', [leaves(10, 2), pagesInVain(600)], { nf: 'gnb', category: 'lost-n2', confidence: 'medium' }],
  ['before', [pagesInVain(8), leaves(10, 2)], { nf: 'ue', category: 'unanswered-paging', confidence: 'low' }],
])('weighs a page that fails %s the gNB has gone', async (_, lines, cause) => {
  expect((await judged([...twoGnbs, ...lines])).root_cause).toMatchObject(cause);
});

it('singles out none of several that have gone', async () => {
  const { root_cause, other_causes } = await judged([...twoGnbs, leaves(10, 2), leaves(11, 7), pagesInVain(20)]);
  expect([root_cause, ...other_causes]).toMatchObject([{ nf: 'transport', confidence: 'medium' }]);
  expect(root_cause.summary).toContain('10.0.1.2 and 10.0.1.7');
});

it.each([
  ['10.0.1.2/10.0.2.2:9487', '10.0.1.2'],
  ['[2001:db8::2]:38412', '2001:db8::2'],
])("finds %s among the tags of free5GC's line", async (endpoint, address) => {
  const line = (second, tags, text) => `2026-12-31T07:00:${second}Z [INFO][AMF][Ngap]${tags} ${text}\n`;
  const { facts } = await judged([
    line(10, '', 'Create a new NG connection for: 10.0.1.1:38412'),
    line(20, `[ran_addr:${endpoint}]`, 'Remove RAN Context[ID: <PlmnID: {Mcc:001 Mnc:01}, GNbID: 000102>]'),
    line(21, '', 'Create a new NG connection for: 10.0.1.1:38413'),
  ]);
  expect(facts.notes[0]).toContain(`The gNB ${address} left the AMF`);
});
