import { describe, expect, it } from 'vitest';
import { pcap, saved } from '../../e2e/support/packets';
import { scratch } from '../../e2e/support/scratch';
import { down, GNB, UPF, up } from '../../e2e/support/traffic';
import { followCaptures } from './following';
import { isLinkLocal, Owners, phoneAt } from './owners';
import { pointsOn, trafficIn } from './paths';
import { Sessions } from './sessions';
import { Subscribers } from './subscribers';

const WEB = '203.0.113.10';
const [ONE, TWO] = ['10.45.0.2', '10.45.0.3'];
const numberOf = (address) => Buffer.from(address.split('.').map(Number)).readUInt32BE();

function network() {
  const subscribers = new Subscribers();
  const sessions = new Sessions(subscribers);
  const establish = (time, teid, seen = {}) =>
    sessions.establish('n4', subscribers.unnamed(), { tunnels: teid ? [{ address: UPF, teid }] : [], ...seen }, time);
  /** Each path's session or address, and its packets up and down at each point. Each list of packets is one file. */
  const joined = (...files) => {
    const captures = files.map((packets, at) => ({ name: `${at}`, path: saved(scratch(), 'n3.pcap', pcap(packets)) }));
    const { paths } = trafficIn(followCaptures(captures).read, sessions);
    return paths.map((path) => [
      path.address ?? path.session,
      ...pointsOn(path).flatMap((each) => [each.up, each.down]),
    ]);
  };
  return { sessions, establish, joined };
}

it('follows a downlink through idle mode and a handover, with no UE address signalled', () => {
  const { sessions, establish, joined } = network();
  const session = establish(10, 5);
  const ends = [
    [GNB, 1],
    [GNB, 2],
    ['10.1.0.4', 1],
  ];
  const packets = ends.flatMap(([gnb, teid], at) => {
    sessions.downlink(session, { address: gnb, teid }, 10 + 20 * at);
    return [up(11 + 20 * at, 'ping', ONE, WEB, { gnb, teid: 5 }), down(12 + 20 * at, 'pong', ONE, WEB, { gnb, teid })];
  });
  expect(joined(packets)).toEqual([[session, 3, 3]]);
});

it('gives each holder of a TEID its own packets, however soon it is handed on', () => {
  const { establish, joined } = network();
  const [first, second] = [establish(10, 5, { address: numberOf(ONE) }), establish(20, 5, { address: numberOf(TWO) })];
  const packets = [
    up(19.5, 'ping', ONE, WEB, { teid: 5 }),
    ...[19.9, 21].map((time) => up(time, 'ping', TWO, WEB, { teid: 5 })),
  ];
  expect(joined(packets)).toEqual([
    [first, 1, 0],
    [second, 2, 0],
  ]);
});

it('joins by the IPv6 prefix where the tunnel was not signalled', () => {
  const { establish, joined } = network();
  const session = establish(10, 0, { ipv6Address: '2001:db8:0:7::1' });
  expect(joined([up(11, 'ping6', '2001:db8:0:7:a:b:c:d', '2001:db9:0:0:0:0:0:1')])).toEqual([[session, 1, 0]]);
});

it('does not give a session the traffic that its address carried before it began', () => {
  const { establish, joined } = network();
  establish(100, 5, { address: numberOf(ONE) });
  expect(joined([up(11, 'ping', ONE, WEB, { teid: 9 })])).toEqual([[ONE, 1, 0]]);
});

it('takes files that follow each other for one capture point, and those that ran at once for two', () => {
  const { joined } = network();
  const at = (...times) => times.map((time) => up(time, 'ping', ONE, WEB));
  expect(joined(at(1, 2), at(3, 4))).toEqual([[ONE, 4, 0]]);
  expect(joined(at(1, 2, 3), at(1.01, 2.01))).toEqual([[ONE, 3, 0, 2, 0]]);
});

it.each([
  [ONE, ONE],
  ['2001:db8:0:7:a:b:c:d', '2001:db8:0:7::'],
  ['2001:db8::7', '2001:db8:0:0::'],
  ['2001::7:a:b:c:d', '2001:0:0:7::'],
  ['::1', '0:0:0:0::'],
])('takes %s to be of the phone %s', (address, phone) => expect(phoneAt(address)).toBe(phone));

it('owes no answer to an address on the link, to a group or to nobody', () => {
  const onLink = [
    'fe80::1',
    'ff02::2',
    '::',
    '0.0.0.0',
    '224.0.0.251',
    '239.255.255.250',
    '255.255.255.255',
    '169.254.0.1',
    '',
  ];
  expect([...onLink, ONE, '223.1.1.1', '::1', '2001:db8::1'].filter(isLinkLocal)).toEqual(onLink);
});

