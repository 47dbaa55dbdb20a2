import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { BEGINNING, imsiOf } from '../../../e2e/support/logs';

const line = (seconds, head, text) => `${new Date((BEGINNING + seconds) * 1000).toISOString()} ${head} ${text}\n`;
const served = line(30, `[INFO][AMF][Gmm][supi:SUPI:${imsiOf(1)}]`, 'Handle Registration Complete');
const tries = (nf, text, from = 0) =>
  [0, 20, 40, 60].map((seconds) => line(from + seconds, `[ERRO][${nf}][NGAP]`, text)).join('');
const UNREACHED = 'Failed to connect to AMF: no route to host';

it.each([
  ['N3IWF', UNREACHED],
  ['N3IWF', '[SCTP] DialSCTP(): connection refused'],
  ['TNGF', 'dial sctp 10.0.0.9:38412: connection timed out'],
])('folds away an %s that misses an AMF which serves phones: %s', async (nf, text) => {
  const { facts } = await triageOfLogs({ 'core.log': served, 'other.log': tries(nf, text) });
  expect([facts.verdict, JSON.stringify(facts.folded)]).toEqual(['healthy', expect.stringContaining('non-3GPP')]);
});

it('takes its word for an AMF that has served nobody since', async () => {
  const { root_cause } = await triageOfLogs({ 'core.log': served, 'other.log': tries('N3IWF', UNREACHED, 100) });
  expect([root_cause.nf, root_cause.category]).toEqual(['amf', 'unreachable-peer']);
});
