import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { amfLine } from '../../../e2e/support/logs';

const refused = (at) => amfLine(at, 'WARNING', '[7] Failed to connect to 10.0.0.9 port 7777: Connection refused');
const retries = (at) => amfLine(at, 'WARNING', '[6e1f] Retry registration with NRF');
const fails = (at) => retries(at) + amfLine(at, 'ERROR', '[6e1f] HTTP Response Status Code [500]');
const causeIn = async (...lines) => (await triageOfLogs({ 'amf.log': lines.join('') })).root_cause;

it('does not call down what has answered since, with an error', async () => {
  const cause = await causeIn(refused(0), fails(11), fails(13));
  expect(cause).toMatchObject({ nf: 'nrf', confidence: 'medium', over: false });
  expect(cause.summary).toContain('answered with HTTP 500');
});

it('calls it down where the refusals come last', async () => {
  expect(await causeIn(fails(0), refused(11), retries(11))).toMatchObject({ category: 'dead-peer' });
});

it('leaves an error that a registration followed', async () => {
  const cause = await causeIn(fails(0), amfLine(2, 'INFO', '[6e1f] NF registered [Heartbeat:10s]'));
  expect(cause.summary).not.toContain('answered with HTTP 500');
});

it('folds the errors away where an NF that has just started then registers', async () => {
  const lines = [
    amfLine(0, 'INFO', "Configuration: '/etc/open5gs/amf.yaml'"),
    fails(2),
    fails(4),
    amfLine(6, 'INFO', '[6e1f] NF registered [Heartbeat:10s]'),
  ];
  expect((await triageOfLogs({ 'amf.log': lines.join('') })).facts.evidence).toEqual([]);
});

it("says so beside an SCP's log that shows no failed call", async () => {
  const scp = amfLine(0, 'INFO', 'SCP initialize...done').replace('src/amf', 'src/scp');
  const { root_cause, other_causes } = await triageOfLogs({ 'amf.log': fails(2) + fails(4), 'scp.log': scp });
  expect([root_cause, ...other_causes]).toMatchObject([{ category: 'registration-error' }]);
});
