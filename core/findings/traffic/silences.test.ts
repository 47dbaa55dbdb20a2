import { describe, expect, it } from 'vitest';
import {
  always,
  before,
  DNS,
  errorsDown,
  exceptFrom,
  GATEWAY,
  handshakes,
  NAT,
  never,
  ONE,
  OTHER_DNS,
  OTHER_WEB,
  pings,
  pingsToTwo,
  queries,
  running,
  search,
  sent,
  THIRD_WEB,
  TWO,
  transfer,
  WEB,
} from '../../../e2e/support/conversations';
import { range } from '../../../e2e/support/scenario';
import { UPF } from '../../../e2e/support/traffic';
import { answerTo, breaksIn } from '../../../e2e/support/user-plane';

const [SILENT, UNSURE] = ['n3 upf', 'doubt: whose silence'];
const falls = { answered: before(5) };
const mute = { answered: never };
const working = pings({ phone: TWO, far: THIRD_WEB });

describe('a phone gets no answers at all', () => {
  const toNewHosts = (talk) => [OTHER_WEB, '203.0.113.40'].flatMap((far) => talk({ far, from: 5, ...mute }));
  const scan = (hosts) => range(1, hosts).flatMap((last) => handshakes({ far: `198.18.0.${last}`, to: 1, ...mute }));

  it.each([
    ['two hosts fall silent at once', [pingsToTwo(falls)], SILENT],
    ['the only host does', [pings(falls)], UNSURE],
    ['it does, and goes on answering another phone', [pings(falls), pings({ phone: TWO })], SILENT],
    ['it does for both phones', [pings(falls), pings({ phone: TWO, ...falls })], UNSURE],
    ['it does, while another host answers another phone', [pings(falls), working], 'healthy'],
    ['it does, and takes connections from another phone', [pings(falls), handshakes({ phone: TWO })], 'healthy'],
    ['one of its two hosts does', [pings(falls), pings({ far: OTHER_WEB })], 'healthy'],
    ['its one host never answered anyone', [pings(mute), working], 'healthy'],
    ['nor did its second', [pingsToTwo(mute), working], SILENT],
    ['its host answered an earlier phone', [pings({ phone: TWO, to: 3 }), pings({ from: 5, ...mute })], SILENT],
    [
      'its host answered an earlier phone, which now works with another',
      [pings({ phone: TWO, to: 3 }), working, pings({ from: 5, ...mute })],
      'healthy',
    ],
    ['it was answered, and then pings hosts that may ignore pings', [pings({ to: 5 }), toNewHosts(pings)], 'healthy'],
    ['it was, and then connects to two hosts in vain', [pings({ to: 5 }), toNewHosts(handshakes)], SILENT],
    [
      'it had connected, and does so while another phone works',
      [handshakes({ to: 5 }), toNewHosts(handshakes), working],
      'healthy',
    ],
    [
      'it was, and then pings one new host and connects to another',
      [pings({ to: 5 }), pings({ far: OTHER_WEB, from: 5, ...mute }), handshakes({ far: THIRD_WEB, from: 5, ...mute })],
      SILENT,
    ],
    ['a host and its DNS server fall silent at once', [pings(falls), queries(falls)], SILENT],
    ['it tries 15 hosts', [scan(15), working], SILENT],
    ['it scans 16', [scan(16), working], UNSURE],
    ['it tries 16, and looks names up', [scan(16), queries(mute), working], SILENT],
    [
      'it tries 16, and nobody else works by then',
      [scan(16), pings({ phone: TWO, from: -3, to: -1 }), running(9)],
      SILENT,
    ],
  ])('when %s', (_, n3, answer) => expect(answerTo({ n3 })).toBe(answer));

  it.each([
    ['two asks', { to: 6, ...falls }, 'healthy'],
    ['three asks', { to: 6.5, ...falls }, SILENT],
    ['four, of which two lie in the last second', { from: 0.25, answered: before(7.5), to: 9.5 }, 'healthy'],
    ['five, of which two do', { from: 0.25, answered: before(7), to: 9.5 }, SILENT],
  ])('for %s', (_, talk, answer) => expect(answerTo({ n3: [pings(talk), pings({ phone: TWO })] })).toBe(answer));

  it('does not count an ask twice for being in two captures', () => {
    const n3 = [pings({ to: 6, ...falls }), pings({ phone: TWO })];
    expect(answerTo({ gnb: n3, upf: n3 })).toBe('healthy');
  });

  it.each([
    ['the first ask that went unanswered', falls, 5],
    ['its very first ask, if none was ever answered', mute, 0],
  ])('from %s', (_, talk, start) => {
    expect(breaksIn({ n3: [pings(talk), pings({ phone: TWO })] })).toMatchObject([
      { phone: ONE, address: UPF, start, end: 8.5 },
    ]);
  });

  it('but uses a connection, so its answers come by a way that was not captured', () => {
    const uplinkOnly = [pings(mute), sent(1, 'ack'), sent(6, 'small')];
    expect(answerTo({ n3: [...uplinkOnly, pings({ phone: TWO })] })).toBe('healthy');
  });
});

