import { describe, expect, it } from 'vitest';
import { call, completed, failed, fateOf, line, packets } from '../../../e2e/support/scenario';

const told = (nf, at) => line(nf, 'left', { at });
const refused = call('amf', 'refused', 'nrf');
const fellSilent = (at) => packets('all-silent', null, { at });
const gnbGone = packets('association-ended', 'gnb', { at: 85 });

it.each([
  ['a crash just after the signal to stop', [line('amf', 'crash'), told('amf', 98)]],
  ["a caller's parting call", [line('amf', 'refused', { about: 'nrf' }), told('amf', 98)]],
  ['a call just before every NF falls silent', [refused, fellSilent(110)]],
  [
    'a call after several NFs have left',
    [refused, packets('left', 'smf', { at: 80 }), packets('left', 'udm', { at: 99 })],
  ],
  ['a call after the gNB and another NF have left', [refused, gnbGone, packets('left', 'pcf', { at: 98 })]],
  [
    'a call to the first to be stopped, before the caller is',
    [line('amf', 'refused', { about: 'nrf' }), told('nrf', 85), told('amf', 115)],
  ],
])('excuses %s', (_, scenario) => {
  expect(fateOf(...scenario)).toBe('excused');
});

const twoLeft = [packets('left', 'smf', { at: 90 }), packets('left', 'udm', { at: 90 })];

it.each([
  ['a crash before the signal', [line('amf', 'crash'), told('amf', 101)]],
  ['a crash long after it', [line('amf', 'crash'), told('amf', 90)]],
  ["a crash after another NF's", [line('amf', 'crash'), told('smf', 98)]],
  [
    'calls that failed long before their caller stopped',
    [line('amf', 'refused', { about: 'nrf', at: 20, until: 100 }), told('amf', 98)],
  ],
  ['a call long before the silence', [refused, fellSilent(140)]],
  ['a silence for which a subscriber fails', [refused, fellSilent(110), failed('registration', 1, { at: 130 })]],
  ['a call after only one NF has left', [refused, twoLeft[0], twoLeft[0]]],
  ['a call to the one NF that left after the gNB', [refused, gnbGone, packets('left', 'nrf', { at: 98 })]],
  [
    'a call to an NF that was not stopped, before the caller is',
    [line('amf', 'refused', { about: 'nrf' }), told('amf', 115)],
  ],
  ['a call long after several left', [call('amf', 'refused', 'nrf', { at: 130 }), ...twoLeft]],
  [
    'a call after several left, in a core that goes on working',
    [refused, ...twoLeft, completed('registration', 1, { at: 120 })],
  ],
  ['a call after several left, for which a subscriber fails', [refused, ...twoLeft, failed('registration', 1)]],
])('does not excuse %s', (_, scenario) => {
  expect(fateOf(...scenario)).toBe('alarm');
});

describe('NFs that the NRF misses one after another, as Compose kills them', () => {
  const dropped = (nf, at) => line('nrf', 'dropped', { about: nf, at });
  const wave = [dropped('nssf', 100), dropped('amf', 131), dropped('ausf', 150)];
  const restart = [line('nrf', 'started', { at: 160 }), completed('registration', 1, { at: 170 })];
  const lostUpf = (at) => line('smf', 'unanswered', { about: 'upf', at });
  const gaveUp = (at) => line('amf', 'unanswered', { about: 'nrf', at });

  it.each([
    ['as the logs end', wave, 'excused'],
    ['before the whole core is started again', [...wave, ...restart], 'excused'],
    ['before a run in which a call times out', [...wave, ...restart, gaveUp(165)], 'excused'],
    ['after a run in which a phone failed', [...wave, ...restart, failed('registration', 1, { at: 20 })], 'excused'],
    ['as the SMF misses the UPF', [...wave, lostUpf(110)], 'excused'],
    ['of which the SMF missing the UPF is a part', [lostUpf(110), ...wave], 'excused'],
    ['long after the SMF missed the UPF', [lostUpf(60), ...wave], 'alarm'],
    ['in a core that goes on working', [...wave, restart[1]], 'alarm'],
    ['while a phone fails', [...wave, ...restart, failed('registration', 1, { at: 155 })], 'alarm'],
    ['while one of them still calls it', [...wave, ...restart, gaveUp(130)], 'alarm'],
    ['where one registers again', [...wave, line('ausf', 'alive', { about: 'nrf', at: 155 })], 'alarm'],
    [
      'where one registers again after a start',
      [...wave, line('ausf', 'started', { at: 20, until: 900 }), line('ausf', 'alive', { about: 'nrf', at: 155 })],
      'excused',
    ],
    ['where they are only two', [...wave.slice(0, 2), ...restart], 'alarm'],
    ['where the first went long before', [dropped('udm', 40), ...wave, ...restart], 'alarm'],
  ])('%s', (_, scenario, fate) => {
    expect(fateOf(...scenario)).toBe(fate);
  });
});

describe('a phone that was served, and loses its cell', () => {
  const lost = (until) => [
    line('ue', 'no-cell', { about: null, who: 1, until }),
    completed('registration', 1, { at: 50 }),
  ];

  it.each([
    ['as its log ends', lost(101.5), 'excused'],
    ['as its log ends, after an earlier run failed', [...lost(101), failed('registration', 1, { at: 10 })], 'excused'],
    ['after a failure', [...lost(101), failed('registration', 2, { at: 90 })], 'alarm'],
    ['and goes on searching', lost(102.2), 'alarm'],
  ])('%s', (_, scenario, fate) => {
    expect(fateOf(...scenario)).toBe(fate);
  });
});
