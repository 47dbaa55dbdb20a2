import { expect, it } from 'vitest';
import { answerIn, causeOf, causesOf, line, rivalsIn } from '../../../e2e/support/scenario';

const retries = (nf) => line(nf, 'not-registered', { about: 'nrf', until: 140 });
const notFound = line('amf', 'not-discovered', { about: 'ausf', at: 110 });
const attempts = line('ausf', 'refused', { about: null, address: '10.0.9.9' });
const categoriesOf = (scenario) => causesOf(scenario).map(({ category }) => category);

it('names the one NF that cannot reach an NRF which serves the others', () => {
  const cause = causeOf([retries('ausf'), notFound, attempts]);
  expect(answerIn(cause)).toEqual(['ausf', 'cut-off-from-nrf', 'high', 'config ausf']);
  expect(rivalsIn(cause).nrf).toBe('refuted');
});

it.each([
  ['a second NF cannot register either', [retries('ausf'), retries('udm'), notFound]],
  ['nothing shows that the NRF answers anyone', [retries('ausf'), attempts]],
  ['the NRF had it, and dropped it', [retries('ausf'), notFound, line('nrf', 'dropped', { about: 'ausf' })]],
  ['the SCP is away', [retries('ausf'), notFound, line('ausf', 'refused', { about: 'scp' })]],
])('does not when %s', (_, scenario) => {
  expect(categoriesOf(scenario)).not.toContain('cut-off-from-nrf');
});