describe('pings are answered, and TCP is not', () => {
  const toTwo = (talk) => [WEB, OTHER_WEB].flatMap((far) => handshakes({ far, ...mute, ...talk }));
  const earlier = handshakes({ far: THIRD_WEB, to: 2 });
  const ok = (talk) => pings({ far: THIRD_WEB, ...talk });

  it.each([
    ['by two hosts', { n3: [ok(), toTwo()] }, 'tcp upf unplaced'],
    ['by one, which may be down', { n3: [ok(), handshakes(mute)] }, 'healthy'],
    [
      'by one that accepts another phone',
      { n3: [ok(), handshakes(mute), handshakes({ phone: TWO })] },
      'tcp upf unplaced',
    ],
    [
      'by one that has stopped accepting anyone',
      { n3: [ok(), handshakes(falls), handshakes({ phone: TWO, to: 5.5 })] },
      'healthy',
    ],
    ['by two strangers, after a third accepted', { n3: [ok(), earlier, toTwo({ from: 3 })] }, 'healthy'],
    [
      'by two that answer pings, after a third accepted',
      { n3: [pingsToTwo(), earlier, toTwo({ from: 3 })] },
      'tcp upf unplaced',
    ],
    ['by two, while a third accepts', { n3: [pingsToTwo(), handshakes({ far: THIRD_WEB }), toTwo()] }, 'healthy'],
    [
      'by two, while only the gateway accepts',
      { n3: [ok(), handshakes({ far: GATEWAY }), toTwo()] },
      'tcp upf unplaced',
    ],
    ['though it leaves after NAT', { n3: [ok(), toTwo()], n6: [ok({ at: 'nat' }), toTwo({ at: 'nat' })] }, 'tcp dn'],
    [
      'by one host, and is seen to stay in the UPF',
      { n3: [ok(), handshakes(mute)], n6: [ok({ at: 'nat' }), handshakes({ at: 'tun', ...mute })] },
      'tcp upf',
    ],
  ])('%s', (_, files, answer) => expect(answerTo(files)).toBe(answer));

  it.each([
    ['the first SYN', [toTwo()], 0],
    ['the first that is lost, where earlier ones passed', [toTwo(falls)], 5],
  ])('from %s', (_, tcp, start) => expect(breaksIn({ n3: [ok(), ...tcp] })).toMatchObject([{ stop: 'tcp', start }]));
});

it.each([
  ['two hosts', [1, 2], mute, 'ipv6 upf unplaced'],
  ['one host', [1], mute, 'healthy'],
  ['two hosts that answer', [1, 2], {}, 'healthy'],
])('judges IPv6 to %s, beside IPv4 that works', (_, hosts, talk, answer) => {
  const phone = '2001:db8:0:7:0:0:0:2';
  const ipv6 = hosts.map((last) => pings({ phone, far: `2001:db9:0:0:0:0:0:${last}`, ...talk }));
  expect(answerTo({ n3: [pings(), ...ipv6] })).toBe(answer);
});

