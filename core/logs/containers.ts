// Files whose lines are not their bytes. A trace keeps such a file as it is, and the text taken out of it in its index.
import { closeSync, openSync, readSync } from 'node:fs';
import { encodingOf, readAt } from './lines';

const HEAD_BYTES = 64 * 1024;
const CHUNK_BYTES = 256 * 1024;

export interface Container {
  holds(head: Buffer): boolean;
  /** The text, in pieces of any length. Citations count its lines. */
  textOf(path: string, head: Buffer): Iterable<string>;
}

const utf16: Container = {
  holds: (head) => encodingOf(head) !== 'utf-8',
  textOf: (path, head) => decoded(path, encodingOf(head)),
};

const CONTAINERS: readonly Container[] = [utf16];

/** Undefined for a file that is plain UTF-8. */
export function containedText(path: string): Iterable<string> | undefined {
  const head = readAt(path, 0, Buffer.allocUnsafe(HEAD_BYTES));
  return CONTAINERS.find((container) => container.holds(head))?.textOf(path, head);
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
