// From a file's bytes to its lines.
import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

const CHUNK_BYTES = 256 * 1024;
/** A log store's answer can be one line of JSON. */
const LONGEST_LINE = 256 * 1024 * 1024;

/** A log begins in ASCII, so in UTF-16 with no mark every other one of its first bytes is 0. */
export function encodingOf(head: Buffer): string {
  const zeros = [...head.subarray(0, 8)].map((byte) => (byte === 0 ? '0' : 'x')).join('');
  return getBOMEncoding(head) ?? { x0x0x0x0: 'utf-16le', '0x0x0x0x': 'utf-16be' }[zeros] ?? 'utf-8';
}

/** Whether a carriage return ends its lines. Among newlines one only redraws a line, as a progress bar does. */
export function hasLoneReturns(head: string): boolean {
  return /\r[^\r\n]/.test(head) && !head.trimEnd().includes('\n');
}

export function* decoded(path: string, encoding = 'utf-8'): Generator<string> {
  const [decoder, chunk] = [new TextDecoder(encoding), Buffer.allocUnsafe(CHUNK_BYTES)];
  const descriptor = openSync(path, 'r');
  try {
    for (let length = 1; length > 0; ) {
      length = readSync(descriptor, chunk);
      yield decoder.decode(chunk.subarray(0, length), { stream: length > 0 });
    }
  } finally {
    closeSync(descriptor);
  }
}

export function* linesOf(pieces: Iterable<string>, endsInReturns = false): Generator<string> {
  let unfinished = '';
  for (const piece of pieces) {
    const lines = piece.split(endsInReturns ? /[\r\n]/ : '\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    if (unfinished.length > LONGEST_LINE) throw new Error('it has a line of more than 256 MiB');
    yield* lines;
  }
  if (unfinished !== '') yield unfinished;
}
