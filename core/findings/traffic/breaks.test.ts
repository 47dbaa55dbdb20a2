import { describe, expect, it } from 'vitest';
import {
  allBut,
  always,
  before,
  errorsDown,
  FOUR,
  GATEWAY,
  handshakes,
  never,
  ONE,
  OTHER_GNB,
  OTHER_UPF,
  OTHER_WEB,
  pings,
  pingsToTwo,
  queries,
  ROUTER,
  running,
  sent,
  THIRD_WEB,
  THREE,
  TWO,
  WEB,
} from '../../../e2e/support/conversations';
import { errorIndication, GNB, UPF } from '../../../e2e/support/traffic';
import { answerTo, breaksIn, connects } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';

const mute = { answered: never };
const stopsIn = (files, wire) => breaksIn(files, wire).map(({ phone, stop, about }) => `${phone} ${stop} ${about}`);

describe('the UPF sends ICMP errors to only one of two silent phones', () => {
  const first = (reason, by = GATEWAY, ttl = 64) => [pingsToTwo(mute), errorsDown(reason, by, { ttl })];
  const second = (talk) => pingsToTwo({ phone: TWO, ...mute, ...talk });

  it.each([
    ['of which nothing more is seen', { n3: [...first('network'), second()] }, 'no-route upf'],
    ['which stays in the UPF', { n3: [...first('prohibited'), second()], n6: [second({ at: 'tun' })] }, 'rejected upf'],
    [
      'which leaves, where the error is from beyond',
      { n3: [...first('network', ROUTER, 63), second()], n6: [second({ at: 'nat' })] },
      'bounced dn',
    ],
    [
      "which leaves, where the error is the UPF's own",
      { n3: [...first('network'), second()], n6: [second({ at: 'nat' })] },
      'translated dn',
    ],
    [
      'whose answers reach the UPF',
      { n3: [...first('network'), second()], n6: [second({ at: 'nat', answered: always })] },
      'returned-to-upf upf',
    ],
    ['which is at another UPF', { n3: [...first('network'), second({ upf: OTHER_UPF })] }, 'n3 upf'],
  ])('and that may explain the other, %s', (_, files, stop) => expect(stopsIn(files)[1]).toBe(`${TWO} ${stop}`));

  it('and that does not explain the other on another DNN', () => {
    const wire = new Wire().at(-5);
    connects(wire, 1, ONE);
    connects(wire, 2, TWO, { dnn: 'iot' });
    expect(stopsIn({ n3: [...first('network'), second()] }, wire)).toEqual([`${ONE} no-route upf`, `${TWO} n3 upf`]);
  });
});

describe('a phone that only pings, beside phones that get no downlink', () => {
  const deaf = (phone) => handshakes({ phone, reached: never, number: 7 });
  const pinging = (talk) => pings({ phone: THREE, ...talk });
  const astray = [handshakes(mute), handshakes({ asked: never, reached: never, gnb: OTHER_GNB })];

  it.each([
    ['is hit with two of them', [deaf(ONE), deaf(TWO), pinging()], [ONE, TWO, THREE]],
    ['is not with one, whose radio may be poor', [deaf(ONE), pinging()], [ONE]],
    [
      'is with one, whose answers go to a wrong address',
      [...astray, pinging(mute), pinging({ asked: never, gnb: OTHER_GNB })],
      [ONE, THREE],
    ],
    ['is not at another gNB', [deaf(ONE), deaf(TWO), pinging({ gnb: OTHER_GNB })], [ONE, TWO]],
    ['is not if it stopped before', [deaf(ONE), deaf(TWO), pinging({ from: -5, to: -1 })], [ONE, TWO]],
    [
      'is not if another phone there is reached',
      [deaf(ONE), deaf(TWO), pinging(), handshakes({ phone: FOUR })],
      [ONE, TWO],
    ],
    [
      'is if that was reached only before',
      [deaf(ONE), deaf(TWO), pinging(), handshakes({ phone: FOUR, from: -5, to: -1 })],
      [ONE, TWO, THREE],
    ],
  ])('%s', (_, n3, phones) => expect(stopsIn({ n3 }).sort()).toEqual(phones.map((phone) => `${phone} downlink gnb`)));

  it('is not hit by their other faults', () => {
    const n3 = [
      [ONE, TWO].flatMap((phone) => [4, 5, 6].map((time) => errorIndication(time, phone, GNB, UPF))),
      pings(),
      pings({ phone: TWO }),
      pinging(),
    ];
    expect(stopsIn({ n3 })).toEqual([`${ONE} unknown-tunnel gnb`, `${TWO} unknown-tunnel gnb`]);
  });
});

it.each([
  [
    'Error Indications before a loss',
    [pingsToTwo({ answered: allBut(5) }), [4, 5, 6].map((time) => errorIndication(time, ONE))],
    'unknown-tunnel upf',
  ],
  [
    'a loss before the silence at its end',
    [pingsToTwo({ answered: (time, place) => time < 7.5 && place % 3 !== 2 })],
    'loss upf unplaced',
  ],
  ['a silence before a dead DNS server', [pingsToTwo({ answered: before(5) }), queries(mute)], 'n3 upf'],
  [
    'lost TCP before lost DNS',
    [pings(), queries(mute), [WEB, OTHER_WEB].flatMap((far) => handshakes({ far, ...mute }))],
    'tcp upf unplaced',
  ],
])('takes %s', (_, n3, answer) => expect(answerTo({ n3 })).toBe(answer));

describe('a silence begins in the last second of N3', () => {
  const last = (from) => [pings({ step: 0.2, answered: before(from - 0.01) })];

  it.each([
    ['which is the only capture', { n3: last(9) }, 'healthy'],
    ['while N6 goes on', { n3: last(9), n6: [running(0, 20)] }, 'doubt: whose silence'],
    ['with three asks', { n3: last(9.4), n6: [running(0, 20)] }, 'doubt: whose silence'],
    ['with two', { n3: last(9.6), n6: [running(0, 20)] }, 'healthy'],
    [
      'with three whose answers were not yet due',
      {
        n3: [pings(), [WEB, OTHER_WEB, THIRD_WEB].map((far) => sent(9.8, 'ping', { far })), running(9.9)],
        n6: [running(0, 20)],
      },
      'healthy',
    ],
  ])('%s', (_, files, answer) => expect(answerTo(files)).toBe(answer));
});
