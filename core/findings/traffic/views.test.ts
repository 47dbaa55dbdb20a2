import { describe, expect, it } from 'vitest';
import {
  allBut,
  before,
  DNS,
  exceptFrom,
  handshakes,
  ICMP_ERRORS,
  never,
  ONE,
  OTHER_GNB,
  pings,
  pingsToTwo,
  queries,
  running,
  scattered,
  sent,
  transfer,
} from '../../../e2e/support/conversations';
import { range } from '../../../e2e/support/scenario';
import { bounce, GNB, gtp, UPF } from '../../../e2e/support/traffic';
import { connects, reportOn } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';
import { viewOf } from './views';

const falls = { answered: before(5) };
const viewIn = (files, wire) => viewOf(reportOn(files, wire).followed[0]);
const rungsIn = (files) => viewIn(files).rungs.map(({ plane, from, to, label }) => `${plane} ${from}>${to} ${label}`);

it('shows a path that works, from the phone outwards', () => {
  const wire = new Wire().at(-5);
  connects(wire, 1, ONE, { dnn: 'iot' });
  const files = { n3: [pings()], n6: [pings({ at: 'tun' }), pings({ at: 'nat', answered: before(9.5) })] };
  expect(viewIn(files, wire)).toMatchObject({
    ue_address: ONE,
    dnn: 'iot',
    gnb: GNB,
    upf: UPF,
    round_trip_ms: 10,
    retransmissions: 0,
    stop: null,
    points: [
      { name: 'N3', file: 'n3', up: 20, down: 20 },
      { name: 'N6', file: 'n6', up: 20, down: 20 },
      { name: expect.stringMatching(/^N6.*NAT/), file: 'n6', up: 20, down: 19 },
    ],
  });
});

it('has no DNN without signalling, and no round trip without an ask', () => {
  expect(viewIn({ n3: [transfer({ twice: scattered(2) })] })).toMatchObject({
    dnn: null,
    round_trip_ms: null,
    retransmissions: 2,
  });
});

it('gives a row to each direction at each point, in order of time', () => {
  const outside = (at) => [...pings({ at, to: 5 }), ...queries({ at, from: 1 })];
  expect(
    rungsIn({ n3: [outside('n3'), gtp(10, UPF, GNB, 'endMarker', 2)], n6: [outside('tun'), outside('nat')] }),
  ).toEqual([
    'n3 gnb>upf Uplink: 28 packets in 9.5 s, TEID 0x2',
    'n6 upf>dn Uplink: 28 packets in 9.5 s',
    'n6 upf>dn Uplink: 28 packets in 9.5 s, after NAT',
    'n6 dn>upf Downlink: 28 packets in 9.5 s, after NAT',
    'n6 dn>upf Downlink: 28 packets in 9.5 s',
    'n3 upf>gnb Downlink: 28 packets in 9.5 s, TEID 0x2',
    'n3 upf>gnb End Marker, TEID 0x2',
  ]);
});

it('shows the last eight tunnels of a phone that often goes idle', () => {
  const n3 = range(1, 9).map((teid) => sent(teid, 'stream', { teid }));
  expect(
    rungsIn({ n3 })
      .map((rung) => rung.at(-1))
      .join(''),
  ).toBe('23456789');
});

it.each([
  ['before', { from: -5, to: -1 }, ['N3']],
  ['up to its start', { from: -5, to: 0 }, ['N3', 'N6']],
  ['from its end', { from: 10, to: 15 }, ['N3', 'N6']],
  ['after', { from: 11, to: 15 }, ['N3']],
])("takes what its address sends on N6 %s for the path's own, or not", (_, times, names) => {
  const { points } = viewIn({ n3: [pings()], n6: [pings({ at: 'routed', ...times }), running(-5, 15)] });
  expect(points.map(({ name }) => name)).toEqual(names);
});

describe('a break', () => {
  const lossy = (at) => pingsToTwo({ at, answered: allBut(5) });
  const astray = [handshakes({ answered: never }), handshakes({ asked: never, reached: never, gnb: OTHER_GNB })];
  const refused = (by) => [pings(), [4, 5, 6].map((time) => bounce(sent(time, 'ping'), by, ICMP_ERRORS.port))];

  it.each([
    ['upf', `goes up the tunnel to ${UPF}`, { n3: [pingsToTwo(falls)] }],
    ['upf', `at the UPF ${UPF} or on either side`, { n3: [lossy('n3')] }],
    ['upf', "from the UPF's own host", { n3: refused(UPF) }],
    ['n3', 'from a router on the way', { n3: refused('10.1.0.1') }],
    ['dn', 'lost beyond the UPF', { n3: [lossy('n3')], n6: [lossy('nat')] }],
    ['dn', `server ${DNS} answers no query`, { n3: [pings(), queries({ answered: never })] }],
    ['dn', `server ${DNS} has stopped`, { n3: [pings(), queries(falls)], n6: [queries({ at: 'nat', ...falls })] }],
    ['upf', `DNS queries stop in the UPF ${UPF}`, { n3: [pings(), queries(falls)], n6: [queries({ at: 'nat' })] }],
    ['upf', 'all traffic stopped', { n3: [pingsToTwo({ answered: exceptFrom(3, 7) })] }],
    ['gnb', `to ${OTHER_GNB}, while the gNB sends from ${GNB}`, { n3: astray }],
  ])('is marked at %s, with "%s"', (at, words, files) => {
    expect(viewIn(files).stop).toMatchObject({ at, text: expect.stringContaining(words) });
  });

  it('has a row of its own, at its first packet', () => {
    const { stop, rungs } = viewIn({ n3: [pingsToTwo(falls)] });
    expect(rungs.at(-1)).toMatchObject({ mark: 'refusal', from: 'gnb', to: 'upf', frame: 41, label: stop.text });
  });
});
