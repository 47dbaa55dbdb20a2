import { describe, expect, it } from 'vitest';
import {
  before,
  DNS,
  exceptFrom,
  handshakes,
  never,
  OTHER_DNS,
  OTHER_GNB,
  pings,
  pingsToTwo,
  queries,
  running,
  sent,
  THIRD_WEB,
  TWO,
  timesOf,
} from '../../../e2e/support/conversations';
import { GNB } from '../../../e2e/support/traffic';
import { answerTo, breaksIn } from '../../../e2e/support/user-plane';

const mute = { answered: never };
const falls = { answered: before(5) };

describe('pings go unanswered at the gNB', () => {
  const other = pings({ phone: TWO, far: THIRD_WEB });

  it.each([
    [
      'and the UPF has none of them, in a capture that goes on',
      [pingsToTwo({ to: 5 }), running(10)],
      'lost-up transport',
    ],
    ['and its capture ends with the last that was answered', [pingsToTwo({ to: 5 })], 'lost-up transport'],
    ['and its capture was stopped before that', [pingsToTwo({ to: 3 })], 'n3 upf'],
    ['and it was stopped with no time left to show them', [pingsToTwo({ to: 3 }), running(5.5)], 'n3 upf'],
    ['and the UPF has them too', [pingsToTwo(falls)], 'n3 upf'],
    ['and the UPF has their answers', [pingsToTwo()], 'lost-down transport'],
    ['and the second capture shares no tunnel', [pings({ phone: TWO, far: THIRD_WEB, gnb: OTHER_GNB })], 'n3 upf'],
  ])('%s', (_, upf, answer) => expect(answerTo({ gnb: [pingsToTwo(falls)], upf })).toBe(answer));

  it("from the first, and only another phone's tunnel shows the two captures to be of one link", () => {
    expect(answerTo({ gnb: [pingsToTwo(mute), other], upf: [other] })).toBe('lost-up transport');
  });

  it.each([
    ['both captures have them', pingsToTwo(falls), true],
    ['one was stopped before', pingsToTwo({ to: 3 }), undefined],
  ])('and are known to cross N3 if %s', (_, upf, crossed) => {
    expect(breaksIn({ gnb: [pingsToTwo(falls)], upf: [upf] })).toMatchObject([{ stop: 'n3', crossed }]);
  });
});

describe('answers are in the capture of the UPF, and not in that of the gNB', () => {
  const upf = [pings()];

  it.each([
    ['the last three that were due', { gnb: [pings({ answered: before(7.5) })], upf }, 'lost-down transport'],
    ['the last two', { gnb: [pings({ answered: before(8) })], upf }, 'healthy'],
    [
      'while the phone goes on downloading',
      { gnb: [pings(falls), timesOf().map((time) => sent(time, 'ack'))], upf },
      'healthy',
    ],
    [
      'nor in that of the UPF by then',
      { gnb: [pings({ answered: before(4) })], upf: [pings(falls)] },
      'doubt: whose silence',
    ],
    ['any at all, so that may hold the uplink alone', { gnb: [pings(mute)], upf }, 'doubt: whose silence'],
    [
      'any at all, and the phone asks again',
      { gnb: [queries({ number: 7, ...mute })], upf: [queries({ number: 7 })] },
      'lost-down transport',
    ],
    [
      'any at all, but the phone has used a connection',
      { gnb: [sent(-1, 'ack'), pings(mute)], upf: [sent(-1, 'ack'), ...upf] },
      'healthy',
    ],
  ])('%s', (_, files, answer) => expect(answerTo(files)).toBe(answer));

  it('and the asks are cited with the last answer', () => {
    expect(breaksIn({ gnb: [pings({ answered: before(7.5) })], upf })).toMatchObject([
      { via: GNB, cites: ['gnb 7.5', 'gnb 8', 'gnb 8.5', 'upf 9.51'] },
    ]);
  });

  it('since they go to an address that the gNB does not send from', () => {
    const asks = queries({ number: 7, ...mute });
    const astray = queries({ number: 7, asked: never, gnb: OTHER_GNB });
    expect(breaksIn({ gnb: [asks], upf: [asks, astray] })).toMatchObject([
      { stop: 'downlink', about: 'gnb', address: OTHER_GNB, expected: GNB },
    ]);
  });

  it('though that address has worked, and so is not wrong', () => {
    const [asks, answers] = [pings(mute), (talk) => pings({ asked: never, gnb: OTHER_GNB, ...talk })];
    expect(answerTo({ gnb: [asks, answers(falls)], upf: [asks, answers()] })).toBe('lost-down transport');
  });
});

it.each([
  ['both captures have the accepts', {}, true],
  ['one was stopped while the phone still got them', { to: 3 }, undefined],
])('knows that a downlink which the phone does not get crosses N3 if %s', (_, times, crossed) => {
  const unheard = { reached: before(5) };
  expect(breaksIn({ gnb: [handshakes({ ...unheard, ...times })], upf: [handshakes(unheard)] })).toMatchObject([
    { stop: 'downlink', crossed },
  ]);
});

describe('answers stop for some seconds at the gNB', () => {
  const gap = { answered: exceptFrom(3, 7) };

  it.each([
    ['and they are answered at the UPF', [pingsToTwo()], 'outage transport'],
    ['and at the UPF too', [pingsToTwo(gap)], 'outage upf unplaced'],
    ['and the capture of the UPF ends before', [pingsToTwo({ to: 3 })], 'outage upf unplaced'],
    ['and it begins after', [pingsToTwo({ from: 7 })], 'outage upf unplaced'],
  ])('%s', (_, upf, answer) => expect(answerTo({ gnb: [pingsToTwo(gap)], upf })).toBe(answer));

  it('and the queries never reach the UPF', () => {
    const toTwo = (talk) => [DNS, OTHER_DNS].map((far) => queries({ far, ...gap, ...talk }));
    expect(answerTo({ gnb: toTwo(), upf: toTwo({ asked: gap.answered }) })).toBe('outage transport');
  });
});

it.each([
  ['has none of the asks', [pingsToTwo({ to: 5 }), running(10)], { stop: 'lost-up' }],
  ['has them', [pingsToTwo(falls)], { stop: 'n3', crossed: true }],
])('goes by the capture that %s, where a third was stopped early', (_, upf, found) => {
  expect(breaksIn({ gnb: [pingsToTwo(falls)], router: [pingsToTwo({ to: 3 })], upf })).toMatchObject([found]);
});
