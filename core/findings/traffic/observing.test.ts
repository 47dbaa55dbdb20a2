import { describe, expect, it } from 'vitest';
import {
  before,
  DNS,
  echo,
  errorsDown,
  exceptFrom,
  FOUR,
  GATEWAY,
  never,
  ONE,
  OTHER_DNS,
  OTHER_GNB,
  OTHER_UPF,
  OTHER_WEB,
  pings,
  pingsToTwo,
  queries,
  THREE,
  TWO,
  WEB,
} from '../../../e2e/support/conversations';
import { range } from '../../../e2e/support/scenario';
import { GNB, UPF } from '../../../e2e/support/traffic';
import { breaksIn, connects } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';

const mute = { answered: never };
const falls = { answered: before(5) };
const silent = (phone, talk) => pingsToTwo({ phone, ...falls, ...talk });
const elsewhere = (talk) => pings({ phone: FOUR, gnb: OTHER_GNB, ...talk });

describe('what the silent sessions share', () => {
  const scope = (by, value, hit, of, others) => ({ by, value, hit, of, others });

  it.each([
    [
      'a gNB, for two, is N3',
      [silent(ONE), silent(TWO), elsewhere()],
      { about: 'transport', address: undefined, via: UPF, scope: scope('gNB', GNB, 2, 2, 1) },
    ],
    [
      'a gNB, for one, is not',
      [silent(ONE), elsewhere()],
      { about: 'upf', address: UPF, via: undefined, scope: scope('gNB', GNB, 1, 1, 1) },
    ],
    [
      'a UPF comes before its gNB',
      [silent(ONE), silent(TWO), elsewhere({ upf: OTHER_UPF })],
      { about: 'upf', scope: scope('UPF', UPF, 2, 2, 1) },
    ],
    [
      'is nothing, where one at their gNB works',
      [silent(ONE), silent(TWO), pings({ phone: THREE }), elsewhere()],
      { about: 'upf', scope: undefined },
    ],
    [
      'is nothing, where the other worked only before',
      [silent(ONE), silent(TWO), elsewhere({ to: 4 })],
      { about: 'upf', scope: undefined },
    ],
    [
      'is nothing, where they are at two gNBs',
      [silent(ONE), silent(TWO, { gnb: '10.1.0.6' }), elsewhere()],
      { about: 'upf', scope: undefined },
    ],
    [
      'a gNB, for ten of eleven',
      [range(10, 10).flatMap((last) => silent(`10.45.0.${last}`)), pings({ phone: THREE }), elsewhere()],
      { about: 'transport', scope: scope('gNB', GNB, 10, 11, 1) },
    ],
    [
      'a gNB places an outage too',
      [[ONE, TWO].flatMap((phone) => silent(phone, { answered: exceptFrom(3, 7) })), elsewhere()],
      { stop: 'outage', about: 'transport', unplaced: undefined },
    ],
    [
      "a gNB does not move the UPF's own error",
      [
        [ONE, TWO].flatMap((phone) => [...silent(phone), ...errorsDown('network', GATEWAY, { phone, from: 5 })]),
        elsewhere(),
      ],
      { stop: 'no-route', about: 'upf' },
    ],
  ])('%s', (_, n3, what) => expect(breaksIn({ n3 })[0]).toMatchObject(what));

  it('a DNN', () => {
    const wire = new Wire().at(-5);
    connects(wire, 1, ONE, { dnn: 'iot' });
    connects(wire, 2, TWO);
    const n3 = [silent(ONE), pings({ phone: TWO }), pings({ phone: THREE })];
    expect(breaksIn({ n3 }, wire)).toMatchObject([{ scope: scope('DNN', 'iot', 1, 1, 1) }]);
  });
});

it('adds up the packets of all that break alike, at each point', () => {
  const files = { n3: [silent(ONE), silent(TWO)], n6: [ONE, TWO].map((phone) => silent(phone, { at: 'tun' })) };
  expect(breaksIn(files)[0].points).toEqual([
    { name: 'N3', up: 80, down: 40 },
    { name: 'N6', up: 80, down: 40 },
  ]);
});

describe('nothing is answered, and one dead host may be all that is wrong', () => {
  const one = (talk) => pings({ ...mute, ...talk });
  const seen = (points, talk) => ({ n3: [echo(), one(talk)], n6: points.map((at) => one({ at, ...talk })) });

  it.each([
    ['on N3', { n3: [echo(), one()] }, true],
    ['not with two hosts', { n3: [echo(), pingsToTwo(mute)] }, undefined],
    ["not with the pool's gateway", { n3: [echo(), one({ far: GATEWAY })] }, undefined],
    ['not where it answers another phone', { n3: [one(), pings({ phone: TWO })] }, undefined],
    ['where the pings come out of the tunnel', seen(['tun']), true],
    ['where they leave after NAT', seen(['nat']), true],
    ['not where a private address leaves for a public host', seen(['routed']), undefined],
    ['where it leaves for a private one', seen(['routed'], { far: '10.9.0.7' }), true],
    ['where a public address leaves', seen(['routed'], { phone: '198.51.100.2' }), true],
    ['not where the UPF says that it has no route', { n3: [one(), errorsDown('network', GATEWAY)] }, undefined],
  ])('%s', (_, files, isSo) => expect(breaksIn(files)).toMatchObject([{ one_host: isSo }]));
});

describe('a DNS server that never answers', () => {
  const dead = [pings(), queries(mute)];

  it.each([
    ['may have a wrong address', dead, undefined],
    ['has not, if its host answers pings', [...dead, pings({ far: DNS })], true],
    ['has not, if a second is as silent', [...dead, queries({ far: OTHER_DNS, ...mute })], true],
  ])('%s', (_, n3, isCleared) => expect(breaksIn({ n3 })).toMatchObject([{ stop: 'dns', server_cleared: isCleared }]));

  it.each([
    [DNS, true],
    [OTHER_DNS, undefined],
  ])('is known to be handed out, where the SMF gave %s: %s', (server, isSo) => {
    const wire = new Wire().at(-5);
    connects(wire, 1, ONE, { nameServers: [server] });
    expect(breaksIn({ n3: dead }, wire)).toMatchObject([{ handed_out: isSo }]);
  });
});

it.each([
  ["outside the gNB's network, with N4 inside", '172.16.0.3', '10.1.0.7', mute, '10.1.0.7'],
  ['outside it, with N4 outside too', '172.16.0.3', '10.2.0.7', mute, undefined],
  ['inside it', UPF, '10.1.0.7', mute, undefined],
  ['outside it, from which answers have come', '172.16.0.3', '10.1.0.7', falls, undefined],
])("suggests the UPF's N4 address or not, for a silent address %s", (_, upf, n4, talk, expected) => {
  const wire = new Wire().at(-5);
  connects(wire, 1, ONE, { upf, n4 });
  const n3 = [WEB, OTHER_WEB].map((far) => queries({ far, upf, number: 7, ...mute, from: 5 }));
  expect(breaksIn({ n3: [...n3, pingsToTwo({ upf, ...talk })] }, wire)).toMatchObject([{ stop: 'n3', expected }]);
});
