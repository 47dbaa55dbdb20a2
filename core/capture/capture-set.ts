import { DispatchError } from '../errors';
import { FileWindow } from './file-window';
import { Packet, type PacketFormat, type ReadResult } from './packet';
import { isPcap, Pcap } from './pcap';
import { isPcapng, Pcapng } from './pcapng';

/** `name` is what citations call the file; `path` is where its bytes are. */
export interface CaptureFile {
  readonly name: string;
  readonly path: string;
}

export interface CaptureSummary {
  readonly name: string;
  readonly frames: number;
  readonly start: number;
  readonly end: number;
  readonly ending: Exclude<ReadResult, 'packet'>;
  readonly snappedFrames: number;
}

const PROGRESS_EVERY = 0x3fff;
/** Later than this, a time stamp is damage: dates would no longer print. */
const LATEST_TIME = 2 ** 32;

export function isCapture(head: Buffer): boolean {
  return isPcap(head) || isPcapng(head);
}

class Reader {
  readonly packet: Packet;
  readonly window: FileWindow;
  private readonly format: PacketFormat;
  private ending: CaptureSummary['ending'] = 'end';
  private frames = 0;
  private start = LATEST_TIME;
  private end = 0;
  private snappedFrames = 0;

  constructor(file: CaptureFile) {
    this.window = new FileWindow(file.path);
    this.packet = new Packet(file.name, this.window.bytes);
    this.format = this.window.has(4) && isPcapng(this.window.bytes) ? new Pcapng(this.window) : new Pcap(this.window);
  }

  advance(): boolean {
    const result = this.format.next(this.packet);
    const { time } = this.packet;
    if (result !== 'packet' || !(time >= 0 && time <= LATEST_TIME)) {
      this.ending = result === 'packet' ? 'damaged' : result;
      return false;
    }
    this.frames = this.packet.frame;
    if (time < this.start) this.start = time;
    if (time > this.end) this.end = time;
    if (this.packet.snapped > 0) this.snappedFrames++;
    return true;
  }

  summary(): CaptureSummary {
    const { frames, end, ending, snappedFrames } = this;
    return { name: this.packet.file, frames, start: Math.min(this.start, end), end, ending, snappedFrames };
  }
}

/** What a file holds as far as its first packet. */
export function peek(file: CaptureFile): CaptureSummary {
  const reader = new Reader(file);
  try {
    reader.advance();
    return reader.summary();
  } finally {
    reader.window.close();
  }
}

/**
 * Hands every packet of the files to `onPacket`, merged by time, so that split planes and rotated sets read as one
 * capture in whatever order they were given. A file is open only while the merge is inside its time span.
 */
export function readCaptures(
  files: readonly CaptureFile[],
  onPacket: (packet: Packet) => void,
  onProgress: (bytesRead: number) => void = () => {},
): CaptureSummary[] {
  const waiting = files.map((file) => ({ file, start: peek(file).start }));
  waiting.sort((a, b) => b.start - a.start || (a.file.name < b.file.name ? 1 : -1));
  const open: Reader[] = [];
  const summaries: CaptureSummary[] = [];
  let closedBytes = 0;
  let packets = 0;

  const advance = (reader: Reader): void => {
    if (reader.advance()) return;
    open.splice(open.indexOf(reader), 1);
    reader.window.close();
    closedBytes += reader.window.position;
    summaries.push(reader.summary());
  };

  try {
    while (open.length > 0 || waiting.length > 0) {
      let earliest: Reader | undefined;
      for (const reader of open) if (!earliest || reader.packet.time < earliest.packet.time) earliest = reader;
      const upcoming = waiting.length > 0 ? waiting[waiting.length - 1] : undefined;
      if (upcoming && (!earliest || upcoming.start <= earliest.packet.time)) {
        waiting.pop();
        earliest = new Reader(upcoming.file);
        open.push(earliest);
      } else if (earliest) {
        deliver(earliest.packet, onPacket);
      }
      if (earliest) advance(earliest);
      if ((++packets & PROGRESS_EVERY) === 0) {
        onProgress(open.reduce((sum, reader) => sum + reader.window.position, closedBytes));
      }
    }
  } finally {
    for (const reader of open) reader.window.close();
  }
  return summaries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function deliver(packet: Packet, onPacket: (packet: Packet) => void): void {
  try {
    onPacket(packet);
  } catch (error) {
    if (!(error instanceof DispatchError)) throw error;
    throw new DispatchError(error.kind, `${packet.file}, frame ${packet.frame}: ${error.message}`);
  }
}
