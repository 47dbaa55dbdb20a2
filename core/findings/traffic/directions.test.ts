import { describe, expect, it } from 'vitest';
import {
  always,
  DNS,
  echo,
  handshakes,
  ICMP_ERRORS,
  NAT,
  never,
  ONE,
  pings,
  pingsToTwo,
  ROUTER,
  returned,
  running,
  sent,
  TWO,
  timesOf,
  WEB,
} from '../../../e2e/support/conversations';
import { range } from '../../../e2e/support/scenario';
import { arp, bounce, errorIndication, GNB, gtp, plain, UPF } from '../../../e2e/support/traffic';
import { answerTo, connects, reportOn } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';

const mute = { answered: never };
const [NO_DOWNLINK, ONE_WAY] = ['doubt: no downlink', 'doubt: one direction'];
const stream = (make, times) => timesOf(times).map((time) => make(time, 'stream'));

function withSessions(...phones) {
  const wire = new Wire().at(-5);
  return { wire, ues: phones.map((phone, at) => connects(wire, at + 1, phone)) };
}

describe('N3 has no downlink', () => {
  const silent = pingsToTwo(mute);
  /** Eight queries, of which the last few are the first ones again. */
  const repeating = (repeats) => range(0, 8).map((at) => sent(at, 'query', { far: DNS, number: at % (8 - repeats) }));

  it.each([
    ['and only pings', [silent], NO_DOWNLINK],
    ['and the UPF answers Echo', [silent, echo()], 'n3 upf'],
    ['and the UPF answers ARP', [silent, arp(1, 'reply', UPF, GNB)], 'n3 upf'],
    ['and only another host does', [silent, arp(1, 'reply', GNB, UPF)], NO_DOWNLINK],
    ['and an Echo has no reply', [silent, gtp(1, GNB, UPF, 'echo')], NO_DOWNLINK],
    ['and the phone sends its SYN again', [handshakes({ number: 7, ...mute })], 'n3 upf'],
    ['and each SYN is new', [handshakes(mute)], NO_DOWNLINK],
    ['and a quarter of the queries are repeats', [repeating(2)], 'n3 upf'],
    ['and an eighth are', [repeating(1)], NO_DOWNLINK],
    ['and no query is, though the UPF answers Echo', [repeating(0), echo()], NO_DOWNLINK],
    ['and a phone uses its connection', [sent(0, 'syn'), sent(0.02, 'ack'), echo()], ONE_WAY],
    [
      'and one does, while another pings',
      [sent(0, 'syn'), sent(0.02, 'ack'), echo(), pingsToTwo({ phone: TWO, ...mute })],
      ONE_WAY,
    ],
    ['and only UDP that expects no answer', [stream(sent)], 'healthy'],
    ['and only pings to a multicast group', [pings({ far: '224.0.0.1', ...mute })], 'healthy'],
    [
      'and UDP, which draws two errors',
      [stream(sent), [4, 5].map((time) => bounce(sent(time, 'stream'), UPF, ICMP_ERRORS.port))],
      ONE_WAY,
    ],
    ['and UDP, which draws one', [stream(sent), bounce(sent(4, 'stream'), UPF, ICMP_ERRORS.port)], 'healthy'],
    [
      'and UDP, whose sender is asked for smaller packets',
      [stream(sent), [4, 5].map((time) => bounce(sent(time, 'stream'), UPF, ICMP_ERRORS.tooBig))],
      'healthy',
    ],
    [
      "and UDP, while a stranger's packets draw errors",
      [stream(sent), [4, 5].map((time) => bounce(plain(time, 'stream', NAT, WEB), ROUTER, ICMP_ERRORS.port))],
      'healthy',
    ],
    ['and one Error Indication', [silent, errorIndication(1, TWO)], 'n3 upf'],
  ])('%s', (_, n3, answer) => expect(answerTo({ n3 })).toBe(answer));

  it("and the UPF's reply to Echo is in another file", () => {
    expect(answerTo({ n3: [silent], other: [arp(1, 'reply', UPF, GNB), running(10)] })).toBe(NO_DOWNLINK);
  });

  it('and N2 runs both ways, but in another file', () => {
    expect(answerTo({ n3: [silent] }, withSessions(ONE).wire)).toBe(NO_DOWNLINK);
  });

  it.each([
    ['their answers', [], always, NO_DOWNLINK],
    ['no answers either', [], never, 'untranslated upf'],
    [
      'no answers, though a phone uses its connection',
      [sent(0, 'syn', { phone: TWO }), sent(0.02, 'ack', { phone: TWO })],
      never,
      ONE_WAY,
    ],
  ])('and N6 has the pings and %s', (_, more, answered, answer) => {
    expect(answerTo({ n3: [silent, more], n6: [pingsToTwo({ at: 'routed', answered })] })).toBe(answer);
  });
});

describe('N3 has no uplink', () => {
  it.each([
    ['and answers to pings', [pings({ asked: never })], ONE_WAY],
    ['but to a multicast group', [pings({ asked: never }), sent(1, 'stream', { far: '224.0.0.251' })], ONE_WAY],
    ["but another phone's", [pings({ asked: never }), pings({ phone: TWO })], 'healthy'],
    ['and only UDP', [stream(returned)], 'healthy'],
  ])('%s', (_, n3, answer) => expect(answerTo({ n3 })).toBe(answer));
});

it.each([
  ['uplink', [stream(sent)], false, 'Only the uplink is in view'],
  ['downlink', [stream(returned)], false, 'Only the downlink is in view'],
  ['both', [pings()], false, undefined],
  ['uplink, with N2 both ways', [stream(sent)], true, undefined],
])('says which direction is in view, for %s', (_, n3, isSignalled, words) => {
  const { summary } = reportOn({ n3 }, isSignalled ? withSessions(ONE).wire : undefined);
  expect(/Only the \w+ is in view/.exec(summary)?.[0]).toBe(words);
});
