import { expect, it } from 'vitest';
import { judged, written } from '../../../e2e/support/configuration';

const ue = (sst, dnn, searched = ['10.0.1.1']) =>
  `supi: imsi-999700000000001\nmcc: '999'\nmnc: '70'\ngnbSearchList: [${searched}]\nsessions:\n  - type: IPv4\n    apn: ${dnn}\n    slice: {sst: ${sst}}\n`;
const smf = (name, sst, dnn, pool) =>
  `smf:\n  sbi:\n    server:\n      - dev: eth0\n        advertise: ${name}\n  session:\n    - subnet: ${pool}\n  info:\n    - s_nssai:\n        - sst: ${sst}\n          dnn: [${dnn}]\n`;
const upf = (pool) =>
  `upf:\n  pfcp:\n    server:\n      - dev: n4\n  gtpu:\n    server:\n      - dev: n3\n  session:\n    - subnet: ${pool}\n`;
const gnb = `mcc: '999'\nmnc: '70'\nnci: '0x10'\nidLength: 32\ntac: 1\nlinkIp: 10.0.1.1\nngapIp: 10.0.2.1\ngtpIp: 10.0.2.1\namfConfigs:\n  - address: 10.0.2.5\n    port: 38412\n`;

it.each([
  ['internet', { sst: '2', dnn: ['internet'] }],
  ['video', null],
])('adds a slice to the SMF with its usual DNNs only for a phone that asks for one: %s', async (dnn, wanted) => {
  const files = {
    'smf.yaml': smf('smf', 1, 'internet', '10.41.0.0/16'),
    'gnb.yaml': `${gnb}slices: [{sst: 1}, {sst: 2}]\n`,
  };
  const { cause } = await judged(
    written({ ...files, 'ue.yaml': ue(2, dnn), 'ue2.yaml': ue(1, 'internet').replace('01\n', '02\n') }),
  );
  expect(cause.setting).toMatchObject({ file: 'smf.yaml', found: null, wanted });
});

it('keeps both folders of two slices, whose UPFs have only their pools to tell them apart', async () => {
  const { verdict, notes } = await judged(
    written({
      'core/one/smf1.yaml': smf('smf1', 1, 'internet', '10.41.0.0/16'),
      'core/one/upf1.yaml': upf('10.41.0.0/16'),
      'core/two/smf2.yaml': smf('smf2', 2, 'video', '10.42.0.0/16'),
      'core/two/upf2.yaml': upf('10.42.0.0/16'),
      'ue.yaml': ue(2, 'video'),
    }),
  );
  expect([verdict, notes]).toEqual([
    'inconclusive',
    [expect.stringMatching(/^5 configuration files were read. No mismatch/)],
  ]);
});

it.each([
  [['10.0.1.1', '10.0.2.1'], 'inconclusive'],
  [['10.0.2.1'], 'incident'],
])('needs only one entry of a search list to reach the gNB: %j', async (searched, verdict) => {
  expect((await judged(written({ 'gnb.yaml': gnb, 'ue.yaml': ue(1, 'internet', searched) }))).verdict).toBe(verdict);
});
