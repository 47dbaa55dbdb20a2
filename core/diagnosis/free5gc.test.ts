// A second core. What each recording's injected fault has to come out as, with no other cause beside it unless one is listed.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../e2e/support/recordings';
import { gatherHere } from '../gathering/gather-job';
import { investigate } from './investigator';

const FOLDER = join(ROOT, 'e2e/free5gc');

async function factsOf(name) {
  const paths = ['all.pcapng.gz', 'logs'].map((entry) => join(FOLDER, name, entry));
  return (await gatherHere({ paths, baseline: null })).facts;
}

const CAUSES = {
  'address-pool-exhausted': 'smf pool-exhausted config',
  'ausf-killed': 'ausf dead-peer restart',
  'ausf-nrf-port-wrong': 'ausf cut-off-from-nrf config',
  'dnn-not-served': 'smf dnn-not-served config',
  'dnn-not-subscribed': 'udr subscription-mismatch manual',
  'gnb-tac-mismatch': 'gnb plmn-tac-mismatch manual',
  'integrity-algorithm-mismatch': 'ue security-algorithms manual',
  'mongodb-down': 'mongodb database restart',
  'n4-blocked': 'upf blocked-path manual',
  'nrf-killed': 'nrf dead-peer restart',
  'oauth-nrf-cert-wrong': 'udm access-token config',
  'pcf-killed': 'pcf dead-peer restart',
  'slice-not-subscribed': 'udr slice-mismatch manual',
  'smf-frozen': 'smf silent-peer restart',
  'smf-register-address-wrong': 'smf wrong-address config',
  'smf-startup-abort': 'smf invalid-config config',
  'smf-upf-address-wrong': 'smf wrong-address config',
  'subscriber-opc-wrong': 'udr key-mismatch reseed',
  'subscriber-unknown': 'udr unknown-subscriber reseed',
  'suci-key-mismatch': 'udm suci-key config, udm restarted-peer manual',
  'udm-frozen': 'udm silent-peer restart',
  'udm-udr-path-blocked': 'udr unreachable-peer manual',
  'udr-tls-mismatch': 'udr cut-off-from-nrf config',
  'upf-restarted': 'upf restarted-peer manual',
};

it.each(Object.entries(CAUSES))('%s is %s', async (name, causes) => {
  const { root_cause, other_causes } = investigate(await factsOf(name));
  const all = [root_cause, ...other_causes].map(({ nf, category, remedy }) => `${nf} ${category} ${remedy.kind}`);
  expect(all.join(', ')).toBe(causes);
});

const HEALTHY = ['healthy-oauth-ciphered', 'healthy-two-slices'];

it.each(HEALTHY)('%s is healthy', async (name) => {
  expect((await factsOf(name)).verdict).toBe('healthy');
});

it('has an expectation for every recording', () => {
  const names = readdirSync(FOLDER).filter((name) => !name.endsWith('.md'));
  expect([...Object.keys(CAUSES), ...HEALTHY].sort()).toEqual(names);
});
