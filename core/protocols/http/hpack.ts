// RFC 7541.
import { u8 } from '../../capture/bytes';
import { Malformed } from '../malformed';
import { Headers, SETTERS, type Setter } from './headers';
import { decodeHuffman } from './huffman';

interface Field {
  readonly name: string;
  /** Undefined for a field that nobody asked for: not decoding dates and the like is most of the decoder's speed. */
  readonly value: string | undefined;
  readonly set: Setter | undefined;
}

const STATIC_TABLE: readonly Field[] = (
  ':authority|:method=GET|:method=POST|:path=/|:path=/index.html|:scheme=http|:scheme=https|:status=200|:status=204|' +
  ':status=206|:status=304|:status=400|:status=404|:status=500|accept-charset|accept-encoding=gzip, deflate|' +
  'accept-language|accept-ranges|accept|access-control-allow-origin|age|allow|authorization|cache-control|' +
  'content-disposition|content-encoding|content-language|content-length|content-location|content-range|content-type|' +
  'cookie|date|etag|expect|expires|from|host|if-match|if-modified-since|if-none-match|if-range|if-unmodified-since|' +
  'last-modified|link|location|max-forwards|proxy-authenticate|proxy-authorization|range|referer|refresh|retry-after|' +
  'server|set-cookie|strict-transport-security|transfer-encoding|user-agent|vary|via|www-authenticate'
)
  .split('|')
  .map((entry) => {
    const [name = '', value = ''] = entry.split('=');
    return { name, value, set: SETTERS.get(name) };
  });

/** Enough for a table of 64 KiB, at 32 bytes or more an entry. A reference beyond it reads as unknown. */
const ENTRIES_KEPT = 2048;

/** Notes enough for any header block to be decoded again by itself, however long its connection had run by then. */
export interface HeaderJournal {
  placeOf(bytes: Buffer, start: number, end: number): number;
  /** An entry of a dynamic table, whose value lies at `place`. Gives its number, from 1. */
  entered(name: string | undefined, place: number, length: number, previous: number): number;
}

/** The entry of the dynamic table that was the newest but `age`, with its value as it was sent. */
export type EarlierEntry = (age: number) => { readonly name: string; readonly value: Buffer } | undefined;

/** Every field of one block, given the table as it was before it. */
export function decodeAgain(block: Buffer, earlier: EarlierEntry): Headers {
  try {
    return new Hpack(undefined, earlier).decode(block, 0, block.length);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    return new Hpack(undefined, earlier).decode(block, 0, block.length, false);
  }
}

/**
 * Decodes one direction's header blocks, from any point of the connection.
 *
 * A dynamic index counts back from the newest entry, and an encoder never refers to one that it evicted. So the entries
 * seen since joining are right whatever came before them, sizes need no tracking, and an index past them is unknown.
 */
export class Hpack {
  private entries: (Field | undefined)[] = [];
  private inserted = 0;
  private at = 0;
  /** The journal's number for the newest entry. */
  private newest = 0;
  /** Where the value of the latest literal began. */
  private valueAt = 0;

  /** With `earlier`, every field is decoded, and not only those that triage reads. */
  constructor(
    private readonly journal?: HeaderJournal,
    private readonly earlier?: EarlierEntry,
  ) {}

  /** Entries may have been added unseen, which moves every index. */
  forget(): void {
    this.entries = [];
    this.inserted = 0;
    this.newest = 0;
  }

  /** A block that is not `whole` gives the fields before the cut. */
  decode(bytes: Buffer, start: number, end: number, whole = true): Headers {
    const headers = new Headers();
    if (this.earlier) headers.all = [];
    headers.place = this.journal?.placeOf(bytes, start, end) ?? 0;
    headers.length = end - start;
    headers.table = this.newest;
    this.at = start;
    try {
      while (this.at < end) this.readField(bytes, start, end, headers);
    } catch (error) {
      this.forget();
      if (whole || !(error instanceof Malformed)) throw error;
    }
    if (!whole) {
      this.forget();
      headers.partial = true;
    }
    return headers;
  }

  private readField(bytes: Buffer, start: number, end: number, headers: Headers): void {
    const first = u8(bytes, this.at);
    let field: Field | undefined;
    if (first & 0x80) {
      field = this.lookUp(this.integer(bytes, end, 0x7f));
    } else if ((first & 0xe0) === 0x20) {
      this.integer(bytes, end, 0x1f);
      return;
    } else {
      const indexed = (first & 0x40) !== 0;
      field = this.literal(bytes, end, this.integer(bytes, end, indexed ? 0x3f : 0x0f));
      if (indexed) this.insert(field, headers.place + this.valueAt - start);
    }
    if (!field) headers.partial = true;
    else if (field.value !== undefined) {
      field.set?.(headers, field.value);
      headers.all?.push([field.name, field.value]);
    }
  }

  private insert(field: Field | undefined, place: number): void {
    this.entries[this.inserted++ % ENTRIES_KEPT] = field;
    this.newest = this.journal?.entered(field?.name, place, this.at - this.valueAt, this.newest) ?? 0;
  }

  private literal(bytes: Buffer, end: number, nameIndex: number): Field | undefined {
    let named: Field | undefined;
    if (nameIndex === 0) {
      const name = this.text(bytes, end, true) ?? '';
      named = { name, value: undefined, set: SETTERS.get(name) };
    } else {
      named = this.lookUp(nameIndex);
    }
    this.valueAt = this.at;
    const isWanted = named !== undefined && (named.set !== undefined || this.earlier !== undefined);
    const value = this.text(bytes, end, isWanted);
    if (!named || (value === undefined && named.value === undefined)) return named;
    return { name: named.name, value, set: named.set };
  }

  private lookUp(index: number): Field | undefined {
    if (index === 0) throw new Malformed('HPACK index 0');
    if (index <= STATIC_TABLE.length) return STATIC_TABLE[index - 1];
    const age = index - STATIC_TABLE.length;
    if (age > ENTRIES_KEPT) return undefined;
    return age > this.inserted
      ? this.recall(age - this.inserted - 1)
      : this.entries[(this.inserted - age) % ENTRIES_KEPT];
  }

  private recall(age: number): Field | undefined {
    const entry = this.earlier?.(age);
    if (!entry) return undefined;
    const { name, value } = entry;
    return { name, value: new Hpack().text(value, value.length, true), set: SETTERS.get(name) };
  }

  /** Section 5.1. */
  private integer(bytes: Buffer, end: number, mask: number): number {
    let value = u8(bytes, this.at++) & mask;
    if (value < mask) return value;
    for (let shift = 0; shift <= 21 && this.at < end; shift += 7) {
      const byte = u8(bytes, this.at++);
      value += (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new Malformed('HPACK integer');
  }

  /** Section 5.2. */
  private text(bytes: Buffer, end: number, wanted: boolean): string | undefined {
    if (this.at >= end) throw new Malformed('HPACK string ends early');
    const isHuffman = (u8(bytes, this.at) & 0x80) !== 0;
    const length = this.integer(bytes, end, 0x7f);
    const start = this.at;
    this.at += length;
    if (this.at > end) throw new Malformed('HPACK string ends early');
    if (!wanted) return undefined;
    return isHuffman ? decodeHuffman(bytes, start, this.at) : bytes.toString('latin1', start, this.at);
  }
}
