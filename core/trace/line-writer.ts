import { mkdirSync, writeFileSync } from 'node:fs';
import {
  authorBit,
  BLOCKS,
  indexFolder,
  LEVELS,
  LINES,
  type LinesManifest,
  linesManifestPath,
  MENTIONS,
  NAMED,
  NAMED_OUTCOMES,
  TAG,
} from './lines';
import { withRoom } from './numbers';
import { pathOf, TableWriter } from './table';

const BLOCK_LINES = 2048;
const BLOCK_BYTES = 1024 * 1024;
/** The small tables are written this many rows at a time. */
const FEW_ROWS = 4096;

/** The block that lines are being added to. */
class OpenBlock {
  lines = 0;
  splitWords = 0;
  /** The start and end of its zoned times, and then of its local ones. */
  readonly spans = Float64Array.of(Infinity, -Infinity, Infinity, -Infinity);
  readonly authors = new Int32Array(LEVELS.length);

  constructor(
    readonly file: number,
    readonly offset: number,
    readonly firstLine: number,
    readonly firstMention: number,
    readonly isDated: boolean,
  ) {}
}

/** Once the evidence is weighed. */
export function writeOutcomes(trace: string, outcomes: Uint8Array): void {
  writeFileSync(pathOf(indexFolder(trace), NAMED_OUTCOMES, 'outcome'), outcomes);
}

/** Writes the index of a trace's logs as their lines come. It holds in memory only a number for each identity. */
export class LineWriter {
  private readonly lines: TableWriter<typeof LINES.columns>;
  private readonly blocks: TableWriter<typeof BLOCKS.columns>;
  private readonly mentions: TableWriter<typeof MENTIONS.columns>;
  /** For each identity, one more than the last block that mentions it. */
  private mentionedIn = new Uint32Array(16);
  private open: OpenBlock | undefined;

  constructor(private readonly trace: string) {
    const folder = indexFolder(trace);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.lines = new TableWriter(folder, LINES);
    this.blocks = new TableWriter(folder, BLOCKS, FEW_ROWS);
    this.mentions = new TableWriter(folder, MENTIONS, FEW_ROWS);
  }

  add(file: number, line: number, offset: number, time: number, tag: number, subscriber: number): void {
    const block = this.blockFor(file, line, offset, time !== 0);
    const at = this.lines.add();
    const columns = this.lines.block;
    columns.start[at] = offset - block.offset;
    columns.time[at] = time;
    columns.tag[at] = tag;
    columns.subscriber[at] = subscriber;

    const { spans, authors } = block;
    const span = tag & TAG.zoned ? 0 : 2;
    if (time < (spans[span] as number)) spans[span] = time;
    if (time > (spans[span + 1] as number)) spans[span + 1] = time;
    authors[tag & TAG.level] = (authors[tag & TAG.level] as number) | authorBit(tag >> TAG.authorShift);
    block.lines++;
    if (subscriber !== 0) this.mention(subscriber);
  }

  /** The line just added has a colour code inside a word. */
  noteSplitWord(): void {
    if (this.open) this.open.splitWords = 1;
  }

  /** Makes every line so far ready for queries. More may follow. `codes` are those of the identities, from number 1. */
  publish(files: LinesManifest['files'], codes: Float64Array): void {
    this.closeBlock();
    const { lines, blocks, mentions } = this;
    const named = new TableWriter(indexFolder(this.trace), NAMED);
    for (const code of codes) named.block.code[named.add()] = code;
    for (const table of [lines, blocks, mentions, named]) table.flush();
    const rows = { lines: lines.rows, blocks: blocks.rows, mentions: mentions.rows, named: named.rows };
    const manifest = { files, rows } satisfies LinesManifest;
    writeFileSync(linesManifestPath(this.trace), JSON.stringify(manifest));
  }

  private mention(subscriber: number): void {
    if (subscriber >= this.mentionedIn.length) this.mentionedIn = withRoom(this.mentionedIn, subscriber);
    if (this.mentionedIn[subscriber] === this.blocks.rows + 1) return;
    this.mentionedIn[subscriber] = this.blocks.rows + 1;
    this.mentions.block.subscriber[this.mentions.add()] = subscriber;
  }

  private blockFor(file: number, line: number, offset: number, isDated: boolean): OpenBlock {
    const { open } = this;
    const hasRoom = open !== undefined && open.lines < BLOCK_LINES && offset - open.offset < BLOCK_BYTES;
    if (hasRoom && open.file === file && open.isDated === isDated) return open;
    this.closeBlock();
    this.open = new OpenBlock(file, offset, line, this.mentions.rows, isDated);
    return this.open;
  }

  private closeBlock(): void {
    if (!this.open) return;
    const { file, offset, firstLine, firstMention, splitWords, lines, spans, authors } = this.open;
    const [zonedStart, zonedEnd, localStart, localEnd] = spans;
    const [info, warning, error, fatal] = authors;
    const row = {
      ...{ file, offset, firstRow: this.lines.rows - lines, firstLine, firstMention, splitWords },
      ...{ zonedStart, zonedEnd, localStart, localEnd, info, warning, error, fatal },
    };
    const at = this.blocks.add();
    for (const name of Object.keys(row) as (keyof typeof row)[]) this.blocks.block[name][at] = row[name] as number;
    this.open = undefined;
  }
}
