export interface Container {
  /** `head` is the file's first lines. The last may be cut off. */
  holds(head: readonly string[]): boolean;
  /** The log's lines, with blank ones for all else, so that each has the number that it has in the file. */
  linesOf(lines: Iterable<string>): Iterable<string>;
}

/** Entries that the file holds on one line follow each other, and so push the later ones down. */
export class Numbering {
  private given = 0;

  /** `line` counts from 1. */
  *at(line: number, texts: readonly string[]): Generator<string> {
    for (; this.given < line - 1; this.given++) yield '';
    this.given += texts.length;
    yield* texts;
  }
}
