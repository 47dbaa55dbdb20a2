// The classic capture format: draft-ietf-opsawg-pcap, sections 4 and 5.
import { u32, u32le } from './bytes';
import type { FileWindow } from './file-window';
import { LIMITS } from './limits';
import type { Framing, Packet, PacketFormat, ReadResult } from './packet';

/** Kuznetsov's modified format, which some routers and old Red Hat systems write, has eight more bytes in each record. */
const MODIFIED = { magic: 0xa1b2cd34, recordSize: 24 } as const;
const TICKS_BY_MAGIC: ReadonlyMap<number, number> = new Map([
  [0xa1b2c3d4, 1e6],
  [0xa1b23c4d, 1e9],
  [MODIFIED.magic, 1e6],
]);
const FILE = { linkType: 20, size: 24 } as const;
const RECORD = { seconds: 0, ticks: 4, captured: 8, original: 12, size: 16 } as const;

export function isPcap(head: Buffer): boolean {
  return head.length >= 4 && (TICKS_BY_MAGIC.has(u32(head, 0)) || TICKS_BY_MAGIC.has(u32le(head, 0)));
}

export class Pcap implements PacketFormat {
  private littleEndian = false;
  private ticksPerSecond = 0;
  private linkType = 0;
  private recordSize: number = RECORD.size;

  /** With a `framing`, the window is at a packet and not at the file's start. */
  constructor(
    private readonly window: FileWindow,
    framing?: Framing,
  ) {
    if (framing) this.use(framing);
  }

  next(packet: Packet): ReadResult {
    const { window } = this;
    if (this.ticksPerSecond === 0 && !this.readFileHeader(packet)) return 'cut';
    if (!window.has(this.recordSize)) return window.remaining === 0 ? 'end' : 'cut';
    const captured = this.word(RECORD.captured);
    const original = this.word(RECORD.original);
    // A file padded with zeros, as a crash leaves it, would otherwise read as a run of empty packets from 1970.
    if (captured > LIMITS.recordBytes || (captured === 0 && original === 0)) return 'damaged';
    if (!window.has(this.recordSize + captured)) return 'cut';
    packet.time = this.word(RECORD.seconds) + this.word(RECORD.ticks) / this.ticksPerSecond;
    packet.linkType = this.linkType;
    packet.bytes = window.bytes;
    packet.start = window.at + this.recordSize;
    packet.end = packet.start + captured;
    packet.snapped = original > captured ? original - captured : 0;
    packet.recordStart = window.at;
    packet.ordinal++;
    window.at = packet.end;
    return 'packet';
  }

  private readFileHeader(packet: Packet): boolean {
    const { window } = this;
    if (!window.has(FILE.size)) return false;
    this.littleEndian = TICKS_BY_MAGIC.has(u32le(window.bytes, window.at));
    const [ticksPerSecond = 1e6, linkType] = [TICKS_BY_MAGIC.get(this.word(0)), this.word(FILE.linkType) & 0xffff];
    const interfaces = [{ linkType, ticksPerSecond, offsetSeconds: 0 }];
    const format = this.word(0) === MODIFIED.magic ? 'modified-pcap' : 'pcap';
    packet.framing = { format, littleEndian: this.littleEndian, interfaces };
    this.use(packet.framing);
    window.at += FILE.size;
    return true;
  }

  private use({ format, littleEndian, interfaces: [only] }: Framing): void {
    this.recordSize = format === 'modified-pcap' ? MODIFIED.recordSize : RECORD.size;
    this.littleEndian = littleEndian;
    this.ticksPerSecond = only?.ticksPerSecond ?? 0;
    this.linkType = only?.linkType ?? 0;
  }

  private word(offset: number): number {
    const { bytes, at } = this.window;
    return this.littleEndian ? u32le(bytes, at + offset) : u32(bytes, at + offset);
  }
}
