import { mkdirSync, statSync } from 'node:fs';
import { constants, copyFile, open, utimes } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { DispatchError, messageOf } from '../../errors';
import { blankWholeKeysAmong, LONGEST_MEMBER } from '../../keys/blanking';

const CHUNK_BYTES = 2 << 20;

export const Copy = z.object({
  from: z.string(),
  to: z.string(),
  /** A large file is copied in parts, in order, each from one packet's start to another's. The last has no `end`. */
  start: z.int(),
  end: z.int().optional(),
  /** The start and the end of each range to leave out, in order. */
  holes: z.array(z.int()),
  /** SBI in the clear carries subscribers' own keys and their anchor keys, which are not to be kept. */
  hasSbi: z.boolean(),
  /** The start and the end of each part of a key that a packet ends in, in order. No search of the file can tell those. */
  cutKeys: z.array(z.int()),
});
export type Copy = z.infer<typeof Copy>;
export type Copier = (copy: Copy) => Promise<void>;

export async function copyCapture(copy: Copy, signal?: AbortSignal): Promise<void> {
  const { from, to, start, end, holes, hasSbi, cutKeys } = copy;
  try {
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    const { atime, mtime, size } = statSync(from);
    const isWhole = start === 0 && end === undefined && holes.length === 0;
    if (isWhole && cutKeys.length === 0 && !hasSbi) await copyFile(from, to, constants.COPYFILE_FICLONE);
    else await copyBetween(copy, [start, ...holes, end ?? size], signal);
    await utimes(to, atime, mtime);
  } catch (error) {
    throw notKept(error);
  }
}

export function notKept(error: unknown): DispatchError {
  return new DispatchError(
    'failed',
    `The evidence could not be kept in the data folder (${messageOf(error)}). Nothing was stored.`,
  );
}

/** `edges` has the start and the end of each range to copy. Small ones that lie close together share a read. */
async function copyBetween(
  { from, to, start: first, cutKeys }: Copy,
  edges: readonly number[],
  signal?: AbortSignal,
): Promise<void> {
  await using source = await open(from, 'r');
  await using target = await open(to, first === 0 ? 'w' : 'a', 0o600);
  const buffer = Buffer.allocUnsafeSlow(LONGEST_MEMBER + CHUNK_BYTES);
  const chunk = buffer.subarray(LONGEST_MEMBER);
  /** At the buffer's start. A key may begin in the last bytes of a chunk, so those wait for the next. */
  let held = 0;
  for (let range = 0, offset = 0; range < edges.length; ) {
    signal?.throwIfAborted();
    offset = Math.max(offset, edges[range] as number);
    const { bytesRead } = await source.read(chunk, 0, CHUNK_BYTES, offset);
    if (bytesRead === 0) break;
    blankRanges(chunk.subarray(0, bytesRead), offset, cutKeys);
    for (; range < edges.length && (edges[range] as number) < offset + bytesRead; range += 2) {
      const [start, end] = [Math.max(0, (edges[range] as number) - offset), (edges[range + 1] as number) - offset];
      held += chunk.copy(buffer, held, start, Math.min(end, bytesRead));
      if (end > bytesRead) break;
    }
    blankWholeKeysAmong(buffer.subarray(0, held));
    const ready = Math.max(0, held - LONGEST_MEMBER);
    await target.writeFile(buffer.subarray(0, ready));
    held = buffer.copy(buffer, 0, ready, held);
    offset += bytesRead;
  }
  await target.writeFile(buffer.subarray(0, held));
  // Left to the collector, the buffers of many parts would pile up.
  buffer.buffer.transfer(0);
}

/** `chunk` begins at `offset` in the file. */
function blankRanges(chunk: Buffer, offset: number, edges: readonly number[]): void {
  for (let at = 0; at < edges.length; at += 2) {
    const [start, end] = [(edges[at] as number) - offset, (edges[at + 1] as number) - offset];
    if (end > 0 && start < chunk.length) chunk.fill('x', Math.max(0, start), Math.min(end, chunk.length));
  }
}
