import { basename } from 'node:path';
import { type Calendar, type Moment, readStamp } from './clock';
import { type Finding, Findings } from './findings';
import type { Entry, LogFormat } from './format';
import { FORMATS } from './formats';
import { eachLine, withoutColours } from './lines';
import { meaningOf } from './meaning';
import { ALARMING_WORDS } from './system-phrases';
import { unwrap } from './wrappers';
import { Writer } from './writers';

const MOST_WRAPPERS = 3;
const MOST_WRITERS = 1000;
const HEAD_LINES = 200;
const LOOSE_STAMP = /\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?/;
const UNDATED: Moment = { time: 0, zoned: true };

export interface LogFile {
  readonly name: string;
  readonly path: string;
}

export interface LogReading {
  readonly name: string;
  /** Not counting blank ones. */
  readonly lines: number;
  readonly understood: number;
  readonly lastLine: number;
  readonly start: Moment | undefined;
  readonly end: Moment | undefined;
  readonly findings: readonly Finding[];
  readonly droppedFindings: number;
  /** The software that each element in it runs. */
  readonly formats: ReadonlyMap<Writer, LogFormat>;
}

/** A line with its wrappers off. */
export interface ParsedLine {
  readonly entry: Entry | undefined;
  readonly format: LogFormat | undefined;
  readonly text: string;
  readonly writer: string | undefined;
  /** A wrapper's stamp is better if it has a zone. Otherwise the program's own is finer. */
  readonly stamp: string | undefined;
}

export class LineParser {
  private format: LogFormat | undefined;

  parse(line: string): ParsedLine {
    // A terminal pads the lines that are copied from it.
    let text = line.trimEnd();
    let writer: string | undefined;
    let outer: string | undefined;
    for (let depth = 0; ; depth++) {
      const entry = this.entryOf(text);
      const layer = entry || depth === MOST_WRAPPERS ? undefined : unwrap(text);
      if (!layer) {
        const stamp = outer !== undefined && /(?:Z|[+-]\d\d:?\d\d)$/.test(outer) ? outer : (entry?.stamp ?? outer);
        return { entry, format: entry && this.format, text, writer, stamp };
      }
      text = text.startsWith('{') ? withoutColours(layer.text) : layer.text;
      writer = layer.writer ?? writer;
      outer = layer.stamp ?? outer;
    }
  }

  private entryOf(text: string): Entry | undefined {
    const same = this.format?.parse(text);
    if (same) return same;
    for (const format of FORMATS) {
      const entry = format === this.format ? undefined : format.parse(text);
      if (entry) {
        this.format = format;
        return entry;
      }
    }
    return undefined;
  }
}

export function readLog(file: LogFile, calendar: Calendar, onProgress?: (bytesRead: number) => void): LogReading {
  const parser = new LineParser();
  const findings = new Findings();
  const own = new Writer(basename(file.name));
  const writers = new Map<string, Writer>();
  const formats = new Map<Writer, LogFormat>();
  /** The finding that each writer's next line may go on from. */
  const continued = new Map<Writer, Finding>();
  let [lines, understood, lastLine] = [0, 0, 0];
  let firstStamp: string | undefined;
  let lastStamp: string | undefined;

  const writerNamed = (name: string | undefined): Writer => {
    if (name === undefined) return own;
    if (!writers.has(name) && writers.size < MOST_WRITERS) writers.set(name, new Writer(structuredClone(name)));
    return writers.get(name) ?? own;
  };

  const visit = (line: string, number: number): undefined => {
    if (line === '') return;
    const { entry, format, text, writer: name, stamp } = parser.parse(line);
    if (!entry && text.trim() === '') return;
    const writer = writerNamed(name);
    lines++;
    lastLine = number;
    lastStamp = stamp ?? lastStamp;
    firstStamp ??= stamp;
    if (entry?.element) writer.signed.add(entry.element);
    if (format && !formats.has(writer)) formats.set(writer, format);
    const isKnown = formats.has(writer);
    // Dumps and stack traces are part of the entry above them, and systemd's lines need no format.
    if (isKnown || name === 'systemd') understood++;

    const loose =
      entry || !ALARMING_WORDS.test(text)
        ? undefined
        : ({ stamp, level: isKnown || name === 'systemd' ? 'warning' : 'error', text } as const);
    const said = entry ?? loose;
    const meaning = said && meaningOf(said, format);
    const above = continued.size > 0 ? continued.get(writer) : undefined;
    const goesOn = entry ? entry.level !== 'info' && entry.text.startsWith(' ') : isKnown;
    if (above && goesOn && (!meaning || meaning.phrase.signal === 'error')) {
      // A hex dump may hold a key.
      if (entry || above.phrase.signal === 'crash') findings.extend(above, entry?.text ?? text, { number, text: line });
      return;
    }
    if (above) continued.delete(writer);
    if (!said || !meaning) return;
    if (!entry && !isKnown) lastStamp = LOOSE_STAMP.exec(line)?.[0] ?? lastStamp;
    const at = (lastStamp === undefined ? undefined : readStamp(lastStamp, calendar)) ?? UNDATED;
    const begun = findings.add(meaning, writer, entry?.element, said.text, { number, text: line }, at);
    if (begun && said.level !== 'info') continued.set(writer, begun);
  };

  eachLine(file.path, visit, onProgress);
  const [start, end] = [firstStamp, lastStamp].map((stamp) =>
    stamp === undefined ? undefined : readStamp(stamp, calendar),
  );
  return {
    name: file.name,
    lines,
    understood,
    lastLine,
    start,
    end,
    findings: findings.all(),
    droppedFindings: findings.dropped,
    formats,
  };
}

/** When a log begins, if its stamps have a year. */
export function datedStart({ path }: LogFile): number | undefined {
  const parser = new LineParser();
  let found: number | undefined;
  eachLine(path, (line, number) => {
    const { stamp } = parser.parse(line);
    if (stamp && /^\d{4}/.test(stamp)) found = readStamp(stamp, { latest: 0 })?.time;
    return found === undefined && number < HEAD_LINES;
  });
  return found;
}
