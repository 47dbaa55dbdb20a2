import { expect, it } from 'vitest';
import {
  before,
  echo,
  FOUR,
  handshakes,
  never,
  ONE,
  pings,
  pingsToTwo,
  scattered,
  sent,
  THREE,
  TWO,
  transfer,
} from '../../../e2e/support/conversations';
import { saved } from '../../../e2e/support/packets';
import { imsi } from '../../../e2e/support/scenario';
import { scratch } from '../../../e2e/support/scratch';
import { answerTo, breaksIn, connects, flowsOf, reportOn, secondsOf } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';
import { Lookout } from '../captures/lookout';
import { Sighter } from '../sighter';
import { NOBODY } from '../sighting';
import { sightTraffic } from './sightings';

const mute = { answered: never };

it('sums up the sessions, their answers and their round trips', () => {
  const n3 = [
    pings(),
    transfer({ phone: TWO, twice: scattered(2) }),
    pingsToTwo({ phone: THREE, ...mute }),
    sent(1, 'stream', { phone: FOUR }),
  ];
  const { kpis, summary } = reportOn({ n3, n6: [pings({ at: 'tun' }), pings({ at: 'nat' })] });
  expect(kpis.traffic).toMatchObject({
    sessions: 4,
    asking: 3,
    answered: 2,
    broken: 1,
    round_trip: { median_ms: 10 },
    segments: 42,
    retransmissions: 2,
  });
  expect(summary).toBe('On the user plane (N3, N6), 4 sessions carry traffic, and 2 get answers.');
});

it('says that the user plane was not seen, where no tunnel is', () => {
  expect(reportOn({ n6: [pings({ at: 'nat' })] })).toMatchObject({
    sightings: [],
    summary: expect.stringContaining('was not seen'),
  });
});

it.each([
  ['a path that works', [pings()], ['carried 9.51']],
  ['one that worked', [pingsToTwo({ answered: before(5) })], ['no-data 5', 'carried 4.51']],
  ['one that never did', [echo(), pingsToTwo(mute)], ['no-data 0']],
  ['one whose answers do not reach the phone', [handshakes({ reached: never, number: 7 })], ['no-data 0.01']],
])('sights %s', (_, n3, seen) => {
  expect(reportOn({ n3 }).sightings.map(({ what, time }) => `${what.signal} ${secondsOf(time)}`)).toEqual(seen);
});

it('gives the sightings of each session to its own subscriber', () => {
  const wire = new Wire().at(-5);
  connects(wire, 1, ONE);
  connects(wire, 2, TWO);
  const { sightings } = reportOn({ n3: [pingsToTwo({ answered: before(5) }), pings({ phone: TWO })] }, wire);
  const [broken, worked, other] = sightings.map(({ subscriber }) => subscriber);
  expect([sightings.length, worked === broken, other === broken]).toEqual([3, true, false]);
});

it('judges two recordings each by itself', () => {
  const files = { before: [echo(), pingsToTwo(mute)], after: [pingsToTwo({ from: 600, to: 610 })] };
  expect(reportOn(files).followed.map(({ broken }) => broken?.what.stop)).toEqual(['n3', undefined]);
});

it('keeps the doubt of one recording beside a healthy one', () => {
  const files = { before: [pings()], after: [pings({ from: 600, to: 610, answered: before(605) })] };
  expect(answerTo(files)).toBe('doubt: whose silence');
});

it('follows a silence across the files of a rotated set, and cites the later one', () => {
  const part = (from, to) => [pings({ from, to, answered: before(5) }), pings({ phone: TWO, from, to })];
  expect(breaksIn({ 'n3-1': part(0, 8), 'n3-2': part(8, 10) })).toMatchObject([
    {
      phone: ONE,
      start: 5,
      end: 8.5,
      cites: expect.arrayContaining(['n3-1 5', 'n3-2 8.5']),
      points: [{ up: 20, down: 10 }],
    },
  ]);
});

it.each([
  ['a broken path that signalling does not name', false, [imsi(7), imsi(7), undefined]],
  ['no path that signalling names', true, [imsi(1), imsi(1), undefined]],
])('takes from a log the subscriber of %s', (_, isSignalled, names) => {
  const wire = new Wire().at(-5);
  if (isSignalled) connects(wire, 1, ONE);
  const lines = [ONE, TWO].map(
    (phone, at) => `[smf] INFO: UE SUPI[${imsi(7 + at)}] DNN[internet] IPv4[${phone}] IPv6[]`,
  );
  const log = { name: 'smf.log', path: saved(scratch(), 'smf.log', lines.join('\n')) };
  const flows = flowsOf({ n3: [pingsToTwo({ answered: before(5) }), pings({ phone: TWO })] }, wire);
  const sighter = new Sighter();
  const { sightings } = sightTraffic(new Lookout(flows, sighter), [log]);
  expect(sightings.map(({ subscriber }) => subscriber)).toEqual(
    names.map((name) => (name ? sighter.names.numberOf(name) : NOBODY)),
  );
});
