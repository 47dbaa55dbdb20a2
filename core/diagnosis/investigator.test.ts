import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testDesk } from '../../e2e/support/desk';
import { disguisedSupi, writeDisguised } from '../../e2e/support/disguise';
import {
  capturesIn,
  ipPacketsOf,
  pcap,
  protocolOf,
  saved,
  TCP,
  transportOf,
  withSctpData,
} from '../../e2e/support/packets';
import { RECORDINGS, ROOT, recording, recordingNames, truthOf } from '../../e2e/support/recordings';
import { scratch } from '../../e2e/support/scratch';
import { evaluate } from '../eval/evaluate';
import { gatherHere } from '../gathering/gather-job';
import { withSubscribers } from '../incident/published';
import { triage } from '../intake';
import { measureBaseline } from '../intake/detection';
import { withoutColours } from '../logs/lines';
import { investigate } from './investigator';

async function diagnose(paths, baseline = null) {
  const { facts, members } = await gatherHere({ paths, baseline });
  return { facts, ...withSubscribers(investigate(facts), members) };
}

const answerOf = ({ facts, root_cause: { nf, category, affected_supis, remedy }, other_causes }) => ({
  verdict: facts.verdict,
  nf,
  category,
  affected_supis,
  remedy: remedy.kind,
  others: other_causes.map(({ nf }) => nf),
});
const names = recordingNames().filter((name) => name !== 'load');
const faults = names.filter((name) => truthOf(name).faulty_nf);
const missed = ({ cases }) => cases.filter(({ right }) => !right);
const startOf = (name) => truthOf(name).capture_window.start;
/** Moves a recording to another's time, on addresses and identities of its own. */
const alongside = (name, other, delay = 0) => ({
  msin: '1212',
  network: 4,
  ports: {},
  seconds: Math.round(startOf(other) - startOf(name) + delay),
  zoneSeconds: 0,
});
const AS_IT_IS = { msin: '0000', network: 0, ports: {}, seconds: 0, zoneSeconds: 0 };

describe('the lab recordings', () => {
  it('each get the right element, action and subscribers, and cite the labelled evidence', async () => {
    const evaluation = await evaluate(RECORDINGS, ROOT, gatherHere);
    expect([evaluation.cases.length, missed(evaluation)]).toEqual([23, []]);
  });

  it('do so from the packets alone, but for subscribers whom only a log names', async () => {
    const evaluation = await evaluate(RECORDINGS, ROOT, gatherHere, { withLogs: false });
    const onlyUnnamed = { element: true, action: true, citations: true, subscribers: false };
    expect(missed(evaluation)).toMatchObject([
      { name: 'ng_setup_failure', ...onlyUnnamed },
      { name: 'suci_key_mismatch', ...onlyUnnamed },
    ]);
  });

  it.each(faults)(
    '%s has one cause, which its logs alone give too, and every cited line is in its file',
    async (name) => {
      const { faulty_nf, also_accepted_faulty_nfs = [], affected_supis } = truthOf(name);
      const [whole, logs] = [await diagnose([recording(name)]), await diagnose([recording(name, 'logs')])];
      expect([whole.other_causes, logs.other_causes, whole.facts.dropped]).toEqual([[], [], 0]);
      expect([faulty_nf, ...also_accepted_faulty_nfs]).toContain(logs.root_cause.nf);
      expect(logs.root_cause.affected_supis).toEqual(affected_supis.toSorted());
      for (const { file, line, text } of whole.facts.evidence
        .flatMap(({ citations }) => citations)
        .filter((each) => 'line' in each)) {
        expect(withoutColours(readFileSync(recording(name, file), 'utf8')).split('\n')[line - 1]).toBe(text);
      }
    },
  );

  it.each(names)(
    '%s gets the same answer with other addresses, ports, identities, zone and file order',
    async (name) => {
      const disguise = {
        msin: '2101',
        network: 3,
        ports: { 7777: 8123, 38412: 40_412, 8805: 9905 },
        seconds: 86_400 * 40,
        zoneSeconds: -(3 * 3600 + 1800),
      };
      const folder = scratch();
      writeDisguised(name, folder, disguise);
      const expected = answerOf(await diagnose([recording(name)]));
      expect(answerOf(await diagnose([folder]))).toEqual({
        ...expected,
        affected_supis: expected.affected_supis.map((supi) => disguisedSupi(supi, disguise)),
      });
    },
  );

  it.each(faults)("%s gets the same answer with a healthy recording's traffic mixed in", async (name) => {
    const folder = scratch();
    writeDisguised(name, folder, AS_IT_IS);
    writeDisguised('golden_resync', folder, alongside('golden_resync', name, 4), 'other-');
    const { nf, affected_supis, remedy } = answerOf(await diagnose([recording(name)]));
    // With two gNBs in view, the one file that a target has for a gNB may be the healthy one's.
    const expected = { nf, affected_supis, remedy: nf === 'gnb' ? 'manual' : remedy, others: [] };
    expect(answerOf(await diagnose([folder]))).toMatchObject(expected);
  });
});

