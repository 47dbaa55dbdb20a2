import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { withoutSecrets } from '../masking/secrets';

/** Masking takes it for the name of a secret, and the lines under it for the value. */
const IN_A_SECRET = ' within a secret:';

/** Tells which lines of an excerpt hold a secret that only the rest of the text gives away, as under `credentials:`. */
function hiddenSecretsOf(text: string): (firstLine: number, count: number) => boolean[] {
  const [lines, inContext] = [text.split('\n'), withoutSecrets(text).split('\n')];
  return (firstLine, count) => {
    const from = firstLine - 1;
    const alone = withoutSecrets(lines.slice(from, from + count).join('\n')).split('\n');
    return lines.slice(from, from + count).map((line, at) => ![line, alone[at]].includes(inContext[from + at]));
  };
}

/** Context that ends a secret is left out. A hunk that goes further into one says so, since it is masked without its file. */
function shown({ oldStart, lines }: StructuredPatchHunk, sides: readonly boolean[][]): string[] {
  const hidden = Math.max(...sides.map((side) => side.lastIndexOf(true))) + 1;
  const isInSecret = lines.slice(0, hidden).some((line) => !line.startsWith(' '));
  const skipped = isInSecret ? 0 : hidden;
  return [
    `@@ line ${oldStart + skipped} @@${isInSecret ? IN_A_SECRET : ''}`,
    ...lines
      .slice(skipped)
      .filter((line) => !line.startsWith('\\'))
      .map((line) => line.replace(/\r$/, '')),
  ];
}

/** The lines of a diff, from one text to another. */
export function diffLines(before: string, after: string): string[] {
  const [inBefore, inAfter] = [hiddenSecretsOf(before), hiddenSecretsOf(after)];
  return structuredPatch('', '', before, after, '', '', { context: 3 }).hunks.flatMap((hunk) =>
    shown(hunk, [inBefore(hunk.oldStart, hunk.oldLines), inAfter(hunk.newStart, hunk.newLines)]),
  );
}
