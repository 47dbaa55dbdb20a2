import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { recordsOf } from '../../../e2e/support/packets';
import { ROOT } from '../../../e2e/support/recordings';

/** A recording's captures, moved so that they begin at `start`, and when they then end. */
function moved(name, start, nameOf) {
  const folder = join(ROOT, 'e2e/user-plane', name);
  const files = readdirSync(folder)
    .filter((file) => file.endsWith('.gz'))
    .map((file) => ({ file, ...recordsOf(gunzipSync(readFileSync(join(folder, file)))) }));
  const all = files.flatMap(({ records }) => records);
  const shift = start - Math.min(...all.map((record) => record.readUInt32LE()));
  for (const record of all) record.writeUInt32LE(record.readUInt32LE() + shift);
  const named = files.map(({ file, header, records }) => [
    nameOf(file.slice(0, -3)),
    Buffer.concat([header, ...records]),
  ]);
  return { files: Object.fromEntries(named), end: Math.max(...all.map((record) => record.readUInt32LE())) };
}

async function causesIn(later, [first, second] = ['before-', 'after-']) {
  const one = moved('healthy-two-gnbs', 1_798_880_000, (file) => first + file);
  const other = moved(later, one.end + 20, (file) => second + file);
  const { facts, root_cause, other_causes } = await triageOfLogs({ ...one.files, ...other.files });
  return facts.verdict === 'incident' ? [root_cause, ...other_causes].map(({ category }) => category) : facts.verdict;
}

it('is healthy for two healthy runs of a network, 20 s apart', async () => {
  expect(await causesIn('healthy-pings-filtered-release')).toBe('healthy');
});

it("names only the later run's fault", async () => {
  expect(await causesIn('gnb-rejects-gtp')).toEqual(['n3-refused']);
});

it('takes a restart in a quiet time of a rotated set for one', async () => {
  expect(await causesIn('healthy-pings-filtered-release', ['01-', '02-'])).toContain('restarted-peer');
});
