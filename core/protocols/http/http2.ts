import { Pieces } from '../../capture/budget';
import { copyOf, i32, u8, u24 } from '../../capture/bytes';
import type { Origin } from '../../capture/packet';
import type { ByteSink, TcpStream } from '../../capture/tcp-stream';
import type { HttpContext } from './context';
import { findFrame, HEADER, MOST_UNDECIDED_BYTES, PREFACE, startsWithPreface } from './http2-frames';
import { Http2Streams } from './http2-streams';

/** Frame types above this are unassigned, and mean that the stream was not where we thought. */
const LAST_FRAME_TYPE = 0x10;

/** Cuts one direction of an HTTP/2 connection into frames, and finds its place again after a hole. */
export class Http2Reader implements ByteSink {
  readonly streams: Http2Streams;
  private readonly partial: Pieces;
  /** How long `partial` has to become: first a frame header, then the whole frame. */
  private needed: number = HEADER.size;
  /** Bytes to pass over: the preface, or the rest of a frame with a hole in it. */
  private skip = 0;
  private lost: boolean;
  private atStart = true;
  private undecided: Buffer | undefined;

  constructor(
    from: TcpStream,
    private readonly context: HttpContext,
    fromFirstByte: boolean,
  ) {
    this.streams = new Http2Streams(from, context);
    this.partial = new Pieces(context.budget);
    this.lost = !fromFirstByte;
  }

  data(bytes: Buffer, start: number, end: number, origin: Origin): void {
    const held = this.undecided;
    const joined = held && Buffer.concat([held, bytes.subarray(start, end)]);
    this.undecided = undefined;
    if (joined && findFrame(joined, 0, joined.length, false) === 0) {
      this.data(joined, 0, joined.length, origin);
      return;
    }
    let at = start;
    if (
      (this.atStart || this.lost) &&
      (!this.lost || end - start >= PREFACE.length) &&
      startsWithPreface(bytes, start, end)
    ) {
      this.skip = PREFACE.length;
      this.lost = false;
    }
    this.atStart = false;
    if (this.lost) {
      at = findFrame(bytes, start, end, true);
      if (at === -1 && (joined?.length ?? end - start) <= MOST_UNDECIDED_BYTES) {
        this.undecided = joined ?? copyOf(bytes, start, end);
        return;
      }
      if (at !== start || held) this.streams.lose();
      if (at === -1) return;
      this.lost = false;
    }
    if (this.skip > 0) {
      const skipped = Math.min(this.skip, end - at);
      this.skip -= skipped;
      at += skipped;
    }
    while (this.partial.length > 0 && at < end) {
      const until = Math.min(end, at + this.needed - this.partial.length);
      this.partial.add(bytes, at, until);
      at = until;
      if (this.partial.length < this.needed) return;
      const joined = this.partial.take();
      this.frames(joined, 0, joined.length, origin);
    }
    if (at < end && !this.lost) this.frames(bytes, at, end, origin);
  }

  gap(length: number, origin: Origin): void {
    this.context.gap(origin);
    this.undecided = undefined;
    if (this.partial.length >= HEADER.size) {
      const cut = this.partial.take();
      this.skip = this.needed - cut.length;
      this.dispatch(cut, 0, cut.length, false, origin);
    }
    this.partial.clear();
    if (!this.lost && length <= this.skip) {
      this.skip -= length;
      return;
    }
    // A header block needs a frame header and a byte, so a shorter hole, such as a SETTINGS ack, hid no fields.
    if (this.lost || length - this.skip > HEADER.size) this.streams.lose();
    this.skip = 0;
    this.lost = true;
  }

  close(): void {
    if (this.undecided) this.streams.lose();
    this.undecided = undefined;
    this.lost ||= this.partial.length > 0;
    this.partial.clear();
    this.streams.releaseAll();
  }

  private frames(bytes: Buffer, start: number, end: number, origin: Origin): void {
    let at = start;
    this.needed = HEADER.size;
    while (at + HEADER.size <= end) {
      if (u8(bytes, at + HEADER.type) > LAST_FRAME_TYPE) {
        this.context.malformed(origin);
        this.streams.lose();
        this.lost = true;
        return;
      }
      const frameEnd = at + HEADER.size + u24(bytes, at + HEADER.length);
      if (frameEnd > end) {
        this.needed = frameEnd - at;
        break;
      }
      this.dispatch(bytes, at, frameEnd, true, origin);
      at = frameEnd;
    }
    this.partial.add(bytes, at, end);
  }

  private dispatch(bytes: Buffer, at: number, end: number, whole: boolean, origin: Origin): void {
    const stream = i32(bytes, at + HEADER.stream) & 0x7fffffff;
    this.streams.frame(
      u8(bytes, at + HEADER.type),
      u8(bytes, at + HEADER.flags),
      stream,
      bytes,
      at + HEADER.size,
      end,
      whole,
      origin,
    );
  }
}
