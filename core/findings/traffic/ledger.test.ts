import { expect, it } from 'vitest';
import {
  before,
  GATEWAY,
  handshakes,
  never,
  ONE,
  OTHER_GNB,
  OTHER_WEB,
  pings,
  queries,
  returned,
  running,
  sent,
  stall,
  timesOf,
  transfer,
  WEB,
} from '../../../e2e/support/conversations';
import { range } from '../../../e2e/support/scenario';
import { GNB, UPF } from '../../../e2e/support/traffic';
import { answerTo, connects, flowsOf, reportOn, secondsOf } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';
import { Account, isBeside, networkOf } from './ledger';

function accountOf(...n3) {
  const { traffic, horizon } = flowsOf({ n3 });
  return new Account(traffic.paths[0], undefined, horizon);
}
const stream = (make, times, talk) => timesOf(times).map((time) => make(time, 'stream', talk));
const secondsOrNone = (time) => (time ? secondsOf(time) : undefined);

it.each([
  ['10.45.0.2', '10.45'],
  ['2001:db8:0:7::2', '2001:db8'],
])('takes the network of %s to be %s', (address, network) => expect(networkOf(address)).toBe(network));

it.each([
  ['10.45.7.2', '10.45.0.1', true],
  ['10.45.7.2', '10.45.255.254', true],
  ['10.45.7.2', '10.45.7.99', true],
  ['10.45.7.2', '10.45.8.99', false],
  ['10.45.77.2', '10.45.7.2', false],
  ['10.45.7.2', '10.46.0.1', false],
  ['10.45.7.2', '', false],
  ['2001:db8:cafe:7::2', '2001:db8:cafe::1', true],
  ['2001:db8:cafe:7::2', '2001:db8:beef::1', false],
])('tells whether a phone at %s has "%s" in its own pool: %s', (phone, far, isSo) => {
  expect(isBeside(phone, far)).toBe(isSo);
});

it.each([
  ['its last reply', [pings({ answered: before(5) })], 4.51],
  ['the later of two hosts', [pings({ to: 5 }), queries({ to: 7 })], 6.51],
  ['its last new segment', [transfer({ to: 5 })], 4.76],
  ['never, by a segment that is only sent again', [stall()], 1.01],
  ['never, by the gateway', [pings({ far: GATEWAY })], undefined],
  ['the end of UDP up, where it runs both ways', [stream(sent, { to: 5 }), stream(returned)], 4.5],
  ['the end of UDP down', [stream(sent), stream(returned, { to: 5 })], 4.51],
  ['never, by UDP that only comes down', [stream(returned), pings({ answered: never })], undefined],
  [
    'never, by UDP from another host than it goes to',
    [stream(returned), stream(sent, {}, { far: OTHER_WEB })],
    undefined,
  ],
  ['never, by UDP on the link', [sent, returned].map((make) => stream(make, {}, { far: '169.254.0.1' })), undefined],
])('takes a path to be answered until %s', (_, n3, until) => {
  expect(secondsOrNone(accountOf(...n3).answeredUntil)).toBe(until);
});

it.each([
  ['the last answer', [pings({ to: 5 })], 4.51, undefined],
  ['what the phone acknowledges', [handshakes({ to: 3 }), pings({ to: 5 })], 4.51, 2.52],
  ['its own answer, with no downlink in view', [sent(2, 'pong')], 2, 2],
  ['nothing, for segments with no downlink in view', [sent(2, 'small')], undefined, undefined],
  ['nothing, for asks', [pings({ answered: never })], undefined, undefined],
])('has for proof that a path works %s', (_, n3, any, byPhone) => {
  const account = accountOf(...n3);
  expect([account.proof(), account.proof(true)].map((each) => secondsOrNone(each?.time))).toEqual([any, byPhone]);
});

it.each([
  [
    'after the last answer, but for those of the last second',
    [pings({ answered: before(7), to: 9 }), running(9.2)],
    [7, 7.5, 8],
  ],
  ["after another host's last answer", [pings({ answered: never, to: 3 }), queries({ to: 2 }), running(9)], [2, 2.5]],
  ['whatever the gateway answers', [pings({ answered: never, to: 1 }), pings({ far: GATEWAY, from: 0.1 })], [0, 0.5]],
  [
    'to the gateway, after its own last answer',
    [pings({ far: GATEWAY, answered: before(2), to: 3 }), running(9)],
    [2, 2.5],
  ],
  ['to no multicast group', [pings({ far: '224.0.0.1', answered: never })], []],
])('counts as unanswered the asks %s', (_, n3, times) => {
  const account = accountOf(...n3);
  expect(account.unanswered(account.up[0]).map(({ time }) => secondsOf(time))).toEqual(times);
});

it.each([
  ['both directions', [pings()], [GNB, UPF]],
  ['the downlink alone', [pings({ asked: never })], [GNB, UPF]],
  ['a handover', [pings({ to: 5 }), pings({ from: 5, gnb: OTHER_GNB })], [OTHER_GNB, UPF]],
])("finds a path's ends with %s in view", (_, n3, ends) => {
  const { gnb, upf } = accountOf(...n3);
  expect([gnb, upf]).toEqual(ends);
});

it.each([
  ['up', [sent(0, 'stream', { phone: '0.0.0.0', teid: 2 }), pings({ from: 1, answered: never })]],
  ['down', [pings({ asked: never })]],
])("reads a session's address from its packets %s, and passes over one that is no phone's", (_, n3) => {
  const wire = new Wire().at(-5);
  connects(wire, 1, ONE);
  expect(reportOn({ n3 }, wire).followed.map(({ account }) => account.phone)).toEqual([ONE]);
});

it.each([
  [63, 'dns dns unplaced'],
  [65, 'healthy'],
])('judges DNS only within the limit on exchanges, with answers from %i hosts', (hosts, answer) => {
  const many = range(1, hosts).flatMap((last) => pings({ far: `198.18.0.${last}`, from: 9, to: 9.5 }));
  expect(answerTo({ n3: [queries({ answered: never }), many] })).toBe(answer);
});

it.each([
  [62, 'tcp upf unplaced'],
  [65, 'healthy'],
])('judges TCP only within that limit, with answers from %i hosts', (hosts, answer) => {
  const many = range(1, hosts).flatMap((last) => pings({ far: `198.18.0.${last}`, from: 9, to: 9.5 }));
  const syns = [WEB, OTHER_WEB].flatMap((far) => handshakes({ far, answered: never }));
  expect(answerTo({ n3: [syns, many] })).toBe(answer);
});
