// How a trace indexes its logs: a row for each line, and a summary of each block of lines.
import { join } from 'node:path';
import * as z from 'zod';

/** Debug and trace count as info. */
export const LEVELS = ['info', 'warning', 'error', 'fatal'] as const;
export type Level = (typeof LEVELS)[number];

/** A line's tag holds its level's place in `LEVELS`, whether its time has a zone, and above those its author. */
export const TAG = { level: 0b011, zoned: 0b100, authorShift: 3 } as const;

export const LINES = {
  name: 'lines',
  columns: {
    /** In bytes from its block's offset. */
    start: 'u32',
    /** As written: its own stamp, else the last one above it, else 0. */
    time: 'f64',
    tag: 'u16',
    /** From 1, a row of `NAMED`. 0 for none. */
    subscriber: 'u32',
  },
} as const;

/** Consecutive lines of one file, summed up so that a query can pass over them unread. */
export const BLOCKS = {
  name: 'line-blocks',
  columns: {
    file: 'u32',
    offset: 'f64',
    firstRow: 'u32',
    firstLine: 'u32',
    /** The span of its times that have a zone, and of those that have none. Infinite where there are no such. */
    zonedStart: 'f64',
    zonedEnd: 'f64',
    localStart: 'f64',
    localEnd: 'f64',
    /** For each level, the `authorBit` of everyone who wrote at it. */
    info: 'u32',
    warning: 'u32',
    error: 'u32',
    fatal: 'u32',
    firstMention: 'u32',
    /** 1 if a colour code lies inside a word, so that the word cannot be found in the bytes. */
    splitWords: 'u8',
  },
} as const;

export const authorBit = (author: number): number => 1 << (author & 31);

/** The subscribers of each block in turn, once each. */
export const MENTIONS = { name: 'line-mentions', columns: { subscriber: 'u32' } } as const;

/** The code of each identity that a log names. A SUCI that a capture reveals has the code of its SUPI. */
export const NAMED = { name: 'line-identities', columns: { code: 'f64' } } as const;

/** For each row of `NAMED`, a place in `OUTCOMES`. */
export const NAMED_OUTCOMES = { name: 'line-identities', columns: { outcome: 'u8' } } as const;

export const LinesManifest = z.object({
  files: z.array(
    z.object({
      name: z.string(),
      /** Its lines are not those of the kept file, but those of the text that was taken out of it. */
      extracted: z.boolean(),
      bytes: z.int(),
      lines: z.int(),
      /** The element of each author. */
      elements: z.array(z.string().nullable()),
      /** Seconds that its times without a zone are ahead of UTC. */
      offset: z.number(),
      /** Its first time in UTC, which also dates the lines above that. 0 if it has none. */
      start: z.number(),
    }),
  ),
  rows: z.object({ lines: z.int(), blocks: z.int(), mentions: z.int(), named: z.int() }),
});
export type LinesManifest = z.infer<typeof LinesManifest>;

export const indexFolder = (trace: string): string => join(trace, '.index');
export const linesManifestPath = (trace: string): string => join(indexFolder(trace), 'lines.json');
export const extractedPath = (trace: string, file: number): string => join(indexFolder(trace), `text-${file}`);
