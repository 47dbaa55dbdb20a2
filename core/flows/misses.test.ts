import { expect, it } from 'vitest';
import { EPOCH, range } from '../../e2e/support/scenario';
import { ADDRESSES, Wire } from '../../e2e/support/wire';
import { MM } from '../protocols/nas/names';
import { hideMissed } from './misses';

const miss = (at, details) => ({ gnb: ADDRESSES.gnb, fromAmf: true, origin: { time: EPOCH + at }, ...details });

function outcomesWith(audit, steps) {
  const wire = new Wire();
  steps(wire);
  const { procedures } = wire.until(100).flows();
  hideMissed(procedures.book, { missed: [], unread: [], oneWay: [], ...audit });
  return Array.from(procedures.each(), ({ outcome }) => outcome);
}

const threeWait = (wire) =>
  range(1, 3).map((who) =>
    wire
      .at(9 + who)
      .ue()
      .asksToRegister(who),
  );

it('lets one missing message be the answer to only one procedure', () => {
  expect(outcomesWith({ missed: [miss(13)] }, threeWait)).toEqual(['hidden', 'unanswered', 'unanswered']);
  expect(outcomesWith({ missed: [miss(13)], unread: [miss(10.5)] }, threeWait)).toEqual([
    'hidden',
    'hidden',
    'unanswered',
  ]);
});

it.each([
  ['before the request', miss(9)],
  ['after the timer', miss(28)],
  ['from the gNB', miss(13, { fromAmf: false })],
  ['for another gNB', miss(13, { gnb: '10.0.1.2' })],
])('hides nothing for a message that is missing %s', (_, missing) => {
  expect(outcomesWith({ missed: [missing] }, threeWait)).toEqual(Array(3).fill('unanswered'));
});

it('hides every silence of a direction that was not captured', () => {
  expect(outcomesWith({ oneWay: [miss(0)] }, threeWait)).toEqual(Array(3).fill('hidden'));
});

it('doubts a refusal that shows only as a release, and never one that is seen', () => {
  const steps = (wire) => [
    wire.at(10).ue().asksToRegister(1).at(12).down(MM.registrationReject),
    wire.ue().asksToRegister(2).at(14).isReleased(),
  ];
  expect(outcomesWith({ missed: [miss(11), miss(13)] }, steps)).toEqual(['rejected', 'hidden']);
});
