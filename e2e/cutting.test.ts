// However a capture is cut into consecutive files, the answer is the same.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { triage } from '../core/intake';
import { answerText } from './support/answer';
import { testDesk } from './support/desk';
import { capturesIn, ipPacketsOf, pcap, recordsOf, saved } from './support/packets';
import { ROOT, recording, truthOf } from './support/recordings';
import { scratch } from './support/scratch';

/** Cuts each capture point's packets at its places, and gives the whole answer with each frame's number before the cut. */
async function answerToPoints(points) {
  const [folder, skipped] = [scratch(), new Map()];
  for (const { point, header, records, cuts } of points) {
    for (const [at, start] of [0, ...cuts].entries()) {
      // The names sort in another order than the times.
      const name = `${point}-${(at * 7) % 10}-${at}.pcap`;
      saved(folder, name, Buffer.concat([header, ...records.slice(start, cuts[at])]));
      skipped.set(name, { point, start });
    }
  }
  const result = await triage(testDesk(), { paths: [folder] });
  const renumbered = JSON.parse(JSON.stringify(result), (_, value) => {
    const part = value?.frame && skipped.get(value.file);
    return part ? { ...value, file: part.point, frame: value.frame + part.start } : value;
  });
  return answerText(renumbered).replace(/-\d-\d+\.pcap/g, '');
}

const answerTo = (packets, cuts) => answerToPoints([{ point: 'all', ...recordsOf(pcap(packets)), cuts }]);

const cutsIn = (packets) =>
  fc
    .uniqueArray(fc.noBias(fc.integer({ min: 1, max: packets.length - 1 })), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    })
    .map((chosen) => chosen.toSorted((a, b) => a - b));

it.each([
  ['golden_resync', 'Verdict: healthy'],
  ['auth_failure', 'Verdict: incident'],
  ['n4_upf_timeout', 'element: upf'],
  ['sbi_udm_timeout', 'element: udm'],
  ['registration_timeout', 'element: amf'],
])('answers %s in the same way wherever it is cut', async (name, gist) => {
  const packets = ipPacketsOf(capturesIn(recording(name)));
  const whole = await answerTo(packets, []);
  expect(whole).toContain(gist);
  const property = fc.asyncProperty(cutsIn(packets), async (cuts) => {
    expect(await answerTo(packets, cuts)).toBe(whole);
  });
  await fc.assert(property, { seed: 13, numRuns: 4, endOnFailure: true });
});

it.each([
  'n3-fragments-dropped',
  'n6-upload-black-hole',
  'n3-downlink-cut',
  'upf-lossy',
  'dns-filtered',
  'healthy-two-gnbs',
])("answers the user plane's %s in the same way wherever each capture point is cut", async (name) => {
  const folder = join(ROOT, 'e2e/user-plane', name);
  const points = readdirSync(folder)
    .filter((file) => file.endsWith('.gz'))
    .map((file) => {
      const whole = gunzipSync(readFileSync(join(folder, file)));
      return { point: basename(file, '.pcap.gz'), ...recordsOf(whole), cuts: [] };
    });
  const whole = await answerToPoints(points);
  expect(whole).toContain(name.startsWith('healthy') ? 'Verdict: healthy' : 'Verdict: incident');
  const property = fc.asyncProperty(fc.tuple(...points.map(({ records }) => cutsIn(records))), async (cuts) => {
    expect(await answerToPoints(points.map((each, at) => ({ ...each, cuts: cuts[at] })))).toBe(whole);
  });
  await fc.assert(property, { seed: 13, numRuns: 3, endOnFailure: true });
});

it('finds a dead AMF on N2 in files of five seconds, as editcap -i 5 cuts them, and in files of one packet', async () => {
  const packets = ipPacketsOf([recording('registration_timeout', 'n2.pcap')]);
  const whole = await answerTo(packets, []);
  expect(whole).toContain(`element: ${truthOf('registration_timeout').faulty_nf}`);
  const periodOf = ({ time }) => Math.floor((time - packets[0].time) / 5);
  const everyPlace = [...packets.keys()].slice(1);
  const periods = everyPlace.filter((at) => periodOf(packets[at]) !== periodOf(packets[at - 1]));
  expect(periods.length).toBeGreaterThan(2);
  for (const cuts of [periods, everyPlace]) expect(await answerTo(packets, cuts)).toBe(whole);
});

describe('a dead AMF in files that are cut at quiet times, and not named as a set', () => {
  const packets = ipPacketsOf([recording('registration_timeout', 'n2.pcap')]);
  const starts = [...packets.keys()].filter((at) => at === 0 || packets[at].time - packets[at - 1].time >= 2);
  const parts = starts.map((start, at) => packets.slice(start, starts[at + 1]));
  function answerToParts(files) {
    const folder = scratch();
    for (const [at, part] of files.entries()) saved(folder, `part${at}.pcap`, pcap(part));
    return triage(testDesk(), { paths: [folder] });
  }

  it("is found, since SCTP's numbers show that nothing lies between them", async () => {
    const gistOf = (result) => answerText(result).replace(/part\d+\.pcap\S*( frame \d+)?/g, '');
    const [whole, cut] = [await answerToParts([packets]), await answerToParts(parts)];
    expect(parts.length).toBeGreaterThan(2);
    expect(gistOf(cut)).toContain('element: amf');
    expect(gistOf(cut)).toBe(gistOf(whole));
  });

  it('is not called healthy where chunks are missing between them', async () => {
    const { verdict, notes } = await answerToParts([packets.slice(0, 30), packets.slice(42, 44)]);
    expect([verdict, notes[0]]).toEqual(['inconclusive', expect.stringContaining('still waiting for the core')]);
  });

  it('is not made of a request whose acknowledgement and answer fell between them', async () => {
    const { verdict } = await answerToParts([packets.slice(0, 9), packets.slice(32, 38)]);
    expect(verdict).toBe('inconclusive');
  });
});
