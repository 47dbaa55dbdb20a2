import { closeSync, existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { unreadable } from '../../errors';
import { wordOf } from '../dictionary';
import { indexFolder } from '../lines';
import { Paged } from '../paged';
import { searchFor } from '../search';
import { type Columns, type Layout, Table } from '../table';
import {
  ALIASES,
  FILE_SPAN,
  type Instance,
  PacketsManifest,
  packetsManifestPath,
  REASSEMBLED,
  STRETCHES,
} from './layout';

const PAGE_BYTES = 16 * 1024;

/** The index of a trace's captures, opened for one request. It keeps what it has read, and holds no file open. */
export class PacketIndex {
  private readonly pagedTables = new Map<string, unknown>();
  private readonly pages = new Map<string, Buffer>();
  private subscriberColumn: Uint32Array | undefined;

  private constructor(
    readonly trace: string,
    readonly manifest: PacketsManifest,
  ) {}

  /** Undefined for a trace with no captures. */
  static open(trace: string): PacketIndex | undefined {
    const path = packetsManifestPath(trace);
    if (!existsSync(path)) return undefined;
    try {
      return new PacketIndex(trace, PacketsManifest.parse(JSON.parse(readFileSync(path, 'utf8'))));
    } catch (error) {
      throw unreadable(path, error);
    }
  }

  /** By alias. */
  get subscribers(): Uint32Array {
    this.subscriberColumn ??= this.table(ALIASES).range('subscriber');
    return this.subscriberColumn;
  }

  table<C extends Columns>(layout: Layout<C>): Table<C> {
    return new Table(indexFolder(this.trace), layout, this.manifest.rows[layout.name] ?? 0);
  }

  paged<C extends Columns>(layout: Layout<C>): Paged<C> {
    if (!this.pagedTables.has(layout.name)) this.pagedTables.set(layout.name, new Paged(this.table(layout)));
    return this.pagedTables.get(layout.name) as Paged<C>;
  }

  aliasesOf(subscribers: Iterable<number>): number[] {
    const aliases: number[] = [];
    searchFor([...subscribers])(this.subscribers.subarray(1), 1, aliases);
    return aliases;
  }

  fileName(file: number): string {
    return wordOf(this.manifest.files, file)?.name ?? '';
  }

  /** From 1, or 0 if it is none of the trace's captures. */
  fileNamed(name: string): number {
    return this.manifest.files.findIndex((file) => file.name === name) + 1;
  }

  instanceOf(party: number): Instance | undefined {
    return wordOf(this.manifest.elements, wordOf(this.manifest.parties, party) ?? 0);
  }

  /** The bytes at a place, from the kept file. */
  bytesAt(place: number, length: number): Buffer {
    const [file, offset] = [wordOf(this.manifest.files, Math.floor(place / FILE_SPAN)), place % FILE_SPAN];
    if (!file) return this.read(join(indexFolder(this.trace), REASSEMBLED), offset, length);
    const stretches = this.paged(STRETCHES);
    const row = stretches.lastUpTo('offset', offset, file.from, file.to);
    const kept = offset - stretches.get('offset', row) + stretches.get('keptOffset', row);
    return this.read(join(this.trace, file.name), kept, length);
  }

  /** As many of the bytes as the file has. */
  read(path: string, offset: number, length: number): Buffer {
    const first = offset - (offset % PAGE_BYTES);
    if (offset + length > first + 2 * PAGE_BYTES) return readRange(path, offset, length);
    const key = `${first} ${path}`;
    const page = this.pages.get(key) ?? readRange(path, first, 2 * PAGE_BYTES);
    this.pages.set(key, page);
    return page.subarray(offset - first, offset - first + length);
  }
}

export function readRange(path: string, offset: number, length: number, into = Buffer.allocUnsafe(length)): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return into.subarray(0, readSync(file, into, 0, length, offset));
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
