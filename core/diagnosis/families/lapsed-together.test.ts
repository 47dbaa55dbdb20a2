import { expect, it } from 'vitest';
import { answerIn, causesOf, line } from '../../../e2e/support/scenario';

const drop = (nf, at) => line('nrf', 'dropped', { about: nf, at });
const again = (nf) => line(nf, 'alive', { about: 'nrf', at: 140 });
const two = [drop('ausf', 100), drop('udm', 104), again('ausf'), again('udm')];
const three = [...two, drop('smf', 109), again('smf')];
const hadNrf = line('udm', 'alive', { about: 'nrf', at: 10 });
const missesSmf = line('upf', 'unanswered', { about: 'smf', address: '10.0.0.4', at: 120 });

it('makes one cause of NFs that lapse together, with the heartbeats that PFCP misses meanwhile', () => {
  const causes = causesOf([...three, missesSmf]);
  expect(causes.map(answerIn)).toEqual([['nrf', 'lapsed-together', 'medium', 'manual']]);
  expect(causes[0].summary).toContain('AUSF, UDM and SMF');
});

it.each([
  ['there are only two', two],
  ['the third lapses much later', [...two, drop('smf', 130), again('smf')]],
  [
    'one is last heard before its own turn',
    [...three, line('pcf', 'alive', { about: 'nrf', at: 102 }), drop('pcf', 112)],
  ],
  ['one is not seen again', [...three, drop('scp', 105)]],
  ['one is started again', [...three, line('udm', 'ready', { at: 130 })]],
  ['the SCP refuses them', [...three, hadNrf, line('udm', 'refused', { about: 'scp', at: 95 })]],
  ['the SCP leaves them waiting', [...three, hadNrf, line('udm', 'unanswered', { about: 'scp', at: 95 })]],
])('does not when %s', (_, scenario) => {
  expect(causesOf(scenario).map(({ category }) => category)).not.toContain('lapsed-together');
});
