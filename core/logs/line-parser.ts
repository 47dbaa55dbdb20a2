// The first layer of reading: a line's wrappers come off, and its format splits it into stamp, level and text.
import type { Entry, LogFormat } from './format';
import { FORMATS } from './formats';
import { entryOfRecord, structured } from './formats/structured';
import { headingIn } from './headings';
import { withoutColours } from './lines';
import type { LogRecord } from './records';
import { unwrap } from './wrappers';

const MOST_WRAPPERS = 4;

/** A line with its wrappers off. */
export interface ParsedLine {
  readonly entry: Entry | undefined;
  readonly format: LogFormat | undefined;
  readonly text: string;
  readonly writer: string | undefined;
  /** It is no line of a log: it says that those after it are `writer`'s, as a command in a terminal does. */
  readonly isHeading: boolean;
  /** A wrapper's stamp is better if it has a zone. Otherwise the program's own is finer. */
  readonly stamp: string | undefined;
}

export class LineParser {
  /** `format` is that of the last line that had one. It settles a line that two formats can read. */
  constructor(public format: LogFormat | undefined = undefined) {}

  parse(line: string): ParsedLine {
    // A terminal pads the lines that are copied from it.
    let text = line.trimEnd();
    let writer: string | undefined;
    let outer: string | undefined;
    let record: LogRecord | undefined;
    let entry = this.entryOf(text);
    for (let depth = 0; !entry && depth < MOST_WRAPPERS; depth++) {
      const layer = unwrap(text);
      if (!layer) break;
      text = layer.record ? withoutColours(layer.text) : layer.text;
      writer = layer.writer ?? writer;
      outer = layer.stamp ?? outer;
      record = layer.record ?? record;
      entry = this.entryOf(text);
    }
    if (!entry && record) {
      entry = entryOfRecord(record);
      if (entry) this.format = structured;
    }
    const heading = entry || text.length < line.trimEnd().length ? undefined : headingIn(text);
    return {
      entry,
      format: entry && this.format,
      text,
      writer: heading === undefined ? writer : heading || undefined,
      isHeading: heading !== undefined,
      stamp: outer !== undefined && /(?:Z|[+-]\d\d:?\d\d)$/.test(outer) ? outer : (entry?.stamp ?? outer),
    };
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
