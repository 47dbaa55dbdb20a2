// The first layer of reading: a line's wrappers come off, and its format splits it into stamp, level and text.
import type { Entry, LogFormat } from './format';
import { FORMATS } from './formats';
import { withoutColours } from './lines';
import { unwrap } from './wrappers';

const MOST_WRAPPERS = 3;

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
  /** `format` is that of the last line that had one. It settles a line that two formats can read. */
  constructor(public format: LogFormat | undefined = undefined) {}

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
