import { expect, it } from 'vitest';
import { consumerOf, dependsOn, depthOf } from './nf';

it('knows what each element waits on, directly or through others', () => {
  const needed = (nf) => ['gnb', 'amf', 'udm', 'mongodb', 'upf', 'scp', 'nrf'].filter((other) => dependsOn(nf, other));
  expect(['gnb', 'ausf', 'upf', 'mongodb', 'nrf', 'scp'].map(needed)).toEqual([
    ['amf', 'udm', 'mongodb', 'upf', 'scp', 'nrf'],
    ['udm', 'mongodb', 'scp', 'nrf'],
    [],
    [],
    [],
    ['amf', 'udm', 'mongodb', 'upf', 'nrf'],
  ]);
});

it('counts the hops from the phone by the longest way', () => {
  expect([null, 'ue', 'amf', 'udm', 'mongodb', 'nrf'].map(depthOf)).toEqual([0, 0, 2, 4, 6, 8]);
});

it.each([
  ['nudr-dr', '/subscription-data/{id}/context-data', 'udm'],
  ['nudr-dr', '/policy-data/ues/{id}/am-data', 'pcf'],
  ['nudm-sdm', '/{id}/sm-data', 'smf'],
  ['nudm-sdm', '/{id}/am-data', 'amf'],
  ['nudm-sdm', '/{id}/sdm-subscriptions', undefined],
  ['namf-comm', '/ue-contexts/{id}/n1-n2-messages', 'smf'],
  ['nausf-auth', '/ue-authentications', 'amf'],
])('knows who calls %s at %s', (service, path, consumer) => {
  expect(consumerOf(service, path)).toBe(consumer);
});