describe('two independent faults', () => {
  it.each([
    ['n4_upf_timeout', 'auth_failure'],
    ['pdu_session_reject_other', 'registration_reject'],
    ['ausf_down', 'pdu_session_reject_other_unknown_dnn'],
    ['suci_key_mismatch', 'auth_failure'],
    ['sbi_nssf_reject', 'ausf_down'],
  ])('%s and %s are two causes, each with its own subscribers', async (first, second) => {
    const [folder, disguise] = [scratch(), alongside(second, first, 2)];
    writeDisguised(first, folder, AS_IT_IS);
    writeDisguised(second, folder, disguise, 'other-');
    const { root_cause, other_causes } = await diagnose([folder]);
    const expected = [
      [truthOf(first).faulty_nf, truthOf(first).affected_supis],
      [truthOf(second).faulty_nf, truthOf(second).affected_supis.map((supi) => disguisedSupi(supi, disguise))],
    ];
    expect([root_cause, ...other_causes].map(({ nf, affected_supis }) => [nf, affected_supis]).sort()).toEqual(
      expected.sort(),
    );
  });

  it('queue one proposal each', async () => {
    const folder = scratch();
    writeDisguised('n4_upf_timeout', folder, AS_IT_IS);
    writeDisguised('auth_failure', folder, alongside('auth_failure', 'n4_upf_timeout'), 'other-');
    const { incident } = await triage(testDesk(), { paths: [folder] });
    expect([incident.proposal.action, incident.next_proposals]).toEqual([
      'restart_nf',
      [{ action: 'reseed_subscriber', args: { imsi: '999701212000002' } }],
    ]);
  });
});

