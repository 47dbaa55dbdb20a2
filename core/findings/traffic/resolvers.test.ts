import { describe, expect, it } from 'vitest';
import {
  before,
  DNS,
  exceptFrom,
  FOUR,
  ONE,
  OTHER_DNS,
  pings,
  queries,
  THREE,
  TWO,
} from '../../../e2e/support/conversations';
import { answerTo, breaksIn } from '../../../e2e/support/user-plane';

const users = (...talks) => talks.map((talk, at) => queries({ phone: [ONE, TWO, THREE, FOUR][at], ...talk }));

describe("a server's last answers are failures", () => {
  const fails = { failed: (time) => time >= 8.5 };

  it.each([
    ['three for each of two phones', users(fails, fails), 'dns-fails dns'],
    ['two for each', users({ failed: (time) => time >= 9 }, { failed: (time) => time >= 9 }), 'healthy'],
    ['for its only user, who may ask for one bad name', users(fails), 'healthy'],
    ['for two of three', users(fails, fails, {}), 'dns-fails dns'],
    ['for two of four', users(fails, fails, {}, {}), 'healthy'],
    [
      'for both, while two other phones only ping',
      [...users(fails, fails), pings({ phone: THREE }), pings({ phone: FOUR })],
      'dns-fails dns',
    ],
    [
      'for both, who also ping its host',
      [...users(fails, fails), pings({ far: DNS, to: 12 }), pings({ phone: TWO })],
      'dns-fails dns',
    ],
    ['for two, of whom one has a second server', [...users(fails, fails), queries({ far: OTHER_DNS })], 'healthy'],
    ['for two with a server each', users(fails, { ...fails, far: OTHER_DNS }), 'healthy'],
    [
      'in an old tunnel, and not in the new',
      [...users(fails, fails), queries({ teid: 9, from: 10, to: 12 })],
      'healthy',
    ],
    ['in the new tunnel', [...users(fails, fails), queries({ teid: 9, from: -2, to: 0 })], 'dns-fails dns'],
    ['no longer', users({ failed: before(5) }, { failed: before(5) }), 'healthy'],
  ])('%s', (_, n3, answer) => expect(answerTo({ n3 })).toBe(answer));

  it('and those who get them are hit', () => {
    expect(breaksIn({ n3: users(fails, {}, fails) })).toMatchObject(
      [ONE, THREE].map((phone) => ({ phone, address: DNS, cites: ['n3 9.51'] })),
    );
  });
});

describe('a server answers no query for a while, and pings pass', () => {
  const gap = (start, end, talk) => ({ answered: exceptFrom(start, end), ...talk });
  const files = (...talks) => ({
    n3: [...users(...talks), ...[ONE, TWO, THREE, FOUR].map((phone) => pings({ phone }))],
  });

  it.each([
    ['2.5 s for both users', [gap(3, 5.5), gap(3, 5.5)], 'outage dns'],
    ['2 s', [gap(3, 5), gap(3, 5)], 'healthy'],
    ['three slow queries each', [gap(3, 6, { step: 1 }), gap(3, 6, { step: 1 })], 'outage dns'],
    ['two', [gap(3, 7, { step: 2, to: 60 }), gap(3, 7, { step: 2, to: 60 })], 'healthy'],
    ['for its only user', [gap(3, 7)], 'healthy'],
    ['for two of three', [gap(3, 7), gap(3, 7), {}], 'outage dns'],
    ['for two of four', [gap(3, 7), gap(3, 7), {}, {}], 'healthy'],
    ['for one after the other', [gap(1, 4), gap(5, 8)], 'healthy'],
  ])('%s', (_, talks, answer) => expect(answerTo(files(...talks))).toBe(answer));

  it.each([
    [
      'later',
      [gap(1, 4), gap(6, 9), gap(1.5, 4.5)],
      [
        [ONE, 1, 3.5],
        [THREE, 1.5, 4],
      ],
    ],
    [
      'earlier',
      [gap(6, 9), gap(1, 4), gap(5.5, 8.5)],
      [
        [ONE, 6, 8.5],
        [THREE, 5.5, 8],
      ],
    ],
  ])('for those whose gaps overlap, and not for one whose gap is %s', (_, talks, hit) => {
    expect(breaksIn(files(...talks))).toMatchObject(
      hit.map(([phone, start, end]) => ({ phone, start, end, address: DNS })),
    );
  });
});
