import { describe, expect, it } from 'vitest';
import {
  before,
  echo,
  handshakes,
  ICMP_ERRORS,
  never,
  ONE,
  OTHER_GNB,
  OTHER_UPF,
  OTHER_WEB,
  pings,
  pingsToTwo,
  returned,
  search,
  sent,
  TWO,
  timesOf,
  transfer,
} from '../../../e2e/support/conversations';
import { arp, bounce, errorIndication, GNB, gtp, plain, UPF } from '../../../e2e/support/traffic';
import { answerTo, breaksIn, connects } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';

const indications = (times, ...ends) => times.map((time) => errorIndication(time, ONE, ...ends));
const fromGnb = (times) => indications(times, GNB, UPF);

describe('Error Indications', () => {
  it.each([
    ['three from the UPF, over a second', indications([4, 4.5, 5]), 'unknown-tunnel upf'],
    ['three from the gNB', fromGnb([4, 4.5, 5]), 'unknown-tunnel gnb'],
    ['two', indications([4, 5]), 'healthy'],
    ['a burst, for the packets in flight', indications([4, 4.1, 4.2, 4.4]), 'healthy'],
    ['before the TEID was this tunnel', indications([-3, -2, -1]), 'healthy'],
    ['after it was', indications([11, 12, 13]), 'healthy'],
    ['from just after its last packet', indications([9.7, 10.2, 10.7]), 'unknown-tunnel upf'],
    ['for another TEID', [4, 5, 6].map((time) => errorIndication(time, TWO)), 'healthy'],
    [
      'from the gNB, for a tunnel with an End Marker',
      [...fromGnb([4, 5, 6]), gtp(6, UPF, GNB, 'endMarker', 2)],
      'healthy',
    ],
    [
      'from the gNB, for a tunnel that another replaced',
      [...fromGnb([8, 9, 9.5]), ...pings({ gnb: OTHER_GNB, from: 9.7, to: 12 })],
      'healthy',
    ],
    [
      'from the gNB, for a tunnel that goes on beside a later one',
      [...fromGnb([4, 5, 6]), ...pings({ teid: 9, from: 2, to: 3 })],
      'unknown-tunnel gnb',
    ],
  ])('%s', (_, errors, answer) => expect(answerTo({ n3: [pings(), errors] })).toBe(answer));

  it('name the end, and are cited from the first to the last', () => {
    expect(breaksIn({ n3: [pingsToTwo({ answered: never }), indications([4, 5, 6])] })).toMatchObject([
      { stop: 'unknown-tunnel', address: UPF, cites: ['n3 4', 'n3 6'] },
    ]);
  });

  it('name the anchor, where they come on N9', () => {
    const n9 = pings({ gnb: UPF, upf: OTHER_UPF, answered: never });
    expect(breaksIn({ any: [pings({ answered: never }), n9, indications([4, 5, 6], OTHER_UPF, UPF)] })).toMatchObject([
      { stop: 'unknown-tunnel', about: 'upf', address: OTHER_UPF },
    ]);
  });
});

describe('ICMP errors about GTP-U', () => {
  const errors = (by, reason, packetAt = sent, times = [4, 5, 6]) =>
    times.map((time) => bounce(packetAt(time, 'ping'), by, ICMP_ERRORS[reason]));

  it.each([
    ['from the UPF', errors(UPF, 'port'), 'n3-refused upf'],
    ['from the gNB', errors(GNB, 'port', returned), 'n3-refused gnb'],
    ['from a router', errors('10.1.0.1', 'prohibited'), 'n3-refused transport'],
    ['from a router and the UPF', [...errors('10.1.0.1', 'host'), ...errors(UPF, 'port')], 'n3-refused upf'],
    ['that only ask for smaller packets', errors('10.1.0.1', 'tooBig'), 'healthy'],
    ['that are only two', errors(UPF, 'port', sent, [4, 6]), 'healthy'],
    ['from before the tunnel', errors(UPF, 'port', sent, [-3, -2, -1]), 'healthy'],
    [
      'are not those about other UDP between its ends',
      errors(UPF, 'port', (time) => plain(time, 'stream', GNB, UPF)),
      'healthy',
    ],
  ])('%s', (_, own, answer) => expect(answerTo({ n3: [pings(), own] })).toBe(answer));

  it('are cited with the first packet of the tunnel', () => {
    expect(breaksIn({ n3: [pings(), errors(UPF, 'port')] })).toMatchObject([
      { address: UPF, cites: ['n3 4.001', 'n3 6.001', 'n3 0'] },
    ]);
  });
});

