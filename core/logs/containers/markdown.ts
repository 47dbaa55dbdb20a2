// A ticket or a page of notes. What people say about a log is not part of it.
import { LineParser } from '../line-parser';
import { textOf } from '../lines';
import { elementNamed } from '../writers';
import type { Container } from './container';

const FENCE = /^[ >]*(?:```|~~~)[`~]*\s*[\w-]*\s*$/;
/** `### SMF log` says whose log follows. A sentence that mentions the SMF does not. */
const LONGEST_CAPTION = 6;

/** As `tail` writes it between files. */
function headingFor(caption: string): string {
  const element = caption.split(/\s+/).length <= LONGEST_CAPTION ? elementNamed(caption) : undefined;
  return `==> ${element ?? 'log'} <==`;
}

export const markdown: Container = {
  // A log that was copied from a page may end in a stray fence.
  holds: (head) => head.some((line) => FENCE.test(line)) && !new LineParser().parse(textOf(head[0] ?? '')).entry,
  *linesOf(lines) {
    const parser = new LineParser();
    let [isFenced, caption] = [false, ''];
    for (const line of lines) {
      if (FENCE.test(line)) {
        yield headingFor(isFenced ? '' : caption);
        [isFenced, caption] = [!isFenced, ''];
      } else if (isFenced || parser.parse(textOf(line)).entry) yield line;
      else {
        caption = line.trim() || caption;
        yield '';
      }
    }
  },
};
