import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { amfLine, imsiOf, logOfKind, suciOf } from '../../../e2e/support/logs';
import { ROOT } from '../../../e2e/support/recordings';
import { logsUnder, recalledShare, repeated, withEachDigitChanged } from '../../../e2e/support/scanning';

describe.each(['recordings', 'faults', 'reports'])(
  'a recalled line reads as the parser reads it, in e2e/%s',
  (name) => {
    const logs = logsUnder(join(ROOT, 'e2e', name));

    it('in every log', () => {
      expect(logs.length).toBeGreaterThan(20);
      const shares = logs.map(repeated).map(recalledShare);
      expect(shares.filter((share) => share > 0.1).length).toBeGreaterThan(0.8 * logs.length);
    });

    it('whichever digit is changed', () => {
      expect(recalledShare(withEachDigitChanged(logs).join('\n'))).toBeGreaterThan(0.3);
    });
  },
);

it('recalls nearly all the lines of a busy core, and of a log with a line a minute', () => {
  expect(recalledShare(Buffer.concat(logsUnder(join(ROOT, 'e2e/recordings/load'))))).toBeGreaterThan(0.9);
  expect(recalledShare(logOfKind('rejects', 1000))).toBeGreaterThan(0.99);
  const slow = Array.from({ length: 5000 }, (_, at) =>
    amfLine(61 * at, 'INFO', `[${imsiOf(at)}] Registration complete`),
  );
  expect(recalledShare(slow.join(''))).toBeGreaterThan(0.99);
});

it('reads alike where one run of digits has two parts to play', async () => {
  const digit = fc.constantFrom('0', '1', '2');
  const LINES = [
    (a, b) => amfLine(0, 'WARNING', `[${imsiOf(a)}] was [${imsiOf(b)}] Registration reject [${a}]`),
    (a, b) => amfLine(0, 'WARNING', `[${suciOf(a)}] [${imsiOf(b)}] Registration reject [7]`),
    (a, b) => amfLine(0, 'ERROR', `Failed to connect to ${imsiOf(a)} port ${b}`),
    (a) => amfLine(0, 'ERROR', `cannot open log file : /var/${imsiOf(a)}.log`),
    (a, b) => amfLine(0, 'ERROR', `[suci-${a}-999-70-0000-${b}-0-0000000001] lost`),
    (a, b) => amfLine(0, 'ERROR', `at ${a}x1234 in N${b}`),
    (a, b) => `upf${a} | 2026-12-31T10:00:0${b}.000+0${a}:00 ${amfLine(Number(a), 'ERROR', 'lost')}`,
    (a, b) => `open5gs-amfd exited with code 1${a}${b}\n`,
    (a, b) => `[2026-12-31 10:00:00.000] [99970000000000${a}|nas] [error] imsi-99970000000000${b} lost\n`,
  ];
  const log = fc.tuple(fc.constantFrom(...LINES), fc.array(fc.tuple(digit, digit), { minLength: 30, maxLength: 40 }));
  const property = fc.property(
    log,
    ([line, digits]) => void recalledShare(digits.map((pair) => line(...pair)).join('')),
  );
  await fc.assert(property, { seed: 20_270_101, numRuns: 150 });
});
