import { u8 } from './bytes';
import type { Datagram } from './ip';

/** No stack sends anything again sooner than this. Linux waits 200 ms for TCP, and PFCP and SCTP wait a second or more. */
const SOONEST_REPEAT_SECONDS = 0.05;
const SLOTS = 1 << 14;

/**
 * The one test for a packet that was captured twice, on two interfaces or in two files, and not sent twice. Bytes in a
 * TCP or SCTP stream need none, since their sequence numbers deliver them once. It is for whatever counts repeats.
 */
export class Copies {
  count = 0;
  private readonly prints = new Int32Array(SLOTS);
  private readonly times = new Float64Array(SLOTS).fill(Number.NEGATIVE_INFINITY);

  /** Compares the addresses, the length, and the payload from `start` to `end`, which must leave out any checksum. */
  isCopy(datagram: Datagram, start: number, end: number, time: number): boolean {
    const { header, sourceAt, addressSize, bytes } = datagram;
    const length = datagram.end + datagram.missing - datagram.start;
    const print = fingerprint(bytes, start, end, fingerprint(header, sourceAt, sourceAt + 2 * addressSize, length));
    const slot = (print ^ (print >>> 16)) & (SLOTS - 1);
    if (this.prints[slot] === print && Math.abs(time - (this.times[slot] as number)) < SOONEST_REPEAT_SECONDS) {
      this.count++;
      return true;
    }
    this.prints[slot] = print;
    this.times[slot] = time;
    return false;
  }
}

/** FNV-1a. */
function fingerprint(bytes: Buffer, start: number, end: number, seed: number): number {
  let print = seed ^ 0x811c9dc5;
  for (let at = start; at < end; at++) print = Math.imul(print ^ u8(bytes, at), 0x01000193);
  return print;
}