describe('other traffic is answered, and DNS is not', () => {
  const dead = [pings(), queries(mute)];
  const browsing = [handshakes(), queries(mute)];
  const served = queries({ phone: TWO });

  it.each([
    ['with N3 alone in view', { n3: dead }, 'dns dns unplaced'],
    ['for one query', { n3: [pings(), queries({ to: 0.5, ...mute })] }, 'healthy'],
    ['for two', { n3: [pings(), queries({ to: 1, ...mute })] }, 'dns dns unplaced'],
    [
      'from some time on, though queries leave',
      { n3: [pings(), queries(falls)], n6: [queries({ at: 'nat', ...falls })] },
      'dns-stopped dns',
    ],
    [
      'for three queries, by a server that answers others',
      { n3: [pings(), queries({ to: 1.5, ...mute }), served] },
      'healthy',
    ],
    ["while the phone's second server answers", { n3: [...dead, queries({ far: OTHER_DNS })] }, 'healthy'],
    [
      "while another phone's server answers",
      { n3: [...dead, queries({ phone: TWO, far: OTHER_DNS }), pings({ phone: TWO })] },
      'dns dns',
    ],
    [
      'while only the gateway resolves for another',
      { n3: [...dead, queries({ phone: TWO, far: GATEWAY })] },
      'dns dns unplaced',
    ],
    [
      'though queries leave after NAT',
      { n3: dead, n6: [pings({ at: 'nat' }), queries({ at: 'nat', ...mute })] },
      'dns dns',
    ],
    [
      'though they leave with no NAT',
      { n3: dead, n6: [pings({ at: 'routed' }), queries({ at: 'routed', ...mute })] },
      'dns dns',
    ],
    [
      'and the UPF looks for the server in vain',
      { n3: browsing, n6: [handshakes({ at: 'nat' }), search(NAT, DNS)] },
      'dns dns',
    ],
    [
      'and queries are missing where TCP leaves',
      { n3: browsing, n6: [handshakes({ at: 'nat' })] },
      'dns-stopped upf unplaced',
    ],
    [
      'and they are missing from what may be a capture of ICMP',
      { n3: dead, n6: [pings({ at: 'nat' })] },
      'dns dns unplaced',
    ],
    [
      'and N6 was stopped before the first',
      { n3: [handshakes(), queries({ from: 5, ...mute })], n6: [handshakes({ at: 'nat', to: 3 })] },
      'dns dns unplaced',
    ],
    [
      'and N6 was begun after the last',
      { n3: [handshakes(), queries({ to: 3, ...mute })], n6: [handshakes({ at: 'nat', from: 5 })] },
      'dns dns unplaced',
    ],
    [
      'by the gateway, whose queries need not leave',
      { n3: [handshakes(), queries({ far: GATEWAY, ...mute })], n6: [handshakes({ at: 'nat' })] },
      'dns dns unplaced',
    ],
    [
      'and queries come out of the tunnel, but do not leave',
      { n3: dead, n6: [pings({ at: 'nat' }), queries({ at: 'tun', ...mute })] },
      'dns-stopped upf',
    ],
    [
      'and the UPF rejects them',
      { n3: [...dead, errorsDown('prohibited', GATEWAY, { far: DNS, kind: 'query' })] },
      'dns-stopped upf',
    ],
    ['but with SERVFAIL, twice', { n3: [pings(), queries({ to: 1, failed: always })] }, 'dns-fails dns'],
    ['but with SERVFAIL, once', { n3: [pings(), queries({ to: 0.5, failed: always })] }, 'healthy'],
    [
      'but with SERVFAIL, from a server that resolves for others',
      { n3: [queries({ failed: always }), served] },
      'healthy',
    ],
    [
      'but with SERVFAIL, while its second server resolves',
      { n3: [queries({ failed: always }), queries({ far: OTHER_DNS })] },
      'healthy',
    ],
  ])('%s', (_, files, answer) => expect(answerTo(files)).toBe(answer));

  it.each([
    [mute, { stop: 'dns', start: 0, end: 8.5 }],
    [falls, { stop: 'dns-stopped', start: 5, end: 8.5 }],
    [{ failed: always }, { stop: 'dns-fails', start: 0.01, end: 9.51 }],
  ])('and the server is named, with the time: %#', (talk, found) => {
    expect(breaksIn({ n3: [pings(), queries(talk)] })).toMatchObject([{ address: DNS, ...found }]);
  });

  it.each([
    ['nothing else was tried', [queries(falls)]],
    ['it is four queries, to a server that answers others', [pings(), queries({ to: 2, ...mute }), served]],
  ])('which is no fault of the whole path when %s', (_, n3) => {
    expect(breaksIn({ n3 })).toMatchObject([{ phone: ONE, stop: 'dns-stopped' }]);
  });
});

