// RFC 9113, sections 4.1 and 6.
import { i32, u8, u24 } from '../../capture/bytes';

export const FRAME = {
  data: 0,
  headers: 1,
  priority: 2,
  reset: 3,
  settings: 4,
  push: 5,
  ping: 6,
  goAway: 7,
  window: 8,
  continuation: 9,
} as const;
export const FLAG = { endStream: 0x01, endHeaders: 0x04, padded: 0x08, priority: 0x20 } as const;
export const HEADER = { length: 0, type: 3, flags: 4, stream: 5, size: 9 } as const;
export const PREFACE: Buffer = Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');

/** Bytes in which no frame is found are kept up to this many, in case the next segment completes one. */
export const MOST_UNDECIDED_BYTES = 4096;

const USUAL_LARGEST_FRAME = 16_384;

/** Whether the nine bytes at `at` keep every rule for a frame header. Other bytes seldom do. */
function isFrameHeader(bytes: Buffer, at: number): boolean {
  const length = u24(bytes, at + HEADER.length);
  const flags = u8(bytes, at + HEADER.flags);
  const stream = i32(bytes, at + HEADER.stream);
  const onRequest = stream > 0 && (stream & 1) === 1;
  switch (u8(bytes, at + HEADER.type)) {
    case FRAME.data:
      return onRequest && (flags & ~0x09) === 0 && length <= 64 * USUAL_LARGEST_FRAME;
    case FRAME.headers:
      return onRequest && (flags & ~0x2d) === 0 && length > 0 && length <= USUAL_LARGEST_FRAME;
    case FRAME.priority:
      return stream > 0 && flags === 0 && length === 5;
    case FRAME.reset:
      return onRequest && flags === 0 && length === 4;
    case FRAME.settings:
      return stream === 0 && (flags === 0 ? length % 6 === 0 && length <= 120 : flags === 1 && length === 0);
    case FRAME.ping:
      return stream === 0 && flags <= 1 && length === 8;
    case FRAME.goAway:
      return stream === 0 && flags === 0 && length >= 8 && length <= USUAL_LARGEST_FRAME;
    case FRAME.window:
      return stream >= 0 && flags === 0 && length === 4;
    default:
      return false;
  }
}

function chainEnd(bytes: Buffer, start: number, end: number): number {
  let at = start;
  while (at + HEADER.size <= end) {
    if (!isFrameHeader(bytes, at)) return -1;
    at += HEADER.size + u24(bytes, at + HEADER.length);
  }
  return at === start ? -1 : at;
}

/**
 * Finds a frame boundary in a segment of a stream joined midway, or -1. At the segment's start a run of valid headers
 * will do; further in, it must also end exactly where the segment does.
 */
export function findFrame(bytes: Buffer, start: number, end: number, searchInside: boolean): number {
  const fromStart = chainEnd(bytes, start, end);
  if (fromStart === end) return start;
  // A lone DATA header that runs past the segment is too weak a sign, and its headers were missed anyway.
  if (
    fromStart !== -1 &&
    (u8(bytes, start + HEADER.type) !== FRAME.data || start + HEADER.size + u24(bytes, start) < end)
  )
    return start;
  for (let at = start + 1; searchInside && at + HEADER.size <= end; at++) {
    if (u8(bytes, at) === 0 && chainEnd(bytes, at, end) === end) return at;
  }
  return -1;
}

export function startsWithPreface(bytes: Buffer, start: number, end: number): boolean {
  const length = Math.min(end - start, PREFACE.length);
  return u8(bytes, start) === PREFACE[0] && PREFACE.compare(bytes, start, start + length, 0, length) === 0;
}
