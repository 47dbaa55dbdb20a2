import { i32, u8 } from './bytes';
import type { Datagram } from './ip';

/** No stack sends anything again sooner than this. Linux waits 200 ms for TCP, and PFCP and SCTP wait a second or more. */
const SOONEST_REPEAT_SECONDS = 0.05;
const SLOT_BITS = 14;
const SLOTS = 1 << SLOT_BITS;

/**
 * The one test for a packet that was captured twice, on two interfaces or in two files, and not sent twice. Bytes in a
 * TCP or SCTP stream need none, since their sequence numbers deliver them once. It is for whatever counts repeats.
 */
export class Copies {
  count = 0;
  /** Each slot's fingerprint, and then its time. */
  private readonly slots = new Float64Array(2 * SLOTS).fill(Number.NEGATIVE_INFINITY);

  /** Compares the addresses, the length, and the payload from `start` to `end`, which must leave out any checksum. */
  isCopy(datagram: Datagram, start: number, end: number, time: number): boolean {
    const { slots } = this;
    const print = printOf(datagram, start, end);
    const at = slotOf(print);
    if (slots[at] === print && Math.abs(time - (slots[at + 1] as number)) < SOONEST_REPEAT_SECONDS) {
      this.count++;
      return true;
    }
    this.keep(print, time);
    return false;
  }

  /** For a packet that is known to be no copy. Not looking at its slot spares a wait for memory. */
  remember(datagram: Datagram, start: number, end: number, time: number): void {
    this.keep(printOf(datagram, start, end), time);
  }

  private keep(print: number, time: number): void {
    const at = slotOf(print);
    this.slots[at] = print;
    this.slots[at + 1] = time;
  }
}

const slotOf = (print: number): number => 2 * (print >>> (32 - SLOT_BITS));

function printOf(datagram: Datagram, start: number, end: number): number {
  const { header, sourceAt, addressSize, bytes } = datagram;
  const length = datagram.end + datagram.missing - datagram.start;
  return fingerprint(bytes, start, end, fingerprint(header, sourceAt, sourceAt + 2 * addressSize, length));
}

const mixed = (print: number, value: number): number => Math.imul(print ^ (print >>> 15) ^ value, 0x9e3779b1);

function fingerprint(bytes: Buffer, start: number, end: number, seed: number): number {
  let print = mixed(0, seed);
  let at = start;
  for (; at + 4 <= end; at += 4) print = mixed(print, i32(bytes, at));
  for (; at < end; at++) print = mixed(print, u8(bytes, at));
  return print;
}