describe('with part of the evidence', () => {
  it("can't tell who stands behind a Registration reject 90 on N2 alone, and says what to collect", async () => {
    const n2 = ipPacketsOf(capturesIn(recording('ausf_down'))).filter((packet) => protocolOf(packet) === 132);
    const { root_cause } = await diagnose([saved(scratch(), 'n2.pcap', pcap(n2))]);
    expect(root_cause).toMatchObject({
      nf: null,
      confidence: 'low',
      collect: [expect.stringContaining('SBI'), expect.stringContaining('AUSF')],
    });
    expect(root_cause.rivals.map(({ nf }) => nf)).toContain('ausf');
  });

  it.each(faults)('is never confidently wrong about %s from any one plane', async (name) => {
    const { faulty_nf, also_accepted_faulty_nfs = [] } = truthOf(name);
    const [packets, folder] = [ipPacketsOf(capturesIn(recording(name))), scratch()];
    for (const [protocol, own] of Map.groupBy(packets, protocolOf)) {
      const { root_cause } = await diagnose([saved(folder, `${protocol}.pcap`, pcap(own))]);
      expect(
        root_cause.confidence !== 'high' || [faulty_nf, ...also_accepted_faulty_nfs].includes(root_cause.nf),
        `${protocol}: ${root_cause.summary}`,
      ).toBe(true);
    }
  });

  it('does not count a procedure that is still within its timer when the capture ends', async () => {
    const packets = ipPacketsOf(capturesIn(recording('n4_upf_timeout')));
    const asked = packets.findLast(
      (packet, at) =>
        protocolOf(packet) === 17 &&
        transportOf(packet)[9] === 50 &&
        packets.slice(0, at).filter((each) => protocolOf(each) === 17 && transportOf(each)[9] === 50).length === 1,
    );
    const { facts } = await diagnose([
      saved(scratch(), 'x.pcap', pcap(packets.filter(({ time }) => time < asked.time + 1))),
    ]);
    expect(facts.verdict).toBe('healthy');
    expect(facts.notes.join()).toMatch(/still within the protocol's timer/);
  });

  it('does not call a network healthy when ciphering hides what became of a session request', async () => {
    const folder = scratch();
    const n2 = ipPacketsOf(capturesIn(recording('golden_ciphered_midstream'))).filter(
      (packet) => protocolOf(packet) === 132,
    );
    const isSetUp = (packet) => /0000003c[02]01d/.test(packet.bytes.toString('hex'));
    // Without its SACKs, nothing tells that the set-up was taken out.
    const data = withSctpData(n2, (chunk) => [chunk]).filter((packet) => transportOf(packet)[12] === 0);
    const { facts } = await diagnose([saved(folder, 'x.pcap', pcap(data.filter((packet) => !isSetUp(packet))))]);
    expect([facts.verdict, facts.notes[0]]).toEqual(['inconclusive', expect.stringContaining('NAS is ciphered')]);
  });
});

describe('a slow hop', () => {
  /** Holds back every answer of one address, and with it everything that comes later. */
  const delayed = (address, seconds) => {
    let added = 0;
    const source = Buffer.from(address.split('.').map(Number));
    const packets = ipPacketsOf(capturesIn(recording('golden_resync'))).map((packet) => {
      if (
        protocolOf(packet) === TCP &&
        source.equals(packet.bytes.subarray(12, 16)) &&
        packet.bytes.readUInt16BE(20) === 7777 &&
        packet.bytes.length > 52
      )
        added += seconds;
      return { ...packet, time: packet.time + added };
    });
    return saved(scratch(), 'slow.pcap', pcap(packets));
  };

  it.each(['udr', 'pcf'])('at the %s is named against the baseline, and raises nothing without one', async (nf) => {
    const slow = delayed(truthOf('golden_resync').nf_addresses[nf], 0.08);
    const baseline = await measureBaseline(gatherHere, capturesIn(recording('golden_resync')));
    expect(answerOf(await diagnose([slow], baseline))).toMatchObject({
      verdict: 'incident',
      nf,
      category: 'slow-hop',
      remedy: 'manual',
    });
    expect((await diagnose([slow])).facts.verdict).toBe('healthy');
  });
});

describe('the log-only reports', () => {
  it('name the labelled element and cite a telling line, or keep it as a rival, or find the signalling healthy', async () => {
    const { cases, confidently_wrong } = await evaluate(join(ROOT, 'e2e/reports'), ROOT, gatherHere);
    const others = cases.filter(({ element, citations }) => !element || citations === false);
    expect([cases.length, confidently_wrong]).toEqual([41, 0]);
    expect(
      others.map(({ name, expected, answer, rivals }) => [name, rivals.includes(expected) ? 'rival' : answer]),
    ).toEqual([
      ['f5gc-sqn-reset-by-edit', 'rival'],
      ['f5gc-stale-nrf-profile', 'rival'],
      ['o5gs-ngsetup-edit-not-loaded', 'rival'],
      ['o5gs-no-nat-on-n6', 'healthy'],
      ['sdcore-amf-stops-taking-config', 'rival'],
    ]);
    expect(cases.filter(({ answer }) => answer.includes('+'))).toEqual([]);
  });
});

it('draws nothing from a file of labels that lies beside the evidence', async () => {
  const folder = scratch();
  writeDisguised('golden', folder, AS_IT_IS);
  saved(folder, 'truth.json', JSON.stringify({ lines: ['panic: runtime error', 'Address already in use'] }, null, 1));
  expect((await diagnose([folder])).facts.verdict).toBe('healthy');
});