describe('the owner of a tunnel', () => {
  const [SIX, FAR_SIX] = ['2001:db8:0:7::2', '2001:db9::1'];
  const said = (source, destination, time = 11, asks) => ({ source, destination, asks, packets: 2, first: { time } });
  const tunnel = (isUplink, ...exchanges) => {
    const first = exchanges[0]?.first ?? { time: 11 };
    return { to: UPF, teid: 5, isUplink, exchanges, first, packets: 2 * exchanges.length };
  };
  const way = (isUplink) => (isUplink ? 'up' : 'down');
  const ownersOf = ({ sessions }, ...tunnels) => {
    const owners = new Owners(sessions, tunnels);
    return tunnels.flatMap((each) => owners.of(each).map(([{ key, isUplink }]) => `${key} ${way(isUplink)}`));
  };

  it.each([
    [9, '1 up'],
    [8, '1 up'],
    [7.9, `${ONE} up`],
  ])('that is set up at 10 s and used from %d s, by another clock, is %s', (time, owner) => {
    const own = network();
    own.establish(10, 5);
    expect(ownersOf(own, tunnel(true, said(ONE, WEB, time)))).toEqual([owner]);
  });

  it.each([
    ['the holder at the time, with no address to go by', [said(ONE, WEB, 19.9)], ['1 up']],
    ['the next, from its start', [said(ONE, WEB, 20)], ['2 up']],
    ['the holder at the time, for a tunnel with no IP in it', [], ['1 up']],
    ['each in turn', [said(TWO, WEB, 1), said(ONE, WEB, 11), said(ONE, TWO, 21)], [`${TWO} up`, '1 up', '2 up']],
  ])('whose TEID is given out at 10 s and at 20 s is %s', (_, exchanges, owners) => {
    const own = network();
    for (const time of [10, 20]) own.establish(time, 5);
    expect(ownersOf(own, tunnel(true, ...exchanges))).toEqual(owners);
  });

  it('has only its own part of it', () => {
    const { sessions, establish } = network();
    for (const time of [10, 20]) establish(time, 5);
    const whole = tunnel(true, said(ONE, WEB, 11), said(TWO, WEB, 21), said(TWO, ONE, 22));
    const parts = new Owners(sessions, [whole]).of(whole);
    expect(parts.map(([, { packets, first }]) => [packets, first.time])).toEqual([
      [2, 11],
      [4, 21],
    ]);
  });

  it("down is told by where its packets go, where two have had the gNB's TEID", () => {
    const own = network();
    for (const [time, phone] of [
      [10, ONE],
      [20, TWO],
    ])
      own.sessions.downlink(own.establish(time, 0, { address: numberOf(phone) }), { address: UPF, teid: 5 }, time);
    expect(ownersOf(own, tunnel(false, said(WEB, TWO, 19.9)))).toEqual(['2 down']);
  });

  it.each([
    ['the sender, up', true, said(ONE, TWO), '1 up'],
    ['the receiver, down', false, said(ONE, TWO), '2 down'],
    ['the sender, with no direction given', undefined, said(ONE, WEB), '1 up'],
    ['the receiver, with none', undefined, said(WEB, ONE), '1 down'],
    ['not the receiver, up', true, said('10.45.0.9', ONE), '10.45.0.9 up'],
  ])('that was not signalled is the session of %s', (_, isUplink, exchange, owner) => {
    const own = network();
    for (const phone of [ONE, TWO]) own.establish(10, 0, { address: numberOf(phone) });
    expect(ownersOf(own, tunnel(isUplink, exchange))).toEqual([owner]);
  });

  it.each([
    [
      'who asks, with no direction given',
      [tunnel(undefined, said(ONE, WEB, 11, {})), tunnel(undefined, said(WEB, ONE))],
      [`${ONE} up`, `${ONE} down`],
    ],
    ['who asks a private host', [tunnel(undefined, said(ONE, '10.9.0.7', 11, {}))], [`${ONE} up`]],
    ['who asks from a public address', [tunnel(undefined, said('198.51.100.2', WEB, 11, {}))], ['198.51.100.2 up']],
    ['not a public host that asks a private one', [tunnel(undefined, said(WEB, ONE, 11, {}))], []],
    ['nobody, where nobody asks', [tunnel(undefined, said(ONE, WEB))], []],
    ['nobody, by an address on the link', [tunnel(true, said('fe80::1', 'ff02::2'))], []],
    ['the prefix, for IPv6 alone', [tunnel(true, said(SIX, FAR_SIX))], ['2001:db8:0:7:: up']],
    [
      'the IPv4 address, for both of a dual stack',
      [
        tunnel(false, said(FAR_SIX, SIX)),
        tunnel(true, said(SIX, FAR_SIX), said(ONE, WEB)),
        tunnel(false, said(FAR_SIX, SIX)),
      ],
      [`${ONE} down`, `${ONE} up`, `${ONE} down`],
    ],
    [
      'each IPv4 address for itself',
      [tunnel(true, said(ONE, WEB), said(TWO, WEB)), tunnel(false, said(WEB, TWO))],
      [`${ONE} up`, `${TWO} down`],
    ],
  ])('with no signalling is %s', (_, tunnels, owners) => expect(ownersOf(network(), ...tunnels)).toEqual(owners));
});

describe("a downlink TEID of an earlier recording's session", () => {
  const joinedLater = (seen, phone, uplinkTeid) => {
    const { sessions, establish, joined } = network();
    sessions.downlink(establish(10, 5, seen), { address: GNB, teid: 1 }, 10);
    return joined([up(900, 'ping', phone, WEB, { teid: uplinkTeid }), down(900.1, 'pong', phone, WEB, { teid: 1 })]);
  };

  it.each([{ address: numberOf(ONE) }, {}])('goes with the uplink of whoever has it now: %j', (seen) => {
    expect(joinedLater(seen, TWO, 9)).toEqual([[TWO, 1, 1]]);
    expect(joinedLater(seen, ONE, 5)).toEqual([[1, 1, 1]]);
  });

  it('is not joined to a phone of another address that has both its TEIDs', () => {
    expect(joinedLater({ address: numberOf(ONE) }, TWO, 5)).toEqual([[TWO, 1, 1]]);
  });
});
