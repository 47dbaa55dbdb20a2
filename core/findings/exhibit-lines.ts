import { basename } from 'node:path';
import { type Calendar, readStamp } from '../logs/clock';
import { detached } from '../logs/findings';
import { eachLine } from '../logs/lines';
import { subscriberIn } from '../logs/meaning';
import { LineParser, type LogFile } from '../logs/reader';
import { elementNamed } from '../logs/writers';
import type { LogLine } from './exhibits';
import type { Facts } from './facts';

const CONTEXT_LINES = 6;
/** Shared among the logs. A log that fits in its share is kept whole; of a longer one, what leads up to its last citation. */
const LINES_KEPT = 8000;
const LONGEST_KEPT = 600;

export function exhibitLines(
  files: readonly LogFile[],
  calendar: Calendar,
  facts: Facts,
  revealed: ReadonlyMap<string, string> = new Map(),
): LogLine[] {
  const citationsOf = (items: readonly Pick<Facts['evidence'][number], 'citations'>[], name: string): number[] =>
    items.flatMap(({ citations }) =>
      citations.flatMap((each) => ('line' in each && each.file === name ? each.line : [])),
    );
  const share = Math.ceil(LINES_KEPT / files.length);
  const lines = files.flatMap((file) => {
    const source = facts.sources.find(({ name }) => name === file.name);
    if (source?.kind !== 'log') return [];
    const cited = new Set(citationsOf([...facts.evidence, ...facts.folded], file.name));
    const near = new Set(
      [...cited].flatMap((line) => Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, at) => line - CONTEXT_LINES + at)),
    );
    const lastAlarm =
      citationsOf(
        facts.evidence.filter(({ alarm }) => alarm),
        file.name,
      ).reduce((a, b) => Math.max(a, b), 0) || source.lines;
    const end = Math.min(source.lines, Math.max(share, lastAlarm + (share >> 2)));
    const last = [...near].reduce((a, b) => Math.max(a, b), end);
    const [parser, kept] = [new LineParser(), [] as LogLine[]];
    let time = source.start;
    eachLine(file.path, (line, number) => {
      if (!near.has(number) && (number <= end - share || number > end || line === '')) return number < last;
      const { entry, stamp, writer } = parser.parse(line);
      const moment = stamp === undefined ? undefined : readStamp(stamp, calendar);
      if (moment) time = moment.time - (moment.zoned ? 0 : (source.offset ?? 0));
      const identity = entry && subscriberIn(entry);
      const element =
        entry?.element ??
        (source.elements.length === 1 ? source.elements[0] : elementNamed(writer ?? basename(file.name))) ??
        null;
      const text = detached(cited.has(number) ? line : line.slice(0, LONGEST_KEPT));
      kept.push({
        file: file.name,
        line: number,
        time,
        element,
        level: entry?.level ?? 'info',
        subscriber: identity && detached(revealed.get(identity) ?? identity),
        text,
        from: entry ? Math.max(0, text.indexOf(entry.text.slice(0, 40))) : 0,
      });
      return number < last;
    });
    return kept;
  });
  return lines.sort((a, b) => a.time - b.time);
}
