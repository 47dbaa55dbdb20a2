// The work on files that a job leaves to the thread that asked for it, which is idle while the job goes on.
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { unreadable } from '../errors';
import { type Copier, Copy, copyCapture } from '../trace/captures/copy';

const CHUNK_BYTES = 1024 * 1024;

export const Errand = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('digest'), path: z.string() }),
  Copy.extend({ kind: z.literal('copy') }),
]);
export type Errand = z.infer<typeof Errand>;

export interface Chores {
  /** A file's SHA-256. */
  digestOf(path: string): Promise<string>;
  readonly copy: Copier;
}

export function choresBy(run: (errand: Errand) => Promise<string>): Chores {
  return {
    digestOf: (path) => run({ kind: 'digest', path }),
    copy: async (copy) => void (await run({ kind: 'copy', ...copy })),
  };
}

/** One at a time: a drop can hold more files than a process may have open. */
export class Errands implements AsyncDisposable {
  private readonly ended = new AbortController();
  private latest: Promise<unknown> = Promise.resolve();

  /** Gives a digest, or nothing. */
  run(errand: Errand): Promise<string> {
    const done = this.latest.then(() => perform(errand, this.ended.signal));
    this.latest = done.catch(() => {});
    return done;
  }

  /** It waits for the one under way, so that nothing writes into a folder that is being removed. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.ended.abort();
    await this.latest;
  }
}

async function perform(errand: Errand, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  if (errand.kind === 'digest')
    return digestOfFile(errand.path, signal).catch((error) => Promise.reject(unreadable(errand.path, error)));
  await copyCapture(errand, signal);
  return '';
}

async function digestOfFile(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  await using file = await open(path);
  // A stream takes a new buffer for each read, which costs as much as the hashing.
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, (await file.stat()).size + 1));
  for (let length = 1; length > 0; ) {
    signal.throwIfAborted();
    length = (await file.read(buffer)).bytesRead;
    hash.update(buffer.subarray(0, length));
  }
  return hash.digest('hex');
}
