import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { scratch } from '../../../e2e/support/scratch';
import { copyCapture } from './copy';

const MEGABYTE = 1 << 20;

async function copied(bytes, holes, hasSbi, signal) {
  const [from, to] = ['from', 'to'].map((name) => join(scratch(), name));
  writeFileSync(from, bytes);
  await copyCapture({ from, to, start: 0, holes, hasSbi, cutKeys: [] }, signal);
  return readFileSync(to);
}

it('leaves out exactly the holes, wherever they lie', async () => {
  const bytes = Buffer.from(Uint32Array.from({ length: 1.25 * MEGABYTE }, (_, at) => at).buffer);
  const place = fc.oneof(fc.nat(bytes.length), fc.constantFrom(0, 2 * MEGABYTE, 4 * MEGABYTE, bytes.length));
  const holes = fc.array(fc.tuple(place, place), { maxLength: 6 }).map((pairs) => pairs.flat().sort((a, b) => a - b));
  await fc.assert(
    fc.asyncProperty(holes, async (own) => {
      const edges = [0, ...own, bytes.length];
      const wanted = edges.flatMap((start, at) => (at % 2 === 0 ? [bytes.subarray(start, edges[at + 1])] : []));
      expect((await copied(bytes, own, true)).equals(Buffer.concat(wanted))).toBe(true);
    }),
    { seed: 1, numRuns: 25 },
  );
});

it.each([1, 5, 10, 40, 74, 75, 130])('blanks a key that begins %i bytes before the end of a read', async (before) => {
  const around = (key) => {
    const bytes = Buffer.alloc(2 * MEGABYTE + 200, ' ');
    bytes.write(`"kausf":"${key}"`, 2 * MEGABYTE - before);
    return bytes;
  };
  expect((await copied(around('5a'.repeat(32)), [], true)).equals(around('x'.repeat(64)))).toBe(true);
});

it("blanks K where OAI's UDR repeats it, and leaves a challenge", async () => {
  const body = (k) => `{"encPermanentKey":"${k}","protectionParameterId":"${k}","rand":"${'7f'.repeat(16)}"}`;
  expect(String(await copied(Buffer.from(body('0C'.repeat(16))), [], true))).toBe(body('x'.repeat(32)));
});

it('stops when it is cancelled', async () => {
  await expect(copied(Buffer.alloc(10), [], true, AbortSignal.abort())).rejects.toThrow('could not be kept');
});
