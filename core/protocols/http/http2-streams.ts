// RFC 9113, section 8.1: the frames of one direction, put together as messages.

import { Pieces } from '../../capture/budget';
import { i32, u8 } from '../../capture/bytes';
import { LIMITS } from '../../capture/limits';
import { type Origin, originOf } from '../../capture/packet';
import type { TcpStream } from '../../capture/tcp-stream';
import { Malformed } from '../malformed';
import type { HttpContext } from './context';
import type { Body } from './exchange';
import { Headers } from './headers';
import { Hpack } from './hpack';
import { FLAG, FRAME } from './http2-frames';
import { StreamMap } from './stream-map';

/** Far above any SETTINGS_MAX_CONCURRENT_STREAMS in use. The oldest is given up first. */
const MOST_OPEN_STREAMS = 65_536;

interface Open {
  readonly headers: Headers;
  readonly origin: Origin;
  body: Pieces | undefined;
  bodyLost: boolean;
}

export class Http2Streams {
  private readonly hpack: Hpack;
  private readonly open = new StreamMap<Open>();
  /** A header block that waits for CONTINUATION frames. */
  private block: { readonly pieces: Pieces; readonly flags: number; readonly isPush: boolean } | undefined;

  constructor(
    private readonly from: TcpStream,
    private readonly context: HttpContext,
  ) {
    this.hpack = new Hpack(context.journal);
  }

  /** A frame that is not `whole` lost its end to the snap length or a hole. */
  frame(
    type: number,
    flags: number,
    stream: number,
    bytes: Buffer,
    start: number,
    end: number,
    whole: boolean,
    origin: Origin,
  ): void {
    try {
      if (type === FRAME.data) this.data(flags, stream, bytes, start, end, whole, origin);
      else if (type === FRAME.headers || type === FRAME.push || type === FRAME.continuation) {
        this.headerFrame(type, flags, stream, bytes, start, end, whole, origin);
      } else if (type === FRAME.reset) {
        this.release(stream);
        this.context.conversation.resetStream(this.from, stream, origin);
      } else if (type === FRAME.goAway && end - start >= 4) {
        this.context.conversation.goAway(this.from, i32(bytes, start) & 0x7fffffff, origin);
      }
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.context.malformed(origin);
      this.lose();
    }
  }

  /** Frames went by unseen. They may have changed the compression state, and carried parts of any open body. */
  lose(): void {
    this.hpack.forget();
    this.block?.pieces.clear();
    this.block = undefined;
    this.releaseAll();
    this.context.conversation.lost(this.from);
  }

  /** Hands on a message whose end will not be seen, without its body. */
  release(stream: number): void {
    const open = this.open.get(stream);
    if (!open) return;
    open.bodyLost = true;
    this.finish(stream, open, undefined);
  }

  releaseAll(): void {
    for (const stream of this.open.keys()) this.release(stream);
  }

  private data(
    flags: number,
    stream: number,
    bytes: Buffer,
    start: number,
    end: number,
    whole: boolean,
    origin: Origin,
  ): void {
    let open = this.open.get(stream);
    const padding = flags & FLAG.padded && whole ? this.padding(bytes, start, end) : -1;
    const from = padding < 0 ? start : start + 1;
    const to = padding < 0 ? end : end - padding;
    if (!open) {
      // The headers came before the capture. The body is worth having only if this frame plainly holds all of it.
      if (!whole || !(flags & FLAG.endStream) || !isWholeBody(bytes, from, to)) return;
      open = { headers: new Headers(), origin, body: undefined, bodyLost: false };
      open.headers.partial = true;
    }
    open.bodyLost ||= !whole || (open.body?.length ?? 0) + to - from > LIMITS.messageBytes;
    if (flags & FLAG.endStream && !open.body) {
      this.finish(stream, open, from < to ? { bytes, start: from, end: to, origin } : undefined);
      return;
    }
    open.body ??= new Pieces(this.context.budget);
    if (!open.bodyLost) open.body.add(bytes, from, to);
    if (flags & FLAG.endStream) this.finish(stream, open, gathered(open, origin));
  }

  private headerFrame(
    type: number,
    flags: number,
    stream: number,
    bytes: Buffer,
    start: number,
    end: number,
    whole: boolean,
    origin: Origin,
  ): void {
    let from = start;
    let to = end;
    if (type !== FRAME.continuation) {
      if (flags & FLAG.padded && whole) to -= this.padding(bytes, start, end);
      from += (flags & FLAG.padded ? 1 : 0) + (type === FRAME.push ? 4 : flags & FLAG.priority ? 5 : 0);
      if (from > to || this.block) throw new Malformed('HEADERS frame');
      if (flags & FLAG.endHeaders || !whole) {
        const headers = this.hpack.decode(bytes, from, to, whole);
        if (type === FRAME.headers) this.headers(stream, flags, headers, origin);
        return;
      }
      this.block = { pieces: new Pieces(this.context.budget), flags, isPush: type === FRAME.push };
    }
    const { block } = this;
    if (!block || block.pieces.length > LIMITS.messageBytes) throw new Malformed('CONTINUATION frame');
    block.pieces.add(bytes, from, to);
    if (!(flags & FLAG.endHeaders) && whole) return;
    this.block = undefined;
    const joined = block.pieces.take();
    const headers = this.hpack.decode(joined, 0, joined.length, whole);
    if (!block.isPush) this.headers(stream, block.flags, headers, origin);
  }

  private headers(stream: number, flags: number, headers: Headers, origin: Origin): void {
    const earlier = this.open.get(stream);
    const isInterim = headers.status !== undefined && headers.status < 200;
    if (earlier) this.finish(stream, earlier, gathered(earlier, origin));
    else if (flags & FLAG.endStream) this.context.message(this.from, stream, headers, origin, undefined);
    else if (!isInterim) {
      if (this.open.size >= MOST_OPEN_STREAMS) this.releaseAll();
      this.open.set(stream, { headers, origin: originOf(origin), body: undefined, bodyLost: false });
    }
  }

  private finish(stream: number, open: Open, body: Body | undefined): void {
    this.open.delete(stream);
    open.body?.clear();
    this.context.message(this.from, stream, open.headers, open.origin, open.bodyLost ? undefined : body);
  }

  private padding(bytes: Buffer, start: number, end: number): number {
    if (start === end || u8(bytes, start) >= end - start) throw new Malformed('HTTP/2 padding');
    return u8(bytes, start);
  }
}

function gathered({ body }: Open, origin: Origin): Body | undefined {
  if (!body || body.length === 0) return undefined;
  const bytes = body.take();
  return { bytes, start: 0, end: bytes.length, origin };
}

function isWholeBody(bytes: Buffer, start: number, end: number): boolean {
  const text = bytes.toString('latin1', start, end);
  if (text.startsWith('--')) return /^--[^\r\n]+\r\ncontent-type: *application\/json/i.test(text);
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}
