import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

const CHUNK_BYTES = 256 * 1024;
/** The rest of a longer line is passed over. */
const LONGEST_LINE = 4000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the terminal's escape sequences.
const COLOURS = /\x1b\[[0-9;?]*[A-Za-z]/g;

export function withoutColours(text: string): string {
  return text.replace(COLOURS, '');
}

export function decoderFor(head: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(head) ?? 'utf-8');
}

/** Hands on each line of a text file, numbered from 1 and without colour codes. `visit` returns false to stop. */
export function eachLine(
  path: string,
  visit: (line: string, number: number) => boolean | undefined,
  onProgress: (bytesRead: number) => void = () => {},
): void {
  const descriptor = openSync(path, 'r');
  try {
    const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
    let decoder: TextDecoder | undefined;
    let [unfinished, number, position] = ['', 0, 0];
    for (let length = 1; length > 0; ) {
      length = readSync(descriptor, chunk);
      position += length;
      decoder ??= decoderFor(chunk.subarray(0, length));
      const decoded = decoder.decode(chunk.subarray(0, length), { stream: length > 0 });
      // A log that is copied from a chat or a web page has no-break spaces.
      const text = withoutColours(unfinished + decoded.replaceAll('\u00a0', ' '));
      let at = 0;
      for (
        let end = text.indexOf('\n');
        end !== -1 || (length === 0 && at < text.length);
        end = text.indexOf('\n', at)
      ) {
        let stop = end === -1 ? text.length : end;
        while (stop > at && text.charCodeAt(stop - 1) === 13) stop--;
        if (visit(text.slice(at, Math.min(stop, at + LONGEST_LINE)), ++number) === false) return;
        at = end === -1 ? text.length : end + 1;
      }
      unfinished = text.slice(at, at + 2 * LONGEST_LINE);
      onProgress(position);
    }
  } finally {
    closeSync(descriptor);
  }
}
