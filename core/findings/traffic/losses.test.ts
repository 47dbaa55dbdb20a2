import { describe, expect, it } from 'vitest';
import {
  allBut,
  always,
  exceptFrom,
  handshakes,
  never,
  ONE,
  OTHER_GNB,
  OTHER_UPF,
  OTHER_WEB,
  pings,
  pingsToTwo,
  queries,
  scattered,
  stall,
  THIRD_WEB,
  THREE,
  TWO,
  transfer,
} from '../../../e2e/support/conversations';
import { UPF } from '../../../e2e/support/traffic';
import { answerTo, breaksIn, connects } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';

const LOSS = 'loss upf unplaced';
/** A hundred pings, half of them to each of two hosts. */
const lossy = (talk) => pingsToTwo({ to: 25, answered: allBut(10), ...talk });
const clean = (talk) => lossy({ answered: always, ...talk });

describe('pings are lost', () => {
  const losing = (lost, of) => [pings({ to: of / 2, answered: allBut(lost) })];

  it.each([
    [5, 100, LOSS],
    [5, 101, 'healthy'],
    [4, 41, 'healthy'],
    [4, 40, 'doubt: too few packets'],
    [3, 20, 'doubt: too few packets'],
    [2, 10, 'healthy'],
  ])('%i of %i', (lost, of, answer) => expect(answerTo({ n3: losing(lost, of) })).toBe(answer));

  it.each([
    [
      '7 of 47, which a capture that drops 3 asks may explain',
      [pings({ to: 25, answered: allBut(10), asked: (_, place) => ![40, 43, 46].includes(place) })],
      'healthy',
    ],
    [
      '15 of 49, which one dropped ask does not',
      [pings({ to: 25, answered: allBut(16), asked: (_, place) => place !== 10 })],
      LOSS,
    ],
    ['to two hosts', [lossy()], LOSS],
    [
      'to one host, while another loses none',
      [pings({ to: 25, answered: allBut(10) }), pings({ to: 25, far: OTHER_WEB })],
      'healthy',
    ],
    [
      'to one host, while another was hardly tried',
      [pings({ to: 25, answered: allBut(10) }), pings({ to: 2, far: OTHER_WEB })],
      LOSS,
    ],
    ['by one phone of two', [lossy(), clean({ phone: TWO })], 'healthy'],
    ['by two of three', [lossy(), lossy({ phone: TWO }), clean({ phone: THREE })], LOSS],
    [
      'by one, beside two that send too little to tell',
      [lossy(), clean({ phone: TWO, to: 1 }), clean({ phone: THREE, to: 1 })],
      LOSS,
    ],
    ['at one gNB, and not at another', [lossy(), clean({ phone: TWO, gnb: OTHER_GNB })], 'loss transport'],
    [
      'at one gNB, while another sends too little to tell',
      [lossy(), clean({ phone: TWO, gnb: OTHER_GNB, to: 2 })],
      LOSS,
    ],
    ['at both gNBs', [lossy(), lossy({ phone: TWO, gnb: OTHER_GNB })], LOSS],
    ['at one UPF, and not at another', [lossy(), clean({ phone: TWO, upf: OTHER_UPF })], LOSS],
    ['before the capture point, as their numbers show', [lossy({ asked: allBut(10) })], 'loss transport'],
    ['all in one short run', [pings({ step: 0.2, answered: exceptFrom(3, 4.9) })], 'healthy'],
    [
      'once, and from some time on by one of two hosts',
      [pings({ answered: (time) => time !== 1 && time < 4 }), pings({ far: OTHER_WEB })],
      'healthy',
    ],
    [
      'in a capture that drops as many asks',
      [lossy({ asked: (_, place) => place % 3 !== 1 || place > 30 })],
      'healthy',
    ],
  ])('%s', (_, n3, answer) => expect(answerTo({ n3 })).toBe(answer));

  it('and so are queries', () => expect(answerTo({ n3: [queries({ answered: allBut(5) })] })).toBe(LOSS));

  it('but SYNs are not counted, since a server may drop them', () => {
    expect(answerTo({ n3: [handshakes({ answered: allBut(5) })] })).toBe('healthy');
  });

  it('on one DNN and not on another, which does not point to N3', () => {
    const wire = new Wire().at(-5);
    connects(wire, 1, ONE);
    connects(wire, 2, TWO, { dnn: 'iot' });
    expect(answerTo({ n3: [lossy(), clean({ phone: TWO })] }, wire)).toBe(LOSS);
  });

  it.each([
    ['two at another gNB', { gnb: OTHER_GNB, answered: allBut(2) }, [ONE, TWO]],
    ['one at another gNB', { gnb: OTHER_GNB, answered: allBut(1) }, [ONE]],
    ['two of very many at another gNB', { gnb: OTHER_GNB, answered: allBut(2), to: 30 }, [ONE]],
    ['two at another UPF', { upf: OTHER_UPF, answered: allBut(2) }, [ONE]],
    ['none, of few', { to: 1 }, [ONE]],
  ])('and a phone that loses %s is hit or not', (_, talk, phones) => {
    const found = breaksIn({ n3: [lossy(), pings({ phone: TWO, ...talk })] });
    expect(found.map(({ phone }) => phone)).toEqual(phones);
  });

  it('from the first that is lost, at the UPF that they go to', () => {
    expect(breaksIn({ n3: [lossy()] })).toMatchObject([{ address: UPF, start: 1, end: 24.5 }]);
  });
});

