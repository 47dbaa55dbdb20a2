// Faults that look like another: the element that only waits, the stale connection, the pool that is not empty.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../e2e/support/recordings';
import { gatherHere } from '../gathering/gather-job';
import { investigate } from './investigator';

const FAULTS = join(ROOT, 'e2e/faults');

async function causesIn(name, keep) {
  const paths = readdirSync(join(FAULTS, name))
    .filter((entry) => keep.test(entry))
    .map((entry) => join(FAULTS, name, entry));
  const { root_cause, other_causes } = investigate((await gatherHere({ paths, baseline: null })).facts);
  return [root_cause, ...other_causes].map(({ nf, category, remedy }) => `${nf} ${category} ${remedy.kind}`).join(', ');
}

// The causes from everything, and then from the logs alone where they show less. Null is where logs cannot tell.
const CASES = [
  ['udm-path-blocked', 'udm blocked-path manual', null],
  ['pcf-path-blocked', 'pcf blocked-path manual', null],
  ['n4-path-blocked', 'upf blocked-path manual'],
  ['scp-frozen', 'scp silent-peer restart'],
  [
    'udm-frozen-and-callers-crash',
    'udm silent-peer restart, ausf crash restart, amf crash restart',
    'udm missing-nf restart, ausf crash restart, amf crash restart',
  ],
  ['amf-killed', 'amf missing-nf restart'],
  ['udm-killed', 'udm missing-nf restart'],
  ['udm-restarted', 'udm restarted-peer manual'],
  ['amf-restarted', 'amf restarted-peer manual'],
  ['upf-address-wrong', 'smf wrong-address config'],
  ['ausf-has-wrong-nrf-address', 'ausf cut-off-from-nrf config'],
  ['smf-has-wrong-nrf-address', 'smf cut-off-from-nrf config'],
  ['upf-lacks-subnet', 'upf dnn-without-subnet config'],
  ['phone-lacks-algorithms', 'ue security-algorithms manual'],
  [
    'pcf-frozen-and-unknown-subscriber',
    'pcf silent-peer restart, udr unknown-subscriber reseed',
    'pcf missing-nf restart, udr unknown-subscriber reseed',
  ],
  ['smf-limit-too-low', 'smf resource-exhausted config'],
  ['smf-profile-lacks-dnn', 'smf nf-profile-mismatch config'],
  ['ipv6-only-subscription', 'udr address-not-served manual', null],
  ['phone-slice-wrong', 'ue amf-selection manual'],
  ['op-for-opc', 'udr key-mismatch reseed'],
  ['subscription-without-slice', 'udr incomplete-subscriber reseed'],
  [
    'subscription-slice-wrong',
    'udr slice-mismatch reseed, ue crash manual',
    'udr slice-mismatch manual, ue crash manual',
  ],
].map(([name, whole, logs = whole]) => ({ name, whole, logs }));

describe.each(CASES)('$name', ({ name, whole, logs }) => {
  it(`is ${whole}`, async () => expect(await causesIn(name, /pcap|logs/)).toBe(whole));
  if (logs) it(`is ${logs} from its logs`, async () => expect(await causesIn(name, /logs/)).toBe(logs));
});

it('has an expectation for every recording', () => {
  expect(CASES.map(({ name }) => name).sort()).toEqual(readdirSync(FAULTS).filter((name) => !name.endsWith('.md')));
});

it('leads with the frozen element, and not those that died waiting for it, from packets alone', async () => {
  expect(await causesIn('udm-frozen-and-callers-crash', /pcap/)).toMatch(/^udm silent-peer restart, /);
});

it('counts a subscriber once, whom the AMF knows by SUCI and the UDR by SUPI', async () => {
  const { facts } = await gatherHere({ paths: [join(FAULTS, 'pcf-frozen-and-unknown-subscriber')], baseline: null });
  expect(investigate(facts).other_causes).toMatchObject([{ affected_count: 1, affected_concealed: 0 }]);
});
