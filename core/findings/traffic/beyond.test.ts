import { describe, expect, it } from 'vitest';
import {
  always,
  before,
  echo,
  errorsDown,
  exceptFrom,
  GATEWAY,
  NAT,
  never,
  OTHER_UPF,
  pings,
  pingsToTwo,
  queries,
  ROUTER,
  running,
  search,
  sent,
  THIRD_WEB,
  TWO,
  timesOf,
  WEB,
} from '../../../e2e/support/conversations';
import { plain, UPF } from '../../../e2e/support/traffic';
import { answerTo, breaksIn } from '../../../e2e/support/user-plane';

const mute = { answered: never };
const falls = { answered: before(5) };
const n3 = [echo(), pingsToTwo(mute)];
const leaving = (at, talk) => pingsToTwo({ at, ...mute, ...talk });

describe('unanswered pings are followed on N6', () => {
  it.each([
    ['has none of them', [running(0, 10)], 'n3 upf'],
    ['has them with their TTL', [leaving('tun')], 'inside-upf upf'],
    ["has them routed, with the phone's address", [leaving('tun'), leaving('routed')], 'untranslated upf'],
    ['has them after NAT', [leaving('tun'), leaving('nat')], 'translated dn'],
    ['has their answers', [leaving('nat', { answered: always })], 'returned-to-upf upf'],
    ['has their answers, with no NAT', [leaving('routed', { answered: always })], 'returned-to-upf upf'],
    ['has answers from another host', [leaving('routed'), pings({ at: 'routed', far: THIRD_WEB })], 'translated dn'],
    [
      'has answers from the gateway, which need no route',
      [leaving('routed'), pings({ at: 'tun', far: GATEWAY })],
      'untranslated upf',
    ],
    ['has only queries to the same hosts', [queries({ at: 'routed', far: WEB, ...mute })], 'n3 upf'],
    ['has like pings only before', [leaving('routed', { from: -10, to: -5, number: 7 }), running(10)], 'n3 upf'],
    ['has like pings only after', [running(0), leaving('routed', { from: 12, to: 15 })], 'n3 upf'],
    ['has answers only before', [leaving('routed', { from: -3, answered: before(-1) })], 'translated dn'],
    ['has the router looking for the address from NAT', [leaving('nat'), search(ROUTER, NAT)], 'nat-address upf'],
    ['has it looking for another', [leaving('nat'), search(ROUTER, '192.0.2.9')], 'translated dn'],
    ['had it looking before', [leaving('nat'), search(ROUTER, NAT, { from: -9, to: -5 })], 'translated dn'],
    ['has the UPF looking for its router', [leaving('nat'), search(NAT, ROUTER)], 'next-hop dn'],
    [
      'has it looking only after N3 was stopped',
      [leaving('nat'), search(NAT, ROUTER, { from: 12, to: 16 })],
      'translated dn',
    ],
    [
      'has both their answers and such a search',
      [leaving('nat', { answered: always }), search(NAT, '192.0.2.9'), search(ROUTER, NAT)],
      'returned-to-upf upf',
    ],
    ['was stopped 2 s after the first', [leaving('nat', { to: 2.5 })], 'translated dn unplaced'],
  ])('which %s', (_, n6, answer) => {
    const fromFirst = [echo(), pingsToTwo({ ...mute, to: 5 }), running(10)];
    expect(answerTo({ n3: fromFirst, n6 })).toBe(answer);
  });

  it.each([
    [7.5, 'translated dn unplaced'],
    [9, 'translated dn'],
  ])('which places a silence from 5 s on, if it runs until %d s, as %s', (to, answer) => {
    const n6 = [leaving('nat', { ...falls, to })];
    expect(answerTo({ n3: [pingsToTwo(falls), running(10.5)], n6 })).toBe(answer);
  });

  it('which places a short silence, if it runs as long as N3', () => {
    const talk = { ...falls, to: 7.5 };
    expect(answerTo({ n3: [pingsToTwo(talk)], n6: [leaving('nat', talk)] })).toBe('translated dn');
  });

  it('which cannot place it, if it lacks the answers that N3 has', () => {
    expect(answerTo({ n3: [pingsToTwo(falls)], n6: [leaving('nat')] })).toBe('translated dn unplaced');
  });

  it('which shows that NAT was there, and is gone', () => {
    const n6 = [pingsToTwo({ at: 'nat', to: 5 }), leaving('routed', { from: 5 })];
    expect(answerTo({ n3: [pingsToTwo(falls)], n6 })).toBe('untranslated upf');
  });

  it('which has answers again only after N3 was stopped', () => {
    const n6 = [pingsToTwo({ at: 'nat', to: 20, answered: exceptFrom(5, 15) })];
    expect(answerTo({ n3: [pingsToTwo(falls)], n6 })).toBe('translated dn');
  });

  it('which has answers all along, and runs for longer', () => {
    expect(answerTo({ n3: [pingsToTwo(falls)], n6: [pingsToTwo({ at: 'nat', to: 20 })] })).toBe('returned-to-upf upf');
  });

  it.each([
    ['one hop on', NAT, 63, [], 'translated dn'],
    ["with a TTL that is the host's own", NAT, 64, [], 'n3 upf'],
    ['from another phone', TWO, 63, [], 'n3 upf'],
    ['and answered', NAT, 63, [plain(8, 'pong', WEB, NAT, { number: 7 })], 'n3 upf'],
  ])('which has pings that NAT has numbered anew, %s', (_, source, ttl, answers, answer) => {
    const n6 = [timesOf().map((time) => plain(time, 'ping', source, WEB, { ttl, number: 7 })), answers];
    expect(answerTo({ n3, n6 })).toBe(answer);
  });

  it.each([
    [[leaving('tun')], ['n6 0.001']],
    [[leaving('nat')], ['n6 0.002']],
    [[leaving('nat', { answered: always })], ['n6 9.505']],
    [
      [leaving('nat'), search(ROUTER, NAT, { from: 1 })],
      ['n6 0.002', 'n6 1'],
    ],
    [
      [leaving('nat'), search(NAT, ROUTER, { from: 1 })],
      ['n6 0.002', 'n6 1'],
    ],
  ])('and the packet that shows how far they got is cited: %#', (n6, cited) => {
    const [{ cites }] = breaksIn({ n3, n6 });
    expect(cites.filter((each) => each.startsWith('n6'))).toEqual(cited);
  });
});

