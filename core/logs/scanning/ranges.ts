// A file is read in ranges of a fixed size. Each is copied into the trace and scanned while it is in the cache.
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import * as z from 'zod';
import { DispatchError, messageOf, unreadable } from '../../errors';
import type { Calendar } from '../clock';
import { endOfLine, LONGEST_LINE, readAt } from '../lines';
import type { Batch } from './batch';
import { Scanner } from './scanner';
import type { Shapes } from './shapes';

export const Range = z.object({
  /** Its log's place among the trace's. */
  log: z.int(),
  name: z.string(),
  path: z.string(),
  /** Where the trace keeps the file, unless it is there already. */
  copy: z.string().optional(),
  from: z.int(),
  to: z.int(),
  /** The file's size when reading began. What is written to it after that is left out. */
  size: z.int(),
  /** The likely format of the lines above it. */
  format: z.int(),
});
export type Range = z.infer<typeof Range>;

export class RangeScanner {
  private readonly scanner: Scanner;
  private buffer = Buffer.allocUnsafeSlow(0);

  constructor(calendar: Calendar, shapes?: Shapes) {
    this.scanner = new Scanner(calendar, shapes);
  }

  scan(range: Range): Batch {
    const { from, to, size, copy, format } = range;
    // The byte before tells whether a line begins with the range, and those after complete its last line.
    const offset = Math.max(0, from - 1);
    const bytes = this.read(range, offset, Math.min(size, to + LONGEST_LINE.bytes) - offset);
    if (copy !== undefined) writeAt(copy, from, bytes.subarray(from - offset, to - offset));
    const first = from === 0 ? 0 : endOfLine(bytes, 0) + 1;
    return this.scanner.scan({ bytes, offset, from: first, to: to - offset }, format);
  }

  private read({ name, path }: Range, offset: number, length: number): Buffer {
    if (this.buffer.length < length) this.buffer = Buffer.allocUnsafeSlow(length + LONGEST_LINE.bytes);
    try {
      const bytes = readAt(path, offset, this.buffer.subarray(0, length));
      if (bytes.length < length) throw new Error('it was cut short while it was being read. Give a copy of it');
      return bytes;
    } catch (error) {
      throw unreadable(name, error);
    }
  }
}

export function writeAt(path: string, offset: number, bytes: Buffer): void {
  try {
    const descriptor = openSync(path, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      for (let at = 0; at < bytes.length; ) at += writeSync(descriptor, bytes, at, bytes.length - at, offset + at);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new DispatchError(
      'failed',
      `The log could not be kept as ${path} (${messageOf(error)}). Nothing was stored.`,
    );
  }
}
