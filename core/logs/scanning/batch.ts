// A stretch of lines as numbers: what a scanner gives and a log takes. It crosses between threads at almost no cost.
import * as z from 'zod';
import { Cause, causeLabel } from '../../protocols/causes';

/** A line's marks hold its level's place in `LEVELS`, and these. The level and `zoned` lie as in the index's tag. */
export const MARK = {
  zoned: 1 << 2,
  /** Its stamp was merely found in it, and no format or wrapper vouches for it. */
  looseStamp: 1 << 3,
  blank: 1 << 4,
  indented: 1 << 5,
  splitWord: 1 << 6,
  /** It says who writes the lines that follow it. */
  heading: 1 << 7,
} as const;

/** A format is given by its place in `FORMATS`. */
export const NO_FORMAT = -1;

/** Who wrote a line, as far as the line tells. */
export const Voice = z.object({ writer: z.string().optional(), element: z.string().optional(), format: z.int() });
export type Voice = z.infer<typeof Voice>;

/** The part of a meaning that is kept however many wordings there are. `phrase` is a place in `PHRASES`. */
export const Gist = z.object({ phrase: z.int(), about: z.string().optional(), cause: Cause.optional() });
export type Gist = z.infer<typeof Gist>;

export const keyOfGist = ({ phrase, about, cause }: Gist): string => `${phrase} ${about} ${cause && causeLabel(cause)}`;

export const Batch = z.object({
  /** Of the bytes in their file. */
  offset: z.int(),
  /** The columns, with a row for each line. `start` counts from `offset`. */
  start: z.instanceof(Uint32Array),
  marks: z.instanceof(Uint8Array),
  /** NaN for a line with no stamp. */
  time: z.instanceof(Float64Array),
  /** A code from `codeOf`, or 0. */
  subscriber: z.instanceof(Float64Array),
  /** A place in `voices`. */
  voice: z.instanceof(Uint32Array),
  /** From 1, a place in `gists`. 0 for a routine line. */
  gist: z.instanceof(Uint32Array),
  /** A hash of the rest of its meaning: its template and its values. */
  wording: z.instanceof(Float64Array),
  voices: z.array(Voice),
  gists: z.array(Gist),
  /** The first line that a format read. It is all that depends on the lines before the batch. */
  opening: z.object({ line: z.string(), format: z.int() }).optional(),
});
export type Batch = z.infer<typeof Batch>;

export const buffersOf = (batch: Batch): ArrayBuffer[] =>
  Object.values(batch).flatMap((value) => (ArrayBuffer.isView(value) ? [value.buffer] : []));

/** Left to the collector, the columns of every few batches would set off a collection of the whole heap. */
export function release(batch: Batch): void {
  for (const buffer of buffersOf(batch)) buffer.transfer(0);
}

/** A line's row, and the format that it leaves the parser in. */
export interface Scanned {
  readonly marks: number;
  readonly time: number;
  readonly subscriber: number;
  readonly voice: number;
  readonly gist: number;
  readonly wording: number;
  readonly format: number;
}
