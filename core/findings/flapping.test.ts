import { expect, it } from 'vitest';
import { triageOfLogs } from '../../e2e/support/log-triage';
import { amfLine, imsiOf } from '../../e2e/support/logs';
import { describeFlapping } from './flapping';

const info = (seconds, text) => amfLine(seconds, 'INFO', text);
const joins = (seconds, gnb) => info(seconds, `gNB-N2 accepted[10.0.1.${gnb}] in master_sm module`);
const flaps = (seconds) => info(seconds, 'gNB-N2[10.0.1.2] connection refused!!!') + joins(seconds + 30, 2);
const serves = (seconds) => info(seconds, `[${imsiOf(1)}] Registration complete`);

it.each([
  [
    'three times',
    joins(1, 1),
    [100, 200, 300],
    400,
    'The gNB 10.0.1.2 has left the AMF 3 times (first in amf.log line 4)',
  ],
  ['twice', joins(1, 1), [100, 200], 400, 'Signalling is healthy'],
  ['three times, hours ago', joins(1, 1), [100, 200, 300], 9000, 'Signalling is healthy'],
  ["three times, as a lab's only one", '', [100, 200, 300], 400, 'Signalling is healthy'],
])('judges a gNB that left and came back %s', async (_, other, times, end, note) => {
  const log = [info(0, 'AMF initialize...done'), other, joins(2, 2), ...times.map(flaps), serves(end)];
  expect((await triageOfLogs({ 'amf.log': log.join('') })).facts.notes[0]).toContain(note);
});

it('counts what the packets show apart from what a log tells of the same', () => {
  const ended = (about, count) => ({
    what: { source: 'pcap', signal: 'association-ended', about, address: '10.0.1.2' },
    count,
    proof: () => ({ citations: [{ file: 'n2.pcap', frame: 7 }] }),
  });
  const logged = [{ address: '10.0.1.2', count: 2, place: 'amf.log line 1' }];
  expect(describeFlapping([ended('gnb', 2), ended('amf', 5)], logged)).toBeUndefined();
  expect(describeFlapping([ended('gnb', 2), ended('gnb', 1)], logged)).toContain('3 times (first in n2.pcap frame 7)');
});
