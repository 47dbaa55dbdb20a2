import type { Endpoint } from './address';
import type { Budget } from './budget';
import { copyOf } from './bytes';
import { type Origin, originOf } from './packet';

/** Past either, the missing segment is taken as lost from the capture. */
const MOST_HELD_BYTES = 4 * 1024 * 1024;
const MOST_HELD_SEGMENTS = 1024;
/** RFC 7323, section 2.3. A segment further ahead than this is no part of the stream. */
const LARGEST_WINDOW = 2 ** 30;

export interface ByteSink {
  data(bytes: Buffer, start: number, end: number, origin: Origin): void;
  /** `length` bytes of the stream are not in the capture. */
  gap(length: number, origin: Origin): void;
}

interface Held {
  readonly sequence: number;
  readonly bytes: Buffer;
  readonly missing: number;
  readonly origin: Origin;
}

/** One direction of a TCP connection: puts segments in order, once each, and says where bytes are missing. */
export class TcpStream {
  sink: ByteSink | undefined;
  /** Packets that this side sent. None means that the capture shows one direction only, or that the side is gone. */
  packets = 0;
  sawSyn = false;
  finished = false;
  retransmissions = 0;
  /** The sequence number after the last byte delivered. */
  next = 0;
  private started = false;
  private acknowledged = 0;
  private sawAcknowledgement = false;
  private held: Held[] = [];
  private heldBytes = 0;

  constructor(
    readonly sender: Endpoint,
    private readonly budget: Budget,
  ) {}

  /** Whether the receiver acknowledged everything before `sequence`. */
  hasDelivered(sequence: number): boolean {
    return this.sawAcknowledgement && ((this.acknowledged - sequence) | 0) >= 0;
  }

  /** Whether the receiver acknowledged bytes that the capture lacks. FIN takes one number without being a byte. */
  get lacksBytes(): boolean {
    return this.started && this.sawAcknowledgement && ((this.acknowledged - this.next) | 0) > 1;
  }

  open(initialSequence: number): void {
    if (this.started) return;
    this.sawSyn = true;
    this.started = true;
    this.next = (initialSequence + 1) | 0;
  }

  acknowledge(sequence: number): void {
    if (this.sawAcknowledgement && ((sequence - this.acknowledged) | 0) <= 0) return;
    this.acknowledged = sequence;
    this.sawAcknowledgement = true;
    if (this.held.length > 0) this.skipLostBytes();
  }

  /** True if every byte of it had been delivered before. */
  segment(sequence: number, bytes: Buffer, start: number, end: number, missing: number, origin: Origin): boolean {
    if (!this.started) {
      this.started = true;
      this.next = sequence;
    }
    if (((sequence - this.next) | 0) > 0) {
      if (((sequence - (this.lacksBytes ? this.acknowledged : this.next)) | 0) > LARGEST_WINDOW) return false;
      this.hold({ sequence, bytes: copyOf(bytes, start, end), missing, origin: originOf(origin) });
      return false;
    }
    const before = this.next;
    this.deliver(sequence, bytes, start, end, missing, origin);
    const isRepeat = this.next === before;
    if (this.held.length > 0) this.drain(origin);
    return isRepeat;
  }

  /** Delivers whatever still waits behind a hole. */
  flush(): void {
    while (this.held.length > 0) this.skipHole();
  }

  private deliver(sequence: number, bytes: Buffer, start: number, end: number, missing: number, origin: Origin): void {
    const seen = (this.next - sequence) | 0;
    const captured = end - start;
    // Exactly half the sequence space away, a segment is neither before nor after the stream.
    if (seen < 0 || seen >= captured + missing) return;
    this.next = (sequence + captured + missing) | 0;
    if (seen < captured) this.sink?.data(bytes, start + seen, end, origin);
    if (missing > 0) this.sink?.gap(Math.min(missing, captured + missing - seen), origin);
  }

  private hold(segment: Held): void {
    const before = this.held.findLastIndex((other) => ((segment.sequence - other.sequence) | 0) >= 0);
    this.held.splice(before + 1, 0, segment);
    this.heldBytes += segment.bytes.length;
    this.budget.take(segment.bytes.length);
    this.skipLostBytes();
    while (this.heldBytes > MOST_HELD_BYTES || this.held.length > MOST_HELD_SEGMENTS) this.skipHole();
  }

  /** What the receiver has acknowledged will not be sent again, so waiting for it is pointless. */
  private skipLostBytes(): void {
    for (let first = this.held[0]; first && this.hasDelivered(first.sequence); first = this.held[0]) this.skipHole();
  }

  private skipHole(): void {
    const [first] = this.held;
    if (!first) return;
    const length = (first.sequence - this.next) | 0;
    this.next = first.sequence;
    this.sink?.gap(length, first.origin);
    this.drain(undefined);
  }

  /** Segments that waited for a late one count as completed by its frame. */
  private drain(completedBy: Origin | undefined): void {
    for (let first = this.held[0]; first && ((first.sequence - this.next) | 0) <= 0; first = this.held[0]) {
      this.held.shift();
      this.heldBytes -= first.bytes.length;
      this.budget.give(first.bytes.length);
      this.deliver(first.sequence, first.bytes, 0, first.bytes.length, first.missing, completedBy ?? first.origin);
    }
  }
}