describe('N6 places a loss of pings', () => {
  const neverLeft = { asked: allBut(10) };

  it.each([
    ['that go unanswered after NAT', [lossy({ at: 'nat' })], 'loss dn'],
    ['that do with no NAT', [lossy({ at: 'routed' })], 'loss dn'],
    ['that do on both sides of NAT', [lossy({ at: 'tun' }), lossy({ at: 'nat' })], 'loss dn'],
    [
      'that come out of the tunnel and do not leave',
      [lossy({ at: 'tun' }), lossy({ at: 'nat', ...neverLeft })],
      'loss upf',
    ],
    ['that come out of it, with the outer link unseen', [lossy({ at: 'tun' })], LOSS],
    ['that never come out of it', [lossy({ at: 'tun', ...neverLeft })], 'loss transport'],
    ['that do not, over four fifths of the time', [lossy({ at: 'tun', ...neverLeft, to: 20 })], 'loss transport'],
    ['nowhere, over two thirds of it', [lossy({ at: 'tun', ...neverLeft, to: 17 })], LOSS],
    ['nowhere, if it lacks the way back', [lossy({ at: 'nat', answered: never })], LOSS],
    [
      'nowhere, by losses from before N3 was captured',
      [pingsToTwo({ at: 'routed', from: -60, to: 3, answered: allBut(15) })],
      LOSS,
    ],
    [
      'only as a hint, if it has answers without asks',
      [lossy({ at: 'routed', asked: (_, place) => place !== 40 && place !== 43 })],
      'loss dn unplaced',
    ],
    ['firmly, with one such answer', [lossy({ at: 'routed', asked: (_, place) => place > 0 })], 'loss dn'],
  ])('%s', (_, n6, answer) => expect(answerTo({ n3: [lossy()], n6 })).toBe(answer));
});

it.each([
  ['one has the answers that the other lacks', clean(), 'loss transport'],
  ['both lack them', lossy(), LOSS],
])('places a loss by two captures of N3, where %s', (_, upf, answer) => {
  expect(answerTo({ gnb: [lossy()], upf: [upf] })).toBe(answer);
});

describe('TCP segments are sent again', () => {
  it.each([
    [9, 60, 'loss transport'],
    [9, 61, 'healthy'],
    [8, 40, 'loss transport'],
    [7, 40, 'doubt: too few packets'],
    [4, 40, 'doubt: too few packets'],
    [4, 41, 'healthy'],
    [3, 15, 'healthy'],
  ])('%i of %i', (again, of, answer) => {
    expect(answerTo({ n3: [transfer({ to: (of - again) / 4, twice: scattered(again) })] })).toBe(answer);
  });

  it.each([
    ['a download, lost after the capture point', { twice: scattered(10) }, 'loss transport'],
    ['a download, lost before it', { late: scattered(10) }, LOSS],
    ['an upload, lost after it', { isUpload: true, twice: scattered(10) }, LOSS],
    ['an upload, lost before it', { isUpload: true, late: scattered(10) }, 'loss transport'],
  ])('in %s', (_, talk, answer) => expect(answerTo({ n3: [transfer(talk)] })).toBe(answer));

  it.each([
    [
      'pings, which cannot show a loss on the way down',
      { twice: scattered(12) },
      clean({ far: OTHER_WEB }),
      'loss transport',
    ],
    ['pings, which would show one beyond the UPF', { late: scattered(12) }, clean({ far: OTHER_WEB }), 'healthy'],
    ['a clean download from another host', { twice: scattered(13) }, transfer({ far: OTHER_WEB, to: 7 }), 'healthy'],
    ['a clean download by another phone', { twice: scattered(13) }, transfer({ phone: TWO, to: 7 }), 'healthy'],
  ])('beside %s', (_, talk, other, answer) => expect(answerTo({ n3: [transfer(talk), other] })).toBe(answer));

  it('and the last of them is cited', () => {
    expect(breaksIn({ n3: [transfer({ twice: scattered(10) })] })).toMatchObject([{ via: UPF, cites: ['n3 7.36'] }]);
  });
});

