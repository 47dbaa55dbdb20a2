// However a capture is cut into consecutive files, the answer is the same.
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { triage } from '../core/intake';
import { answerText } from './support/answer';
import { testDesk } from './support/desk';
import { capturesIn, ipPacketsOf, pcap, saved } from './support/packets';
import { recording, truthOf } from './support/recordings';
import { scratch } from './support/scratch';

/** The whole answer, with each frame under the number that it has in the uncut capture. `cuts` ascend. */
async function answerTo(packets, cuts) {
  const [folder, skipped] = [scratch(), new Map()];
  for (const [at, start] of [0, ...cuts].entries()) {
    // The names sort in another order than the times.
    const name = `${(at * 7) % 10}-${at}.pcap`;
    saved(folder, name, pcap(packets.slice(start, cuts[at])));
    skipped.set(name, start);
  }
  const result = await triage(testDesk(), { paths: [folder] });
  const renumbered = JSON.parse(JSON.stringify(result), (_, value) =>
    value?.frame && skipped.has(value.file)
      ? { ...value, file: 'whole', frame: value.frame + skipped.get(value.file) }
      : value,
  );
  return answerText(renumbered);
}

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
  const cuts = fc.uniqueArray(fc.noBias(fc.integer({ min: 1, max: packets.length - 1 })), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
  });
  const property = fc.asyncProperty(cuts, async (chosen) => {
    expect(
      await answerTo(
        packets,
        chosen.toSorted((a, b) => a - b),
      ),
    ).toBe(whole);
  });
  await fc.assert(property, { seed: 13, numRuns: 4, endOnFailure: true });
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
