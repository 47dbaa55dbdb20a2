import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { amfLine, imsiOf, suciOf } from '../../../e2e/support/logs';

const strayAt = (nf, service) => amfLine(1, 'ERROR', `Invalid API name [${service}]`).replace('src/amf', `src/${nf}`);
const rejects = amfLine(1, 'WARNING', `[${suciOf(1)}] Registration reject [95]`);

it.each([
  ['nausf-auth', 'amf', 'AUSF'],
  ['nudm-sdm', null, 'UDM'],
])('looks to the caller of %s, where the NRF is asked for it', async (service, nf, label) => {
  const { root_cause } = await triageOfLogs({ 'amf.log': rejects, 'nrf.log': strayAt('nrf', service) });
  expect(root_cause).toMatchObject({ nf, confidence: 'medium', title: `Requests for the ${label} go to the NRF` });
});

it.each([
  ['nrf', 'nnrf-bootstrapping'],
  ['scp', 'nausf-auth'],
])('concludes nothing from the same words of the %s about %s', async (nf, service) => {
  const { root_cause } = await triageOfLogs({ 'amf.log': rejects, 'other.log': strayAt(nf, service) });
  expect(root_cause.confidence).toBe('low');
});

it('raises nothing for one stray request, where phones go on to register', async () => {
  const works = amfLine(60, 'INFO', `[${imsiOf(1)}] Registration complete`);
  const { facts } = await triageOfLogs({ 'amf.log': works, 'nrf.log': strayAt('nrf', 'nausf-auth') });
  expect(facts.verdict).toBe('healthy');
});
