// The defects of a capture are not the network's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { investigate } from '../core/diagnosis/investigator';
import { gatherHere } from '../core/gathering/gather-job';
import { doubled, lossy, oneWay, skewed, snapped, translated } from './support/damage';
import { capturesIn, ipPacketsOf, pcap, protocolOf, SCTP, saved, TCP, UDP, withSctpData } from './support/packets';
import { ROOT, recording, recordingNames, truthOf } from './support/recordings';
import { scratch } from './support/scratch';

const packetsOf = (name) => ipPacketsOf(capturesIn(recording(name)));

async function answerTo(files) {
  const folder = scratch();
  const paths = files.map((packets, at) => saved(folder, `${at}.pcap`, pcap(packets)));
  const { facts } = await gatherHere({ paths, baseline: null });
  const { nf, confidence, remedy, affected_count } = investigate(facts).root_cause;
  const answer = { verdict: facts.verdict, nf, confidence, remedy: remedy.kind, affected_count };
  return { answer, notes: facts.notes.join('\n'), kpis: facts.kpis };
}

const HIDING = [
  ['0.5% lost', lossy(0.005, 1)],
  ['5% lost', lossy(0.05, 2)],
  ['5% lost in bursts', lossy(0.05, 3, 20)],
  ['only requests', oneWay(true)],
  ['only answers', oneWay(false)],
  ['a snap length of 96', snapped(96)],
  ['a snap length of 200', snapped(200)],
];
const HARMLESS = [
  ['every packet twice', doubled],
  ['a translated AMF', translated],
  ['N2 two seconds ahead', skewed(SCTP, 2)],
  ['SBI two hours ahead', skewed(TCP, 7200)],
  ['N4 two seconds behind', skewed(UDP, -2)],
];

describe.each(recordingNames().filter((name) => name !== 'load'))('%s', (name) => {
  const { faulty_nf, also_accepted_faulty_nfs = [] } = truthOf(name);

  it('gets no harmful answer from a capture that hides part of it', async () => {
    const packets = packetsOf(name);
    for (const [damage, apply] of HIDING) {
      const { verdict, nf, confidence, remedy } = (await answerTo(apply(packets))).answer;
      expect(verdict, damage).not.toBe(faulty_nf ? 'healthy' : 'incident');
      if (![faulty_nf, ...also_accepted_faulty_nfs].includes(nf))
        expect([confidence === 'high', remedy], damage).toEqual([false, 'manual']);
    }
  });

  it('gets the same answer from a capture that hides nothing', async () => {
    const packets = packetsOf(name);
    const { answer } = await answerTo([packets]);
    for (const [damage, apply] of HARMLESS) expect((await answerTo(apply(packets))).answer, damage).toEqual(answer);
  });
});

it.each([0.001, 0.01, 0.05])('raises nothing on a busy core whose capture drops %s of its packets', async (share) => {
  const load = saved(scratch(), 'load', gunzipSync(readFileSync(recording('load', 'all.pcapng.gz'))));
  const { answer, kpis } = await answerTo(lossy(share, 4)(ipPacketsOf([load])));
  expect(answer.verdict).not.toBe('incident');
  expect(kpis.causes).toEqual({});
  expect(kpis.procedures.registration.attempts).toBeGreaterThan(100);
});

it.each([
  ['mongodb_down', 'N2', 3],
  ['pcf_down', 'SBI', 0.5],
])('does not call %s healthy where the capture was blind while it failed, as %s shows', async (name, plane, after) => {
  const packets = packetsOf(name);
  const { facts } = await gatherHere({ paths: capturesIn(recording(name)), baseline: null });
  const times = facts.evidence.filter(({ alarm }) => alarm).map(({ time }) => time);
  const lastOfN2 = plane === 'SBI' ? packets.findLast((each) => protocolOf(each) === SCTP).time : 0;
  const [from, to] = [Math.min(...times) - 3, Math.max(lastOfN2, ...times) + after];
  const { answer, notes } = await answerTo([packets.filter(({ time }) => time < from || time > to)]);
  expect(answer.verdict).toBe('inconclusive');
  expect(notes).toContain(`lacks too much of ${plane}`);
});

it('still names a silent UPF in a capture that drops packets, less surely', async () => {
  const { answer } = await answerTo(lossy(0.02, 5)(packetsOf('n4_upf_timeout')));
  expect(answer).toMatchObject({ nf: 'upf', confidence: 'medium', remedy: 'restart' });
});

