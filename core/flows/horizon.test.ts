import { describe, expect, it } from 'vitest';
import { proceduresIn, Wire } from '../../e2e/support/wire';
import { areOfOneSet, horizonOf, predecessorsIn, recordingsIn, resumedAt, rotatedSetsIn, seamsOf } from './horizon';

const file = (name, start, end, ending = 'end') => ({ name, start, end, ending, traffic: [[name.split('-')[0], 1]] });

function waitingIn(steps) {
  const wire = new Wire();
  wire.ue().asksToRegister(1);
  return proceduresIn(steps(wire))[0];
}

it('leaves a procedure open while its timer runs', () => {
  expect(waitingIn((wire) => wire.until(14.9))).toBe('1 registration open');
  expect(waitingIn((wire) => wire.until(15))).toBe('1 registration unanswered amf');
});

it('runs the timer on the clock of the set, and not of the file', () => {
  expect(waitingIn((wire) => wire.until(5).at(5, 'b.pcap').until(6).until(20))).toBe('1 registration unanswered amf');
});

it('does not run it through the pause between two recordings', () => {
  expect(waitingIn((wire) => wire.until(5).at(500, 'b.pcap').until(500).until(600))).toBe('1 registration open');
});

it('lets a file that breaks off vouch for nothing later, and the clock for the latest recording', () => {
  const horizon = horizonOf(
    [file('c', 500, 510), file('a', 0, 10, 'cut'), file('b', 0, 60), file('inside', 5, 20)],
    550,
  );
  expect(['a', 'b', 'inside', 'c'].map(horizon)).toEqual([10, 60, 60, 550]);
});

it('takes no silence from a capture that was stopped before the others, just as something was asked', () => {
  const rotated = [file('n2-1', 0, 20), file('n2-2', 20.5, 40)];
  const horizon = horizonOf([file('sbi', 1, 10), ...rotated, file('n4', 11, 60)], 60);
  expect([horizon('sbi', 9.9), horizon('sbi', 5), horizon('n2-1', 19.9), horizon('n2-2', 39.9)]).toEqual([
    10, 60, 60, 40,
  ]);
});

it.each([
  ['one/n2.pcap', 'two/n2.pcap', 'SCTP', 2],
  ['before.pcap', 'after.pcap', 'SCTP', 2],
  ['n2-01.pcap', 'n2-02.pcap', 'SCTP', 1],
  ['n2.pcap', 'n3.pcap', 'GTP-U', 1],
])('takes %s and, after a short pause, %s with %s for %d recordings', (first, second, protocol, count) => {
  const captures = [
    { ...file(first, 0, 10), traffic: [['SCTP', 1]] },
    { ...file(second, 30, 40), traffic: [[protocol, 1]] },
  ];
  expect(recordingsIn(captures)).toHaveLength(count);
});

it.each([
  ['n3-2', 9.9, 'n3-1'],
  ['n3-2', 9, undefined],
  ['n3-gnb', 9.9, undefined],
])('takes %s, begun at %d s, to go on from %s, which ends at 10 s', (name, start, before) => {
  expect(predecessorsIn([file('n3-1', 0, 10), file(name, start, 20)]).get(name)?.name).toBe(before);
});

const holding = (name, start, end, ...protocols) => ({
  name,
  start,
  end,
  ending: 'end',
  traffic: protocols.map((each) => [each, 1]),
});
const namesIn = (groups) => groups.map((own) => own.map(({ name }) => name).join(' '));

it.each([
  [
    'a rotated set, after two minutes',
    [holding('n2-1', 0, 10, 'SCTP'), holding('n2-2', 130, 140, 'SCTP')],
    ['n2-1 n2-2'],
  ],
  ['it, after more', [holding('n2-1', 0, 10, 'SCTP'), holding('n2-2', 131, 140, 'SCTP')], ['n2-1', 'n2-2']],
  ['one point, after less than 2 s', [holding('a', 0, 10, 'SCTP'), holding('b', 11.9, 20, 'SCTP')], ['a b']],
  ['it, after 2 s', [holding('a', 0, 10, 'SCTP'), holding('b', 12, 20, 'SCTP', 'ARP')], ['a', 'b']],
  ['it, where SCTP goes on', [holding('a', 0, 10, 'SCTP'), { ...holding('b', 30, 40, 'SCTP'), goesOn: true }], ['a b']],
  [
    'it, where SCTP goes on beside tunnels',
    [holding('a', 0, 10, 'SCTP'), { ...holding('b', 30, 40, 'SCTP'), goesOn: true }, holding('c', 31, 40, 'GTP-U')],
    ['a', 'b c'],
  ],
  ['two points that share only ARP', [holding('a', 0, 10, 'SCTP', 'ARP'), holding('b', 30, 40, 'TCP', 'ARP')], ['a b']],
  [
    'a new point, and just after it one of the old again',
    [
      holding('a', 0, 10, 'SCTP'),
      holding('b', 1, 10, 'UDP'),
      holding('c', 30, 40, 'TCP'),
      holding('d', 31, 40, 'SCTP'),
    ],
    ['a b', 'c d'],
  ],
  [
    'a new point, and only after its end the old again',
    [holding('a', 0, 10, 'SCTP'), holding('c', 30, 40, 'TCP'), holding('d', 60, 70, 'SCTP')],
    ['a c', 'd'],
  ],
  [
    'two points, of which one is rotated',
    [
      holding('n2-1', 0, 10, 'SCTP'),
      holding('a', 1, 10, 'TCP'),
      holding('b', 30, 40, 'TCP'),
      holding('n2-2', 31, 40, 'SCTP'),
    ],
    ['n2-1 a b n2-2'],
  ],
  [
    'a pause that a longer file covers',
    [holding('all', 0, 300, 'TCP'), holding('a', 1, 10, 'SCTP'), holding('b', 200, 210, 'SCTP')],
    ['all a b'],
  ],
])('sorts into recordings %s', (_, captures, recordings) => {
  expect(namesIn(recordingsIn(captures.toReversed()))).toEqual(recordings);
});

