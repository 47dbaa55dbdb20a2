import { expect, it } from 'vitest';
import { proceduresIn, Wire } from '../../e2e/support/wire';
import { horizonOf, predecessorsIn, recordingsIn } from './horizon';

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
