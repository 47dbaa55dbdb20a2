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

const REFUSED = '[SCTP] DialSCTP(): connection refused';
const setUp = (seconds) => line(seconds, '[INFO][N3IWF][NGAP]', 'Handle NG Setup Response');

it.each([
  ['then gets it', [setUp(-30)], 'healthy'],
  ['gets it, and loses it after the last phone', [setUp(-30), tries('N3IWF', REFUSED, 600)], 'incident'],
  ['misses it again a day after the last phone', [tries('N3IWF', REFUSED, 86_400)], 'incident'],
])('judges a gateway that misses the AMF as it starts, and %s', async (_, later, verdict) => {
  const { facts } = await triageOfLogs({
    'core.log': served,
    'other.log': tries('N3IWF', REFUSED, -100) + later.join(''),
  });
  expect(facts.verdict).toBe(verdict);
});
