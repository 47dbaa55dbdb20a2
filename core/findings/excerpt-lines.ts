// The lines that go with an incident where its trace does not: into an export, and to a model.
import { type LogLine, linesAt, rowsBetween } from '../logs/queries/log-lines';
import type { IndexedFile, LineIndex } from '../trace/line-index';
import type { Citation } from './citation';
import type { Facts } from './facts';

const CONTEXT_LINES = 6;
/** Shared among the logs. A log that fits in its share is kept whole; of a longer one, what leads up to its last alarm. */
const LINES_KEPT = 8000;
const LONGEST_KEPT = 600;

export function excerptLines(index: LineIndex, { evidence, folded }: Facts): LogLine[] {
  const [cited, alarms] = [linesCitedIn([...evidence, ...folded]), linesCitedIn(evidence.filter(({ alarm }) => alarm))];
  const share = Math.ceil(LINES_KEPT / index.files.length);
  const excerptOf = ({ name, lines }: IndexedFile): LogLine[] => {
    const own = cited.get(name) ?? new Set();
    const lastAlarm = (alarms.get(name) ?? new Set([lines])).values().reduce((a, b) => Math.max(a, b));
    const end = Math.min(lines, Math.max(share, lastAlarm + (share >> 2)));
    const near = new Set(
      [...own].flatMap((line) => rowsBetween(index, name, line - CONTEXT_LINES, line + CONTEXT_LINES)),
    );
    const rows = [...near.union(new Set(rowsBetween(index, name, end - share + 1, end)))].sort((a, b) => a - b);
    return linesAt(index, rows)
      .filter(({ text }, at) => text !== '' || near.has(rows[at] as number))
      .map((each) => (own.has(each.line) ? each : { ...each, text: each.text.slice(0, LONGEST_KEPT) }));
  };
  return index.files.flatMap(excerptOf).sort((a, b) => a.time - b.time);
}

/** By file. */
function linesCitedIn(items: readonly { citations: readonly Citation[] }[]): Map<string, Set<number>> {
  const lines = items.flatMap(({ citations }) => citations.filter((each) => 'line' in each));
  const byFile = Map.groupBy(lines, ({ file }) => file);
  return new Map([...byFile].map(([file, own]) => [file, new Set(own.map(({ line }) => line))]));
}