describe('an ICMP error comes back', () => {
  it.each([
    ['network', 'no-route upf'],
    ['loop', 'no-route upf'],
    ['host', 'next-hop dn'],
    ['prohibited', 'rejected upf'],
    ['port', 'rejected upf'],
    ['protocol', 'rejected upf'],
    ['tooBig', 'n3 upf'],
  ])("from the UPF's host, for %s", (reason, answer) => {
    expect(answerTo({ n3: [...n3, errorsDown(reason, GATEWAY)] })).toBe(answer);
  });

  it.each([
    ['a stranger, with the TTL that a stack starts at', ROUTER, 64, 'no-route upf'],
    ['a stranger one hop away', ROUTER, 63, 'bounced dn'],
    ["the tunnel's end, with any TTL", UPF, 63, 'no-route upf'],
    ["the pool's gateway, with any", GATEWAY, 63, 'no-route upf'],
  ])('from %s', (_, by, ttl, answer) => {
    expect(answerTo({ n3: [...n3, errorsDown('network', by, { ttl })] })).toBe(answer);
  });

  it('from the address that NAT gives', () => {
    expect(answerTo({ n3: [...n3, errorsDown('prohibited', NAT, { ttl: 63 })], n6: [leaving('nat')] })).toBe(
      'rejected upf',
    );
  });

  it('only before the silence, which it does not explain', () => {
    expect(answerTo({ n3: [pingsToTwo(falls), errorsDown('network', GATEWAY, { to: 2 })] })).toBe('n3 upf');
  });
});

describe('one host is silent, while another phone works with another', () => {
  const working = (at) => pings({ phone: TWO, far: THIRD_WEB, at });
  const silent = [pings(mute), working('n3')];

  it.each([
    ['its answers reach the UPF', { n3: silent, n6: [pings({ at: 'nat' })] }, 'returned-to-upf upf'],
    ['the UPF has no route', { n3: [...silent, errorsDown('network', GATEWAY)] }, 'no-route upf'],
    ['a router beyond has none', { n3: [...silent, errorsDown('network', ROUTER, { ttl: 63 })] }, 'healthy'],
    ['the pings leave as they should', { n3: silent, n6: [pings({ at: 'nat', ...mute }), working('nat')] }, 'healthy'],
    [
      'only the tunnel device is in view',
      { n3: silent, n6: [pings({ at: 'tun', ...mute }), working('tun')] },
      'healthy',
    ],
    [
      'the pings stop leaving the outer link',
      {
        n3: [pings(falls), working('n3')],
        n6: [pings({ at: 'tun', ...falls }), pings({ at: 'nat', to: 5 }), working('nat')],
      },
      'inside-upf upf',
    ],
    [
      'they stop with the last answer, which ends the file of the outer link',
      {
        n3: [pings(falls), working('n3')],
        tun: [pings({ at: 'tun', ...falls })],
        outer: [pings({ at: 'nat', to: 5 })],
      },
      'inside-upf upf',
    ],
    [
      'the capture of the outer link was stopped earlier',
      {
        n3: [pings(falls), working('n3')],
        tun: [pings({ at: 'tun', ...falls })],
        outer: [pings({ at: 'nat', to: 3 })],
      },
      'healthy',
    ],
  ])('and %s', (_, files, answer) => expect(answerTo(files)).toBe(answer));
});

describe('with a second UPF behind N9', () => {
  const onN9 = (talk) => pingsToTwo({ gnb: UPF, upf: OTHER_UPF, ...talk });

  it.each([
    ['the anchor, where the pings reach it', onN9(falls), { stop: 'n3', address: OTHER_UPF }],
    ['the first, where they stop there', onN9({ to: 5 }), { stop: 'n3', address: UPF }],
    [
      'the first, where only others go on',
      [onN9({ to: 5 }), sent(8, 'stream', { far: THIRD_WEB, gnb: UPF, upf: OTHER_UPF })].flat(),
      { stop: 'n3', address: UPF },
    ],
    ['the first, where the answers come back to it', onN9(), { stop: 'returned-to-upf', address: UPF }],
  ])('names %s', (_, n9, found) => {
    const later = n9.map((packet) => ({ ...packet, time: packet.time + 0.001 }));
    expect(breaksIn({ any: [pingsToTwo(falls), later] })).toMatchObject([{ about: 'upf', ...found }]);
  });
});

it.each([
  ['one hop on', 63, 'inside-upf upf'],
  ["with a TTL that is the host's own", 64, 'healthy'],
])('knows the outer link, or not, by earlier pings that NAT has numbered anew, %s', (_, ttl, answer) => {
  const earlier = timesOf({ to: 4 }).map((time) => plain(time, 'ping', NAT, WEB, { ttl, number: 7 }));
  const files = {
    n3: [pings(falls), pings({ phone: TWO, far: THIRD_WEB })],
    n6: [pings({ at: 'tun', ...falls }), earlier],
  };
  expect(answerTo(files)).toBe(answer);
});
