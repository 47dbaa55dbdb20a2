import { describe, expect, it } from 'vitest';
import {
  allBut,
  before,
  exceptFrom,
  handshakes,
  never,
  OTHER_WEB,
  pings,
  pingsToTwo,
  queries,
  scattered,
  sent,
  THIRD_WEB,
  TWO,
  transfer,
  WEB,
} from '../../../e2e/support/conversations';
import { answerTo, flowsOf } from '../../../e2e/support/user-plane';
import { Drops } from './drops';
import { Account } from './ledger';

function dropsIn(files) {
  const { traffic, horizon } = flowsOf(files);
  const accounts = traffic.paths.map((path) => new Account(path, undefined, horizon));
  return new Drops(accounts, (phone) => traffic.plain.filter(({ source }) => source === phone));
}

describe('the share that a capture of N3 is seen to drop', () => {
  const skipping = pings({ asked: allBut(4), answered: allBut(4) });
  const outside = (talk) => pings({ at: 'routed', ...talk });

  it.each([
    ['is none where all is there', [pings(), transfer({ far: OTHER_WEB })], 0],
    ['is none where only answers are missing', [pings({ answered: allBut(4) })], 0],
    ['counts answers without their asks', [pings({ asked: allBut(4) })], 4 / 20],
    ['counts them among all answers', [pings({ asked: allBut(4) }), queries()], 4 / 40],
    ['leaves out a first answer, to an ask from before the capture', [pings({ asked: (_, place) => place > 0 })], 0],
    [
      'leaves out answers to asks that it has none of',
      [pings({ asked: never }), queries({ far: WEB }), pings({ far: OTHER_WEB })],
      0,
    ],
    ['leaves out accepts', [handshakes({ asked: allBut(4) })], 0],
    ['counts holes that are never filled', [transfer({ dropped: scattered(8) })], 8 / 32],
    ['counts those of an upload', [transfer({ isUpload: true, dropped: scattered(8) })], 8 / 32],
    ['leaves out holes that are filled', [transfer({ late: scattered(8) })], 0],
    [
      'is the greatest that any sign shows',
      [pings({ asked: allBut(10, 3), to: 20 }), transfer({ dropped: scattered(1) })],
      10 / 40,
    ],
  ])('%s', (_, n3, share) => expect(dropsIn({ n3 }).shareIn('n3')).toBe(share));

  it.each([
    ['counts the pings that N6 has', [outside()], 4 / 20],
    ['counts only as many as it has', [outside({ asked: allBut(1) })], 3 / 20],
    ['leaves out those that N6 lacks too', [outside({ asked: allBut(4) })], 0],
    ['leaves out those to another host', [outside({ far: OTHER_WEB })], 0],
    ['leaves out queries to the same host', [queries({ at: 'routed', far: WEB })], 0],
    ['takes nothing from N6 that began earlier', [outside({ from: -2 })], 0],
    ['takes nothing from N6 that ran longer', [outside({ to: 12 })], 0],
    ['allows for captures that are started and stopped by hand', [outside({ from: -0.5, to: 10.5 })], 4 / 20],
  ])('of pings that it lacks, %s', (_, n6, share) => expect(dropsIn({ n3: [skipping], n6 }).shareIn('n3')).toBe(share));

  it("is each file's own", () => {
    const drops = dropsIn({ gnb: [pings()], upf: [transfer({ dropped: scattered(8) }), pings({ asked: never })] });
    expect([drops.shareIn('gnb'), drops.shareIn('upf')]).toEqual([0, 8 / 32]);
  });
});

it.each([
  [4, undefined, true],
  [5, undefined, false],
  [1, 0.05, true],
  [2, 0.05, false],
])('may explain a run of %i, at a chance of %s, where a fifth is dropped: %s', (run, chance, mayExplain) => {
  expect(dropsIn({ n3: [pings({ asked: allBut(4) })] }).mayExplain('n3', run, chance)).toBe(mayExplain);
});

describe('in a capture that drops half of what another phone asks', () => {
  const leaky = pings({ phone: TWO, far: THIRD_WEB, step: 0.05, asked: (_, place) => place % 2 === 0 });

  it.each([
    [
      'three unanswered pings to each of two hosts prove nothing',
      [pingsToTwo({ answered: before(7.5) })],
      'doubt: whose silence',
    ],
    ['eight do', [pingsToTwo({ answered: before(5) })], 'n3 upf'],
    [
      'eight to one host and one to another do not',
      [pings({ answered: before(5) }), pings({ far: OTHER_WEB, to: 5.5, answered: before(5) })],
      'doubt: whose silence',
    ],
    [
      'eight to each of two and one to a third do',
      [pingsToTwo({ answered: before(5) }), sent(6, 'syn', { far: '203.0.113.40' })],
      'n3 upf',
    ],
    ['a gap of six is no outage', [pingsToTwo({ answered: exceptFrom(3, 6) })], 'healthy'],
    ['one of twelve is', [pingsToTwo({ answered: exceptFrom(2, 8) })], 'outage upf unplaced'],
    [
      'four unanswered queries do not show a server to have stopped',
      [pings(), queries({ answered: before(7) })],
      'healthy',
    ],
    ['four to one that never answered show that', [pings(), queries({ from: 7, answered: never })], 'dns dns unplaced'],
  ])('%s', (_, own, answer) => expect(answerTo({ n3: [leaky, ...own] })).toBe(answer));
});

it.each([
  [1, 1, 'doubt: drops'],
  [0, 1, 'healthy'],
  [1, 0, 'healthy'],
])('doubts a capture that drops %i of 20 asks, with %i segment sent again: %s', (dropped, again, answer) => {
  expect(answerTo({ n3: [pings({ asked: allBut(dropped) }), transfer({ twice: scattered(again) })] })).toBe(answer);
});
