import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { recording } from '../../../e2e/support/recordings';

const logOf = (nf) => readFileSync(recording('golden', 'logs', `${nf}.log`), 'utf8');
const script = (reason) => `ioctl(TUNSETIFF): ${reason}\n`;

it.each([
  ['finds its device there, and the UPF starts', script('Device or resource busy') + logOf('upf'), 'healthy'],
  ['ends there', script('Device or resource busy'), 'device-unavailable'],
  ['may not make the device', script('Operation not permitted') + logOf('upf'), 'device-unavailable'],
])("answers for a UPF's start script that %s", async (_, upf, answer) => {
  const { facts, root_cause } = await triageOfLogs({ 'amf.log': logOf('amf'), 'upf.log': upf });
  expect(facts.verdict === 'incident' ? root_cause.category : facts.verdict).toBe(answer);
});