it.each([
  [lossy(0.2, 2), /drops packets: it lacks \d+ packets? of N2/],
  [oneWay(true), /Only one direction of N2 was captured: nothing is seen of what the AMF sends/],
  [oneWay(false), /nothing is seen of what the gNB [\d.]+ sends/],
  [snapped(96), /snap length cut the signalling short/],
  [doubled, /packets were captured twice/],
  [translated, /answers from another address/],
  [skewed(TCP, 7200), /is 7,200 s ahead of the other captures/],
  [skewed(UDP, -2), /is 2 s behind/],
])('states the defect that it measures: %#', async (apply, note) => {
  expect((await answerTo(apply(packetsOf('golden')))).notes).toMatch(note);
});

it('states no defect of a whole capture', async () => {
  const { notes } = await answerTo(skewed(TCP, 0)(packetsOf('golden')));
  expect(notes).not.toMatch(/drops|direction|snap|twice|another address|clock/);
});

it('takes a capture that was filtered for NGAP as whole', async () => {
  const hasData = (packet) => withSctpData([packet], (chunk) => [chunk]).some(({ bytes }) => bytes[32] === 0);
  const { answer, notes } = await answerTo([
    packetsOf('golden').filter((packet) => protocolOf(packet) !== SCTP || hasData(packet)),
  ]);
  expect([answer.verdict, /drops/.test(notes)]).toEqual(['healthy', false]);
});

it('reads a simulator that gives every chunk the same TSN', async () => {
  const n2 = packetsOf('golden').filter((packet) => protocolOf(packet) === SCTP);
  const constant = withSctpData(n2, (chunk) => [chunk.fill(0, 4, 8)]).filter(({ bytes }) => bytes[32] === 0);
  expect((await answerTo([constant])).kpis.procedures).toEqual((await answerTo([n2])).kpis.procedures);
});

it('reads the modified pcap format', async () => {
  const plain = pcap(packetsOf('auth_failure'));
  const parts = [Buffer.from('34cdb2a1', 'hex'), plain.subarray(4, 24)];
  for (let at = 24; at < plain.length; at += 16 + plain.readUInt32LE(at + 8))
    parts.push(
      plain.subarray(at, at + 16),
      Buffer.alloc(8),
      plain.subarray(at + 16, at + 16 + plain.readUInt32LE(at + 8)),
    );
  const { facts } = await gatherHere({ paths: [saved(scratch(), 'x', Buffer.concat(parts))], baseline: null });
  expect(facts.kpis).toEqual((await answerTo([packetsOf('auth_failure')])).kpis);
});

it.each([
  ['N2', SCTP],
  ['SBI', TCP],
])('takes no capture of %s that was stopped before the others for an outage', async (_, protocol) => {
  const packets = packetsOf('golden');
  const planeOf = (wanted) => packets.filter((each) => protocolOf(each) === wanted);
  const [own, others] = [planeOf(protocol), [SCTP, TCP, UDP].filter((each) => each !== protocol).map(planeOf)];
  for (let part = 2; part < 25; part += 2) {
    const { answer } = await answerTo([own.slice(0, Math.floor((own.length * part) / 25)), ...others]);
    expect(answer.verdict, `${part} of 25`).not.toBe('incident');
  }
});

// free5GC opens a connection for nearly every call, so what is left out leaves no hole in TCP.
const ofFree5gc = (name) =>
  ipPacketsOf([saved(scratch(), 'all', gunzipSync(readFileSync(join(ROOT, 'e2e/free5gc', name, 'all.pcapng.gz'))))]);

it('takes no file that is missing from a rotated set for a silent peer', async () => {
  const packets = ofFree5gc('healthy-two-slices');
  const [sbi, n2, n4] = [TCP, SCTP, UDP].map((wanted) => packets.filter((each) => protocolOf(each) === wanted));
  const at = (percent) => Math.floor((sbi.length * percent) / 100);
  for (const percent of [15, 30, 45, 60, 75]) {
    const { answer } = await answerTo([n2, n4, sbi.slice(0, at(percent)), sbi.slice(at(percent + 20))]);
    expect(answer.verdict, `from ${percent}%`).not.toBe('incident');
  }
});

it('takes no restart between two recordings for the loss of the sessions in the first', async () => {
  const [one, other] = ['healthy-two-slices', 'healthy-oauth-ciphered'].map(ofFree5gc);
  const shift = one.at(-1).time + 600 - other[0].time;
  const { answer } = await answerTo([one, other.map((each) => ({ ...each, time: each.time + shift }))]);
  expect(answer.verdict).toBe('healthy');
});