describe('after five good seconds', () => {
  const echoes = (times) => times.map((time) => gtp(time, GNB, UPF, 'echo'));
  const later = { from: 6 };

  it.each([
    ['the gNB looks for the UPF', [search(GNB, UPF, later)], 'n3-absent upf'],
    ['the UPF looks for the gNB', [search(UPF, GNB, later)], 'n3-absent gnb'],
    ['the gNB looks three times', [search(GNB, UPF, { from: 6, to: 9 })], 'n3-absent upf'],
    ['it looks twice', [search(GNB, UPF, { from: 6, to: 8 })], 'healthy'],
    ['it looks every 3 s, as for upkeep', [search(GNB, UPF, { from: 6, to: 20, step: 3 })], 'healthy'],
    ['it looks every 2.5 s', [search(GNB, UPF, { from: 6, to: 12, step: 2.5 })], 'n3-absent upf'],
    ['it is answered in the end', [search(GNB, UPF, later), arp(9.1, 'reply', UPF, GNB)], 'healthy'],
    ['the UPF answers another host later', [search(GNB, UPF, later), arp(9.5, 'reply', UPF, OTHER_GNB)], 'healthy'],
    ['it answered another host before', [search(GNB, UPF, later), arp(2, 'reply', UPF, OTHER_GNB)], 'n3-absent upf'],
    [
      'the UPF tunnels to another gNB meanwhile',
      [search(GNB, UPF, later), pings({ phone: TWO, gnb: OTHER_GNB })],
      'healthy',
    ],
    ['a stranger looks for the UPF', [search('10.1.0.9', UPF, later)], 'healthy'],
    ['the UPF stops answering Echo', [echo(), echoes([10, 20, 30])], 'n3-absent upf'],
    ['the UPF answers no Echo, as it never did', [echoes([10, 20, 30])], 'healthy'],
  ])('%s', (_, then, answer) => expect(answerTo({ n3: [pings({ to: 5 }), ...then] })).toBe(answer));

  it('the end that is looked for is named, over the time of the search', () => {
    expect(breaksIn({ n3: [pings({ to: 5 }), search(UPF, GNB, later)] })).toMatchObject([
      { address: GNB, start: 6, end: 9 },
    ]);
  });
});

it('blames a UPF that is not found, for a session that could send nothing', () => {
  const wire = new Wire().at(-5);
  connects(wire, 1, ONE);
  expect(answerTo({ n3: [search(GNB, UPF)] }, wire)).toBe('n3-absent upf');
});

describe('accepts go down the tunnel', () => {
  const unheard = { reached: never, number: 7 };

  it.each([
    ['and the phone acknowledges them', [handshakes()], 'healthy'],
    ['and it sends its SYN again', [handshakes(unheard)], 'downlink gnb'],
    ['three times', [handshakes({ ...unheard, to: 3, step: 1 })], 'downlink gnb'],
    ['twice', [handshakes({ ...unheard, to: 2, step: 1 })], 'healthy'],
    ['and it stops acknowledging', [handshakes({ reached: before(5) })], 'downlink gnb'],
    ['and only the last handshake is cut short', [handshakes({ reached: before(8), step: 2 })], 'healthy'],
    ['and so is the last, while it pings the host', [handshakes({ reached: before(8), step: 2 }), pings()], 'healthy'],
    [
      'and so is the last, after a SYN to another host',
      [handshakes({ reached: before(8), step: 2 }), sent(7, 'syn', { far: OTHER_WEB })],
      'healthy',
    ],
    [
      'and it resets each, as a scanner does',
      [handshakes(unheard), timesOf().map((time) => sent(time + 0.02, 'reset'))],
      'healthy',
    ],
    ['and it downloads from another host meanwhile', [handshakes(unheard), transfer({ far: OTHER_WEB })], 'healthy'],
    ['for one SYN, again and again', [sent(0, 'syn'), [0, 1, 3].map((time) => returned(time, 'accept'))], 'healthy'],
  ])('%s', (_, n3, answer) => expect(answerTo({ n3 })).toBe(answer));

  const elsewhere = (reached) => [
    handshakes({ answered: never }),
    handshakes({ asked: never, reached: never, gnb: OTHER_GNB }),
    timesOf().flatMap((time) => (reached(time) ? sent(time + 0.02, 'ack') : [])),
  ];

  it.each([
    ['the address that the gNB sends from', [handshakes(unheard)], { address: GNB, expected: undefined, start: 0.01 }],
    ['another address', elsewhere(never), { address: OTHER_GNB, expected: GNB, start: 0.01 }],
    [
      'another address, which has worked',
      elsewhere(before(5)),
      { address: OTHER_GNB, expected: undefined, start: 9.51 },
    ],
  ])('in vain, to %s', (_, n3, found) => expect(breaksIn({ n3 })).toMatchObject([{ stop: 'downlink', ...found }]));
});