it.each([
  ['n2.pcap', 'n2.pcap1', true],
  ['n2_00001_20270104120000.pcapng', 'n2_00002_20270104120100.pcapng', true],
  ['one/core-1.pcap', 'two/core-2.pcap', true],
  ['one/core-1.pcap', 'two/core-1.pcap', false],
  ['n2.pcap', 'n3.pcap', false],
  ['upf1.pcap', 'upf2.pcap', false],
])('tells whether %s and %s are of one rotated set: %s', (name, other, isSo) =>
  expect(areOfOneSet(name, other)).toBe(isSo),
);

it.each([
  [9.8, ['n3-1 n3-2 n3-3']],
  [9.7, ['n3-1 n3-3', 'n3-2']],
  [130, ['n3-1 n3-2 n3-3']],
])('finds the rotated sets where a second file begins at %d s, and the first ends at 10 s', (start, sets) => {
  const captures = [file('n3-3', start + 10, start + 20), file('n3-2', start, start + 10), file('n3-1', 0, 10)];
  expect(namesIn(rotatedSetsIn(captures))).toEqual(sets);
});

it('ends a rotated set at a pause of over two minutes', () => {
  expect(namesIn(rotatedSetsIn([file('n3-1', 0, 10), file('n3-2', 131, 140)]))).toEqual(['n3-1', 'n3-2']);
});

describe('the file before another at its point', () => {
  const beside = holding('other', 0, 30, 'UDP');

  it.each([
    ['is any, where all follow each other', [holding('a', 0, 10, 'SCTP'), holding('b', 10, 20, 'TCP')], { b: 'a' }],
    ['may end a moment after it begins', [holding('a', 0, 10, 'SCTP'), holding('b', 9.995, 20, 'SCTP')], { b: 'a' }],
    ['has like traffic, where some overlap', [beside, holding('a', 0, 10, 'SCTP'), holding('b', 10, 20, 'TCP')], {}],
    ['is not of N3, for one of N6', [holding('n3', 0, 10, 'GTP-U', 'ARP'), holding('n6', 10, 20, 'ICMP', 'ARP')], {}],
    [
      'may be, in one rotated set',
      [holding('any-1', 0, 10, 'GTP-U'), holding('any-2', 10, 20, 'ICMP')],
      { 'any-2': 'any-1' },
    ],
    [
      'has the most protocols in common',
      [holding('a', 0, 9, 'SCTP', 'TCP'), holding('b', 1, 10, 'TCP'), holding('c', 10, 20, 'SCTP', 'TCP')],
      { c: 'a' },
    ],
    [
      'is else the latest',
      [holding('a', 0, 9, 'TCP'), holding('b', 1, 10, 'TCP'), holding('c', 10, 20, 'TCP')],
      { c: 'b' },
    ],
    [
      'is named alike, where any are',
      [holding('amf-1', 0, 9, 'TCP'), holding('smf-1', 1, 10, 'TCP'), holding('amf-2', 10, 20, 'TCP')],
      { 'amf-2': 'amf-1' },
    ],
    [
      'is of no set that it is not named after',
      [beside, holding('amf-1', 0, 5, 'TCP'), holding('amf-2', 5, 10, 'TCP'), holding('nrf', 10, 20, 'TCP')],
      { 'amf-2': 'amf-1' },
    ],
  ])('%s', (_, captures, before) => {
    expect(Object.fromEntries([...predecessorsIn(captures)].map(([name, each]) => [name, each.name]))).toEqual(before);
  });
});

it.each([
  [5, 0],
  [135, 0],
  [300, 300],
  [335, 300],
  [700, 600],
])('takes the recording that ran at %i s to have been resumed at %i', (time, resumed) => {
  const captures = [
    file('f', 600, 610),
    file('a', 1, 10),
    file('b', 130, 140),
    file('c', 300, 460),
    file('d', 310, 320),
    file('e', 450, 470),
  ];
  expect(resumedAt(captures, time)).toBe(resumed);
});

it.each([
  ['just as its file ends', 'n2-1', 9, 0.5],
  ['2 s before that', 'n2-1', 8, undefined],
  ['as the last of its kind ends', 'n2-3', 29.9, undefined],
  ['in an unknown file', 'other', 9, undefined],
])('gives the time to the next like file, for what is asked %s', (_, name, time, seconds) => {
  const captures = [
    holding('n2-3', 21, 30, 'SCTP'),
    holding('n2-1', 0, 10, 'SCTP'),
    holding('sbi', 10.1, 20, 'TCP'),
    holding('n2-2', 10.5, 20, 'SCTP', 'ARP'),
  ];
  expect(seamsOf(captures)({ file: name, frame: 1, time })).toBe(seconds);
});

it('gives the clock for a file that it does not know, and moves no earlier recording by it', () => {
  const horizon = horizonOf([file('a', 0, 10), file('b', 500, 510), file('c', 501, 505)], 550);
  expect([horizon('new'), horizon('a'), horizon('b', 509.9), horizon('c', 504.9)]).toEqual([550, 10, 550, 505]);
});