describe('answers stop, and come back', () => {
  const gap = { answered: exceptFrom(3, 7) };

  it.each([
    ['after 2.5 s', { n3: [pingsToTwo({ answered: exceptFrom(3, 5.5) })] }, 'outage upf unplaced'],
    ['after 2 s, as at a handover', { n3: [pingsToTwo({ answered: exceptFrom(3, 5) })] }, 'healthy'],
    ['after two slow asks', { n3: [pingsToTwo({ step: 2, to: 60, ...gap })] }, 'healthy'],
    ['after three', { n3: [pingsToTwo({ step: 2, to: 60, answered: exceptFrom(3, 9) })] }, 'outage upf unplaced'],
    [
      'while N6 lacks only one answer then',
      { n3: [pingsToTwo(gap)], n6: [pingsToTwo({ at: 'nat', to: 4.5, answered: exceptFrom(3, 3.5) })] },
      'outage upf unplaced',
    ],
    ['from the only host', { n3: [pings(gap)] }, UNSURE],
    [
      'from a host that answers another phone meanwhile',
      { n3: [pings(gap), pings({ phone: TWO })] },
      'outage upf unplaced',
    ],
    ['from one that answered another only before', { n3: [pings(gap), pings({ phone: TWO, to: 3 })] }, UNSURE],
    ['from one that answered another only after', { n3: [pings(gap), pings({ phone: TWO, from: 7.5 })] }, UNSURE],
    ['from one host, while another answers another phone', { n3: [pings(gap), working] }, 'healthy'],
    [
      'from one host, while another answers one query',
      { n3: [pings(gap), queries({ phone: TWO, from: 5, to: 5.5 })] },
      'healthy',
    ],
    [
      'from one host, after another answered one',
      { n3: [pings(gap), queries({ phone: TWO, from: 1, to: 1.5 })] },
      UNSURE,
    ],
    [
      'from one host, before another answers one',
      { n3: [pings(gap), queries({ phone: TWO, from: 8, to: 8.5 })] },
      UNSURE,
    ],
    ['from two hosts, while a download goes on', { n3: [pingsToTwo(gap), transfer({ far: THIRD_WEB })] }, 'healthy'],
    [
      'from two hosts, one after the other',
      { n3: [pings({ answered: exceptFrom(1, 4) }), pings({ far: OTHER_WEB, answered: exceptFrom(5, 8) })] },
      'healthy',
    ],
    ['from the gateway alone', { n3: [pings({ far: GATEWAY, ...gap })] }, 'healthy'],
    ['on N6 too, after NAT', { n3: [pingsToTwo(gap)], n6: [pingsToTwo({ at: 'nat', ...gap })] }, 'outage dn'],
    [
      'where they come out of the tunnel too',
      { n3: [pingsToTwo(gap)], n6: [pingsToTwo({ at: 'tun', ...gap })] },
      'outage upf',
    ],
    [
      'while N6 was not captured',
      { n3: [pingsToTwo(gap)], n6: [pingsToTwo({ at: 'nat', to: 2 })] },
      'outage upf unplaced',
    ],
    [
      'and N6 has a gap of its own, before N3 was captured',
      { n3: [pingsToTwo(gap)], n6: [pingsToTwo({ at: 'routed', from: -8, to: 2, answered: exceptFrom(-6, -2) })] },
      'outage upf unplaced',
    ],
  ])('%s', (_, files, answer) => expect(answerTo(files)).toBe(answer));

  it('from the first ask that was lost to the last', () => {
    expect(breaksIn({ n3: [pingsToTwo(gap)] })).toMatchObject([{ address: UPF, start: 3, end: 6.5, cites: ['n3 3'] }]);
  });

  it.each([
    ['was left before', { to: 2 }],
    ['is taken after', { from: 8 }],
  ])('whatever came down a tunnel that %s', (_, times) => {
    expect(answerTo({ n3: [pingsToTwo(gap), pings({ far: THIRD_WEB, teid: 9, ...times })] })).toBe(
      'outage upf unplaced',
    );
  });
});

it.each([
  ['SYNs to three hosts', [WEB, OTHER_WEB, THIRD_WEB].map((far) => sent(9.8, 'syn', { far }))],
  ['two queries', queries({ from: 9.6, to: 9.9, step: 0.2, answered: never })],
])('does not count %s as N3 ends, although another file runs on', (_, last) => {
  expect(answerTo({ 'n3.pcap': [pings(), last], 'other.pcap': [running(0, 20)] })).toBe('healthy');
});

it.each([
  ['alone', [], 'dns-stopped dns unplaced'],
  ['while another answers a second phone', queries({ phone: TWO, far: OTHER_DNS }), 'dns-stopped dns'],
])("does not take a DNS server's own earlier answers to clear the UPF: %s", (_, others, answer) => {
  expect(answerTo({ 'n3.pcap': [pings(), queries({ answered: before(5) }), others] })).toBe(answer);
});
