import { structuredPatch } from 'diff';

/** The lines of a proposal's diff, from one text to another. */
export function diffLines(before: string, after: string): string[] {
  return structuredPatch('', '', before, after, '', '', { context: 3 }).hunks.flatMap((hunk) => [
    `@@ line ${hunk.oldStart} @@`,
    ...hunk.lines.filter((line) => !line.startsWith('\\')).map((line) => line.replace(/\r$/, '')),
  ]);
}
