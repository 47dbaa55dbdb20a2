import { DispatchError } from '../errors';
import { FileWindow } from './file-window';
import { type Framing, Packet, type PacketFormat, type ReadResult } from './packet';
import { isPcap, Pcap } from './pcap';
import { isPcapng, type OnSecrets, Pcapng } from './pcapng';
import { type Carriage, TrafficCounter } from './traffic/counter';

/** `name` is what citations call the file; `path` is where its bytes are. */
export interface CaptureFile {
  readonly name: string;
  readonly path: string;
  /** For a kept capture that packets were left out of. */
  readonly original?: Original;
  /** Seconds that its clock is ahead of the others'. They are taken off its packets' times. */
  readonly skew?: number;
  /** Subscribers' traffic is counted on from that file's, if that has ended by the time that this begins. */
  readonly follows?: Predecessor;
  /** Hears of each TLS key log that is embedded in it. */
  onKeyLog?(text: string): void;
}

export interface Predecessor {
  readonly name: string;
  /** Where that is known, the next file waits for it, since a packet can be stamped a little before the one that it follows. */
  readonly end?: number;
  /** Only their order links the two. If that file had nothing to count, as one of N2, it is taken for another point's. */
  readonly isGuess?: boolean;
}

/** The same, or one that is open already. */
type Readable = Omit<CaptureFile, 'path'> & { readonly path: string | number };

export interface CaptureSummary {
  readonly name: string;
  readonly frames: number;
  readonly start: number;
  readonly end: number;
  readonly ending: Exclude<ReadResult, 'packet'>;
  readonly snappedFrames: number;
  /** Packets by protocol. */
  readonly traffic: readonly (readonly [name: string, packets: number])[];
  /** The first file of a series has the counts of all. Each later one names that, and has none. */
  readonly carried: Carriage;
  readonly countedIn?: string;
  /** SCTP goes on in it from the files before, with no chunk missing. Only following all of them tells. */
  readonly goesOn?: boolean;
  /** The start and the end of each block of secrets in the file. */
  readonly secretBlocks?: readonly number[];
}

export interface Original {
  readonly summary: Omit<CaptureSummary, 'name'>;
  /** In pairs: from which of the kept file's packets on, and by how much, the original's frame numbers are higher. */
  readonly shifts: readonly number[];
}

/** A place to read on from: a packet's record. */
export interface Bookmark {
  readonly offset: number;
  readonly framing: Framing;
}

type Glance = Pick<CaptureSummary, 'frames' | 'start' | 'ending'>;

const PROGRESS_EVERY = 0x3fff;
const GLANCE_BYTES = 16 * 1024;
const PEEK_BYTES = 2048;
/** For readers whose packets are never decoded. */
const IDLE_COUNTER = new TrafficCounter();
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
  private shift = 0;
  private nextShift = 0;

  constructor(
    readonly file: Readable,
    bookmark?: Bookmark,
    counter?: TrafficCounter,
    windowBytes = bookmark && GLANCE_BYTES,
  ) {
    this.window = new FileWindow(file.path, bookmark?.offset, windowBytes);
    this.packet = new Packet(file.name, this.window.bytes, counter);
    const isNg = bookmark ? bookmark.framing.format === 'pcapng' : this.window.has(4) && isPcapng(this.window.bytes);
    const onSecrets: OnSecrets = (start, end, keyLog) => {
      this.packet.secretBlocks.push(start, end);
      file.onKeyLog?.(keyLog);
    };
    this.format = isNg
      ? new Pcapng(this.window, bookmark?.framing, onSecrets)
      : new Pcap(this.window, bookmark?.framing);
  }

  advance(): boolean {
    const { packet, window } = this;
    const result = this.format.next(packet);
    if (result !== 'packet' || !(packet.time >= 0 && packet.time <= LATEST_TIME)) {
      this.ending = result === 'packet' ? 'damaged' : result;
      return false;
    }
    const { time } = packet;
    packet.time -= this.file.skew ?? 0;
    if (this.file.original) this.renumber(this.file.original.shifts);
    packet.frame = packet.ordinal + this.shift;
    packet.offset = window.offset;
    packet.recordEnd = window.at;
    this.frames = packet.frame;
    if (time < this.start) this.start = time;
    if (time > this.end) this.end = time;
    if (packet.snapped > 0) this.snappedFrames++;
    return true;
  }

  glance(): Glance {
    const { frames, start, end, ending } = this;
    return this.file.original?.summary ?? { frames, start: Math.min(start, end), ending };
  }

  summary(): CaptureSummary {
    const { end, snappedFrames } = this;
    const { name, original } = this.file;
    const { secretBlocks } = this.packet;
    const secrets = secretBlocks.length > 0 && { secretBlocks };
    if (original) return { name, ...original.summary, ...secrets };
    const traffic = this.packet.census.totals();
    return {
      name,
      ...this.glance(),
      end,
      snappedFrames,
      traffic,
      carried: this.packet.carried.endFile(name),
      ...secrets,
    };
  }

  private renumber(shifts: readonly number[]): void {
    for (; (shifts[this.nextShift] ?? Number.POSITIVE_INFINITY) <= this.packet.ordinal; this.nextShift += 2)
      this.shift = shifts[this.nextShift + 1] as number;
  }
}