describe('a full-size segment is sent again and again', () => {
  const [NARROW, upload] = ['large-packets transport', { isUpload: true }];
  const opened = (talk) => handshakes({ to: 0.5, ...talk });
  const small = (talk) => pings({ far: OTHER_WEB, ...talk });
  const stalled = (talk) => [opened(talk), stall(talk), small(talk)].flat();

  it.each([
    ['down, while pings pass', { n3: [stalled()] }, NARROW],
    ['up', { n3: [stalled(upload)] }, NARROW],
    ['only twice', { n3: [opened(), stall({ to: 4 }), small()] }, 'healthy'],
    ['down, to a phone that has gone', { n3: [opened(), stall()] }, 'healthy'],
    ['to one phone of two that download', { n3: [stalled(), transfer({ phone: TWO })] }, NARROW],
    ['to one of three', { n3: [stalled(), transfer({ phone: TWO }), transfer({ phone: THREE })] }, 'healthy'],
    [
      'to one of three, where the others only ping',
      { n3: [stalled(), small({ phone: TWO }), small({ phone: THREE })] },
      NARROW,
    ],
    [
      'to the one at its gNB',
      { n3: [stalled(), [TWO, THREE].flatMap((phone) => transfer({ phone, gnb: OTHER_GNB }))] },
      NARROW,
    ],
    [
      'up, and is seen to leave',
      { n3: [stalled(upload)], n6: [stalled({ ...upload, at: 'routed' })] },
      'large-packets dn',
    ],
    [
      'up, and never comes out of the tunnel',
      { n3: [stalled(upload)], n6: [opened({ at: 'routed' }), small({ at: 'routed' })] },
      NARROW,
    ],
    ['down, on N6 and on N3', { n3: [stalled()], n6: [stalled({ at: 'nat' })] }, NARROW],
    ['down, on N6 alone', { n3: [opened(), small()], n6: [stalled({ at: 'nat' })] }, 'large-packets upf'],
    [
      'on N6 alone, while others of its size pass',
      { n3: [opened(), small(), transfer({ far: THIRD_WEB })], n6: [stalled({ at: 'nat' })] },
      'healthy',
    ],
    [
      'on N6, after N3 was stopped',
      { n3: [opened(), small()], n6: [opened({ at: 'nat' }), stall({ at: 'nat', from: 12, to: 16 })] },
      'doubt: no N3',
    ],
    [
      'to two phones, of which N6 shows one',
      { n3: [stalled({ phone: TWO }), opened(), small()], n6: [stalled({ at: 'nat' })] },
      'large-packets upf',
    ],
  ])('%s', (_, files, answer) => expect(answerTo(files)).toBe(answer));

  it('from when it was new, until its last repeat', () => {
    expect(breaksIn({ n3: [stalled()] })).toMatchObject([{ start: 1.01, end: 4.01 }]);
    expect(breaksIn({ n3: [opened(), small()], n6: [stalled({ at: 'nat' })] })).toMatchObject([
      { address: UPF, start: 1.005, end: 4.005 },
    ]);
  });
});

it('takes N6 for a hint only, where it has answers without asks for any of the phones', () => {
  const leaky = lossy({ at: 'routed', phone: TWO, asked: (_, place) => place !== 40 && place !== 43 });
  const files = { n3: [lossy(), lossy({ phone: TWO })], n6: [lossy({ at: 'routed' }), leaky] };
  expect(answerTo(files)).toBe('loss dn unplaced');
});
