import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SHARED } from '../support/recordings';
import { logsUnder, recalledShare, repeated, withEachDigitChanged } from '../support/scanning';

it("recalls the lines of other people's logs as the parser reads them", () => {
  const logs = logsUnder(join(SHARED, 'corpus'));
  expect(logs.length).toBeGreaterThan(20);
  expect(logs.map(repeated).filter((log) => recalledShare(log) > 0.1).length).toBeGreaterThan(0.8 * logs.length);
  expect(recalledShare(withEachDigitChanged(logs).join('\n'))).toBeGreaterThan(0.3);
});
