import { describe, expect, it } from 'vitest';
import {
  before,
  exceptFrom,
  NAT,
  never,
  ONE,
  OTHER_DNS,
  pings,
  queries,
  ROUTER,
  running,
  search,
  stall,
  timesOf,
  WEB,
} from '../../../e2e/support/conversations';
import { plain } from '../../../e2e/support/traffic';
import { answerTo, connects } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';

const NO_N3 = 'doubt: no N3';
const mute = { answered: never };
const PRIVATE = '10.9.0.7';

function withSession() {
  const wire = new Wire().at(-5);
  connects(wire, 1, ONE);
  return wire;
}

describe('N6 is in view with a session, and N3 is not', () => {
  const own = (talk) => pings({ at: 'routed', far: PRIVATE, ...talk });

  it.each([
    ["the phone's pings are answered", [own()], 'healthy'],
    ['its last three are not', [own({ answered: before(8.5) })], NO_N3],
    ['its last two are not', [own({ answered: before(9) })], 'healthy'],
    ['three in between are not', [own({ answered: exceptFrom(3, 4.5) })], NO_N3],
    ['two in between are not', [own({ answered: exceptFrom(3, 4) })], 'healthy'],
    ['it pings a multicast group', [own({ far: '224.0.0.1', ...mute })], 'healthy'],
    [
      'it is pinged, and need not answer',
      [timesOf().map((time) => plain(time, 'ping', WEB, ONE, { number: 2 * time }))],
      'healthy',
    ],
    ['someone behind NAT pings a public host in vain', [pings({ at: 'nat', ...mute })], NO_N3],
    ['someone pings a private one', [own({ at: 'nat', ...mute })], 'healthy'],
    ["someone's queries go unanswered, which may be the host's own", [queries({ at: 'nat', ...mute })], 'healthy'],
    ["a private host's segment to the phone stalls", [stall({ at: 'routed', far: PRIVATE })], NO_N3],
    ["a public host's segment to someone does", [stall({ at: 'routed', phone: '10.8.0.1' })], NO_N3],
    ['a segment between two private hosts does', [stall({ at: 'routed', far: PRIVATE, phone: '10.8.0.1' })], 'healthy'],
    ['the link has nothing but a search for the next hop', [search(NAT, ROUTER)], NO_N3],
    ['a host looks for another, on a link that works', [search(NAT, ROUTER), own()], 'healthy'],
  ])('and %s', (_, n6, answer) => expect(answerTo({ n6 }, withSession())).toBe(answer));
});

it('takes no unanswered ping for a doubt, where nothing shows a session', () => {
  expect(answerTo({ n6: [pings({ at: 'nat', ...mute })] })).toBe('healthy');
});

describe('N3 is healthy for five seconds, and N6 goes on', () => {
  const n3 = [queries({ to: 5 })];
  const later = { at: 'nat', from: 7, to: 12 };
  const meanwhile = queries({ at: 'nat', to: 5 });

  it.each([
    ["with unanswered queries from NAT's address", [meanwhile, queries({ ...later, far: OTHER_DNS, ...mute })], NO_N3],
    ["with unanswered queries to the phones' server", [running(0), queries({ ...later, ...mute })], NO_N3],
    [
      "with a stranger's unanswered queries to another",
      [running(0), queries({ ...later, far: OTHER_DNS, ...mute })],
      'healthy',
    ],
    [
      "having had the host's own unanswered pings while N3 ran",
      [meanwhile, pings({ at: 'nat', to: 5, ...mute }), running(12)],
      'healthy',
    ],
    ['with the UPF looking for its next hop', [meanwhile, search(NAT, ROUTER, later)], NO_N3],
    ['with a stranger looking for it', [meanwhile, search('192.0.2.9', ROUTER, later)], 'healthy'],
    ['having had such a search while N3 ran', [meanwhile, search(NAT, '192.0.2.9', { to: 4 }), running(12)], 'healthy'],
  ])('%s', (_, n6, answer) => expect(answerTo({ n3, n6 })).toBe(answer));
});

it('takes no doubt from a phone with a public address that ignores pings', () => {
  const [wire, phone] = [new Wire().at(-5), '198.51.100.2'];
  connects(wire, 1, phone);
  const n6 = timesOf().map((time) => plain(time, 'ping', WEB, phone, { number: 2 * time }));
  expect(answerTo({ n6 }, wire)).toBe('healthy');
});
