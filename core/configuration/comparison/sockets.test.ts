import { describe, expect, it } from 'vitest';
import { judged, written } from '../../../e2e/support/configuration';

const server = (link, host, port) =>
  `  ${link}:\n    server:\n      - address: ${host}\n${port ? `        port: ${port}\n` : ''}`;
const smf = (own, upf) =>
  `smf:\n${server('sbi', '127.0.0.4', 7777)}${server('pfcp', own)}    client:\n      upf:\n        - address: ${upf}\n`;
const upf = (n4, port, n3 = '10.0.3.7') => `upf:\n${server('pfcp', n4, port)}${server('gtpu', n3)}`;
const amf = (host) => `amf:\n${server('sbi', '127.0.0.5', 7777)}${server('ngap', host)}`;
const gnb = (own, n3 = own) =>
  `mcc: '999'\nmnc: '70'\nnci: '0x10'\nidLength: 32\ntac: 1\nlinkIp: ${own}\nngapIp: ${own}\ngtpIp: ${n3}\namfConfigs:\n  - address: 10.0.0.5\n    port: 38412\n`;

it.each([
  [{ 'smf.yaml': smf('10.0.0.4', '10.0.0.4'), 'upf.yaml': upf('10.0.0.4') }, 'upf.yaml', '10.0.0.4:8805'],
  [{ 'smf.yaml': smf('127.0.0.4', '127.0.0.4'), 'upf.yaml': upf('127.0.0.4') }, 'upf.yaml', '127.0.0.4:8805'],
  [{ 'gnb.yaml': gnb('10.0.3.7'), 'upf.yaml': upf('10.0.0.7') }, 'gnb.yaml', '10.0.3.7:2152'],
])('finds two programs on one socket, and makes up no address (%#)', async (files, file, endpoint) => {
  const { cause } = await judged(written(files));
  expect(cause).toMatchObject({ confidence: 'medium', setting: { file, wanted: null } });
  expect(cause.summary).toContain(`both listen on ${endpoint}`);
});

it.each([
  ['a gNB that calls from the address of its AMF', { 'gnb.yaml': gnb('10.0.0.5'), 'amf.yaml': amf('10.0.0.5') }],
  [
    'the loopback of what may be two hosts',
    { 'gnb.yaml': gnb('127.0.0.1'), 'upf.yaml': upf('127.0.0.7', 8805, '127.0.0.1') },
  ],
])('raises nothing for %s', async (_, files) => {
  expect((await judged(written(files))).verdict).toBe('inconclusive');
});

it('does not move a listener to where another listens', async () => {
  const { cause } = await judged(
    written({ 'smf.yaml': smf('10.0.0.4', '10.0.0.4'), 'upf.yaml': upf('10.0.0.4', 8806) }),
  );
  expect(cause).toMatchObject({ nf: 'smf', setting: { key: 'smf.pfcp.client.upf[0].port', wanted: '8806' } });
});

it('gives the line of the one that logs the socket as taken', async () => {
  const refusal =
    '01/02 03:04:05.678: [sock] ERROR: socket bind(2) [10.0.0.4]:8805 failed (98:Address already in use) (../lib/core/ogs-socket.c:114)\n';
  const files = { 'smf.yaml': smf('10.0.0.4', '10.0.0.4'), 'upf.yaml': upf('10.0.0.4'), 'smf.log': refusal };
  const { cause } = await judged(written(files));
  expect(cause).toMatchObject({
    nf: 'smf',
    category: 'address-in-use',
    setting: { key: 'smf.pfcp.server[0].address' },
  });
  expect(cause.summary).toContain('The SMF and the UPF both listen');
});

const caller = (nf, own, nrf) =>
  `${nf}:\n${server('sbi', own, 7777)}    client:\n      nrf:\n        - uri: http://${nrf}\n`;
const nrf = (host) => `nrf:\n${server('sbi', host, 7777)}`;

it('takes two NFs that call one peer on loopback to share a host', async () => {
  const files = Object.fromEntries(
    ['ausf', 'udm'].map((nf) => [`${nf}.yaml`, caller(nf, '127.0.0.9', '127.0.0.10:7777')]),
  );
  expect((await judged(written(files))).cause.summary).toContain('both listen on http://127.0.0.9:7777');
});

it("knows that a name is not the NRF's where it is another NF's", async () => {
  const files = (called) => ({
    'nrf.yaml': nrf('nrf.core'),
    'udm.yaml': caller('udm', 'udm.core', 'nrf.core:7777'),
    'ausf.yaml': caller('ausf', 'ausf.core', `${called}:7777`),
  });
  expect((await judged(written(files('udm.core')))).cause.setting).toMatchObject({ wanted: 'http://nrf.core:7777' });
  expect((await judged(written(files('alias.core')))).verdict).toBe('inconclusive');
});

describe('an NRF that nobody calls where it listens', () => {
  const settingWith = async (...called) => {
    const callers = called
      .map((_, at) => ['ausf', 'udm', 'pcf'][at])
      .map((nf, at) => [`${nf}.yaml`, caller(nf, `10.0.0.${at + 1}`, called[at])]);
    return (await judged(written({ 'nrf.yaml': nrf('10.0.0.10'), ...Object.fromEntries(callers) }))).cause.setting;
  };

  it('is moved to the host and the port on which they agree', async () => {
    expect(await settingWith('10.0.0.11:7778', '10.0.0.11:7778')).toMatchObject({
      file: 'nrf.yaml',
      wanted: '10.0.0.11',
      also: { 'nrf.sbi.server[0].port': '7778' },
    });
  });

  it('stays where it is if they do not agree', async () => {
    expect((await settingWith('10.0.0.11:7777', '10.0.0.11:7777', '10.0.0.12:7777')).file).not.toBe('nrf.yaml');
  });
});

describe('an AMF on loopback', () => {
  const local = gnb('127.0.0.1').replace('10.0.0.5', '127.0.1.100');

  it.each([
    ['10.0.0.21', '10.0.0.5'],
    ['10.244.1.7', null],
  ])(
    "is given the address that the gNB %s calls only if that is next door, and so no Service's",
    async (own, wanted) => {
      const { cause } = await judged(written({ 'amf.yaml': amf('127.0.1.100'), 'gnb.yaml': gnb(own) }));
      expect(cause.setting).toMatchObject({ file: 'amf.yaml', wanted });
    },
  );

  it('is not moved for one gNB, while another fits it as it is', async () => {
    const { verdict, notes } = await judged(
      written({ 'amf.yaml': amf('127.0.1.100'), 'far.yaml': gnb('10.0.0.21'), 'near.yaml': local }),
    );
    expect([verdict, notes[1]]).toEqual(['inconclusive', expect.stringMatching(/^Worth a look: The AMF listens/)]);
  });
});
