import { expect, it } from 'vitest';
import { call, EPOCH, factsOf, packets } from '../../e2e/support/scenario';
import { Scene } from './scene';
import { blockedOn, queuedBehind, setOffBy } from './waiting';

const sceneOf = (...scenario) => Scene.of(factsOf(scenario), { start: 0, end: 0 });
const silent = call('amf', 'unanswered', 'ausf', { until: 110 });
const itsCall = (details) => call('ausf', 'unanswered', 'udm', details);
const runs = packets('alive', 'ausf', { how: 'active', at: 105 });

function waitedFor(...scenario) {
  const scene = sceneOf(...scenario);
  return blockedOn(scene, 'ausf', scene.about('ausf', 'unanswered', 'refused'))?.about;
}

it('finds the call of its own that keeps an NF from answering', () => {
  expect(waitedFor(silent, itsCall())).toBe('udm');
  expect(waitedFor(silent, itsCall({ at: 60 }), runs)).toBe('udm');
});

it.each([
  ['it refuses connections', [call('amf', 'refused', 'ausf'), itsCall()]],
  ["the call is another NF's", [silent, call('smf', 'unanswered', 'udm')]],
  ['it does not need that peer', [silent, call('ausf', 'unanswered', 'pcf')]],
  [
    'the call is only a heartbeat',
    [silent, call('ausf', 'unanswered', 'nrf', { call: { failure: 'unanswered', registers: true } })],
  ],
  ['the call only tidies up', [silent, itsCall({ call: { failure: 'unanswered', incidental: true } })]],
  ['the call failed earlier, and it is not seen to run', [silent, itsCall({ at: 60 })]],
  [
    'the call failed earlier, and the NRF has dropped it',
    [silent, itsCall({ at: 60 }), runs, packets('dropped', 'ausf')],
  ],
  ['the call failed long before', [silent, itsCall({ at: 30 }), runs]],
  [
    'the call came long after it fell silent',
    [call('amf', 'unanswered', 'ausf', { until: 200 }), itsCall({ at: 150 })],
  ],
])('finds none when %s', (_, scenario) => {
  expect(waitedFor(...scenario)).toBeUndefined();
});

it('queues behind an NF only those that need it and are seen to wait', () => {
  const scene = sceneOf(silent, itsCall(), call('amf', 'unanswered', 'smf'));
  expect(['udm', 'pcf', null].map((nf) => queuedBehind(scene, nf).map(({ about }) => about))).toEqual([
    ['ausf'],
    [],
    [],
  ]);
});

it('lays a death to the deepest needed element that had just fallen silent', () => {
  const scene = sceneOf(silent, itsCall());
  expect(
    [
      ['amf', 110],
      ['amf', 99],
      ['amf', 130],
      ['udr', 110],
    ].map(([nf, at]) => setOffBy(scene, nf, EPOCH + at)),
  ).toEqual(['udm', undefined, undefined, undefined]);
});