/** The packets from a bookmark on, or all. Each is overwritten by the next, and numbered from the bookmark. */
export function* packetsFrom(file: Readable, bookmark?: Bookmark): Generator<Packet> {
  const reader = new Reader(file, bookmark);
  try {
    while (reader.advance()) yield reader.packet;
  } finally {
    reader.window.close();
  }
}

/** What a file holds as far as its first packet. */
export function peek(file: CaptureFile): Glance {
  const reader = new Reader(file, undefined, IDLE_COUNTER, PEEK_BYTES);
  try {
    reader.advance();
    return reader.glance();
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
  const waiting = files.map((file) => ({
    file,
    start: Math.max(peek(file).start - (file.skew ?? 0), file.follows?.end ?? 0),
  }));
  waiting.sort((a, b) => b.start - a.start || (a.file.name < b.file.name ? 1 : -1));
  const open: Reader[] = [];
  const ended = new Ended();
  let closedBytes = 0;
  let packets = 0;

  const advance = (reader: Reader): void => {
    if (reader.advance()) return;
    open.splice(open.indexOf(reader), 1);
    reader.window.close();
    closedBytes += reader.window.position;
    ended.add(reader);
  };

  try {
    while (open.length > 0 || waiting.length > 0) {
      let earliest: Reader | undefined;
      for (const reader of open) if (!earliest || reader.packet.time < earliest.packet.time) earliest = reader;
      const upcoming = waiting.length > 0 ? waiting[waiting.length - 1] : undefined;
      if (upcoming && (!earliest || upcoming.start < earliest.packet.time)) {
        waiting.pop();
        earliest = new Reader(upcoming.file, undefined, ended.counterFor(upcoming.file));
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
  return ended.summaries().sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The files that have been read, in their series. A kept capture's traffic was counted before, so it is in none. */
class Ended {
  private readonly kept: CaptureSummary[] = [];
  private readonly series = new Map<TrafficCounter, CaptureSummary[]>();
  private readonly byLastFile = new Map<string, TrafficCounter>();

  add(reader: Reader): void {
    const [summary, { carried }] = [reader.summary(), reader.packet];
    if (reader.file.original) {
      this.kept.push(summary);
      return;
    }
    const own = this.series.get(carried) ?? [];
    own.push(summary);
    this.series.set(carried, own);
    this.byLastFile.set(summary.name, carried);
  }

  counterFor({ follows, original }: CaptureFile): TrafficCounter | undefined {
    if (follows === undefined || original) return undefined;
    const counter = this.byLastFile.get(follows.name);
    return follows.isGuess && counter?.isIdle ? undefined : counter;
  }

  summaries(): CaptureSummary[] {
    const counted = [...this.series].flatMap(([counter, own]) => {
      const [first, ...later] = own as [CaptureSummary, ...CaptureSummary[]];
      const whole = { ...first, carried: { ...first.carried, ...counter.tally() } };
      return [whole, ...later.map((each) => ({ ...each, countedIn: first.name }))];
    });
    return [...this.kept, ...counted];
  }
}

function deliver(packet: Packet, onPacket: (packet: Packet) => void): void {
  try {
    onPacket(packet);
  } catch (error) {
    if (!(error instanceof DispatchError)) throw error;
    throw new DispatchError(error.kind, `${packet.file}, frame ${packet.frame}: ${error.message}`);
  }
}
