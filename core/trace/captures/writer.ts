import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CaptureFile, CaptureSummary } from '../../capture/capture-set';
import type { Framing, Nature, Packet } from '../../capture/packet';
import type { Cause } from '../../protocols/causes';
import type { HeaderJournal } from '../../protocols/http/hpack';
import { Dictionary } from '../dictionary';
import { HeapWriter } from '../heap';
import { indexFolder } from '../lines';
import { type Columns, type Layout, TableWriter } from '../table';
import type { Copier } from './copy';
import { KeptCapture } from './kept-capture';
import {
  FILE_SPAN,
  HEADER_ENTRIES,
  HTTP,
  IDENTITIES,
  IDENTITY_TEXTS,
  MESSAGES,
  type MessageName,
  PACKETS_VERSION,
  type PacketsManifest,
  packetsManifestPath,
  REASSEMBLED,
  STRETCHES,
} from './layout';
import { Stretches } from './stretches';

/** The part of the manifest that is known only once the flows are settled. */
export type Settled = Omit<PacketsManifest, 'version' | 'files' | 'framings' | 'names' | 'causes' | 'headerNames'>;

const PART_BYTES = 8 << 20;

/** Writes the part of a trace's index that grows with every packet, so that none of it stays in memory. */
export class CaptureWriter implements HeaderJournal {
  readonly folder: string;
  readonly files = new Dictionary();
  readonly names = new Dictionary<MessageName>();
  readonly causes = new Dictionary<Cause>();
  readonly messages: TableWriter<typeof MESSAGES.columns>;
  readonly http: TableWriter<typeof HTTP.columns>;
  private readonly entries: TableWriter<typeof HEADER_ENTRIES.columns>;
  private readonly identities: TableWriter<typeof IDENTITIES.columns>;
  private readonly identityTexts: HeapWriter;
  private readonly reassembled: HeapWriter;
  private readonly headerNames = new Dictionary();
  private readonly framings = new Dictionary<Framing>();
  private readonly captures = new Map<string, KeptCapture>();
  private kept: Pick<PacketsManifest, 'files' | 'rows'> = { files: [], rows: {} };
  private packet: Packet | undefined;
  private file = 0;
  private capture: KeptCapture | undefined;

  constructor(
    private readonly trace: string,
    files: readonly CaptureFile[],
    copy: Copier,
    partBytes: number = PART_BYTES,
  ) {
    for (const file of files) {
      const destination = { to: join(trace, file.name), copy, partBytes };
      this.captures.set(file.name, new KeptCapture(file, new Stretches(this.framings), destination));
    }
    this.folder = indexFolder(trace);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.messages = this.begin(MESSAGES);
    this.http = this.begin(HTTP);
    this.entries = this.begin(HEADER_ENTRIES);
    this.identities = this.begin(IDENTITIES);
    this.identityTexts = new HeapWriter(join(this.folder, IDENTITY_TEXTS));
    this.identityTexts.addLine('');
    this.reassembled = new HeapWriter(join(this.folder, REASSEMBLED));
  }

  /** Call before a packet is decoded, and `after` once it has been. */
  before(packet: Packet): void {
    if (packet === this.packet) return;
    this.packet = packet;
    this.file = this.files.codeOf(packet.file);
    this.capture = this.captures.get(packet.file);
  }

  after(packet: Packet, nature: Readonly<Nature>): void {
    this.capture?.add(packet, nature);
  }

  fileOf(name: string): number {
    return name === this.packet?.file ? this.file : this.files.codeOf(name);
  }

  placeOf(bytes: Buffer, start: number, end: number): number {
    const { packet } = this;
    if (bytes !== packet?.bytes) return this.reassembled.add(bytes, start, end);
    return this.file * FILE_SPAN + packet.offset + start;
  }

  entered(name: string | undefined, place: number, length: number, previous: number): number {
    const at = this.entries.add();
    const { block } = this.entries;
    block.name[at] = this.headerNames.codeOf(name);
    block.place[at] = place;
    block.length[at] = length;
    block.previous[at] = previous;
    return this.entries.rows - 1;
  }

  identity(alias: number, text: string, time: number): void {
    const at = this.identities.add();
    const { block } = this.identities;
    block.alias[at] = alias;
    block.text[at] = this.identityTexts.addLine(text);
    block.time[at] = time;
  }

  /** Completes the copies of the files' signalling. The caller may `finish` while that goes on. */
  async keep(summaries: readonly CaptureSummary[]): Promise<void> {
    const table = this.begin(STRETCHES);
    const summaryOf = new Map(summaries.map((summary) => [summary.name, summary]));
    for (const name of this.captures.keys()) this.files.codeOf(name);
    const inOrder = [...this.captures].sort(([a], [b]) => this.files.codeOf(a) - this.files.codeOf(b));
    const copies: ReturnType<KeptCapture['finish']>[] = [];
    const kept = inOrder.map(([name, capture]) => {
      const from = table.rows;
      copies.push(capture.finish(summaryOf.get(name) as CaptureSummary, table));
      return { name, from, to: table.rows };
    });
    table.flush();
    this.kept = { files: kept, rows: { [STRETCHES.name]: table.rows } };
    await Promise.all(copies.map((each) => each(this.http.rows > 1)));
  }

  finish(settled: Settled): void {
    const { messages, http, entries, identities } = this;
    for (const each of [messages, http, entries, identities, this.identityTexts, this.reassembled]) each.flush();
    const manifest: PacketsManifest = {
      ...settled,
      version: PACKETS_VERSION,
      files: this.kept.files,
      rows: {
        ...settled.rows,
        ...this.kept.rows,
        [MESSAGES.name]: messages.rows,
        [HTTP.name]: http.rows,
        [HEADER_ENTRIES.name]: entries.rows,
        [IDENTITIES.name]: identities.rows,
      },
      framings: this.framings.words as PacketsManifest['framings'],
      names: this.names.words,
      causes: this.causes.words,
      headerNames: this.headerNames.words,
    };
    writeFileSync(packetsManifestPath(this.trace), JSON.stringify(manifest));
  }

  private begin<C extends Columns>(layout: Layout<C>): TableWriter<C> {
    const table = new TableWriter(this.folder, layout);
    table.add();
    return table;
  }
}
