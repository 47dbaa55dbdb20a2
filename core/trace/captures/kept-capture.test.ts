import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { capturesIn, ipPacketsOf, pcap, pcapngSection, saved } from '../../../e2e/support/packets';
import { recording } from '../../../e2e/support/recordings';
import { scratch } from '../../../e2e/support/scratch';
import { withSecrets } from '../../../e2e/support/tls';
import { followCaptures } from '../../flows/following';
import { choresBy, Errands } from '../../work/errands';
import { CaptureWriter } from './writer';

const SECRET = '5e'.repeat(48);
const PRIVATE = 'what a subscriber sent';
const KEY = /"kausf":\s*"[0-9a-f]{8}/i;

/** UDP between two hosts that are no part of the core. */
function stranger(time) {
  const bytes = Buffer.from(`4500003200000000401100000a2d0002080808089c400035001e0000`, 'hex');
  return { time, bytes: Buffer.concat([bytes, Buffer.from(PRIVATE)]) };
}

const signalling = ipPacketsOf(capturesIn(recording('n4_upf_timeout')));
const mixed = signalling.flatMap((packet, at) => (at % 9 === 0 ? [packet, stranger(packet.time)] : [packet]));
const section = (packets, place) =>
  withSecrets(pcapngSection(packets, false, [6]), `CLIENT_RANDOM ${'01'.repeat(32)} ${SECRET}\n`, place);
const snapped = ({ time, bytes }) => {
  const at = bytes.toString('latin1').search(KEY);
  return { time, bytes: at < 0 ? bytes : bytes.subarray(0, at + 30), length: bytes.length };
};
const half = mixed.length >> 1;

const CAPTURES = {
  'other traffic': pcap(mixed),
  'blocks of secrets': Buffer.concat([section(mixed.slice(0, half), 'first'), section(mixed.slice(half), 'last')]),
  'keys that the snap length cut': pcap(mixed.map(snapped)),
  'damage at its end': Buffer.concat([pcap(mixed), Buffer.alloc(16, 255), Buffer.from(PRIVATE)]),
};

/** Gives the trace's files, and where each part began with what the copy held after it. */
async function kept(bytes, partBytes) {
  const [trace, errands, parts] = [scratch(), new Errands(), []];
  const files = [{ name: 'all.pcap', path: saved(scratch(), 'all.pcap', bytes) }];
  const copy = async (part) => {
    await choresBy((errand) => errands.run(errand)).copy(part);
    parts.push({ start: part.start, held: readFileSync(part.to, 'latin1') });
  };
  const { writer, read } = followCaptures(files, () => new CaptureWriter(trace, files, copy, partBytes));
  await writer.keep(read);
  const names = globSync(['all.pcap', '.all.pcap.original', '.index/stretches*'], { cwd: trace });
  return { parts, files: Object.fromEntries(names.map((name) => [name, readFileSync(join(trace, name), 'hex')])) };
}

it.each(Object.keys(CAPTURES))('keeps the same of a capture with %s, in parts as at once', async (name) => {
  const bytes = CAPTURES[name];
  expect(bytes.toString('latin1')).toMatch(KEY);
  const whole = await kept(bytes, Number.POSITIVE_INFINITY);
  expect(whole.parts).toHaveLength(1);
  expect(Object.keys(whole.files).length).toBeGreaterThan(2);
  for (const count of [5, 17, 60]) {
    const { files, parts } = await kept(bytes, Math.floor(bytes.length / count));
    expect(parts.length).toBeGreaterThan(2);
    expect(files).toEqual(whole.files);
    for (const { held } of parts)
      expect([held.includes(SECRET), held.includes(PRIVATE), KEY.test(held)]).toEqual([false, false, false]);
  }
});

it('copies again from the start only if a connection shows itself as SBI after its part was copied', async () => {
  const bytes = CAPTURES['other traffic'];
  const [whole, large, tiny] = [await kept(bytes, 2 ** 40), await kept(bytes, bytes.length >> 2), await kept(bytes, 1)];
  expect(large.parts.at(-1).start).toBeGreaterThan(0);
  expect(tiny.parts.at(-1).start).toBe(0);
  expect(tiny.files).toEqual(whole.files);
});
