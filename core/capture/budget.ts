import { DispatchError } from '../errors';
import { formatBytes, LIMITS } from './limits';

/** Small pieces cost more than their bytes, so each is charged for its bookkeeping too. */
const PIECE_OVERHEAD = 192;

/** Counts the bytes that every reassembler holds, so that no capture can make Dispatch buffer without end. */
export class Budget {
  private held = 0;

  constructor(private readonly limit: number = LIMITS.reassemblyBytes) {}

  take(bytes: number): void {
    this.held += bytes + PIECE_OVERHEAD;
    if (this.held <= this.limit) return;
    throw new DispatchError(
      'input',
      `more than ${formatBytes(this.limit)} of unfinished messages are waiting for reassembly, which is the limit. ` +
        'Filter the capture to N2, N4 and SBI, or split it with editcap.',
    );
  }

  give(bytes: number): void {
    this.held -= bytes + PIECE_OVERHEAD;
  }
}

/** The pieces of one message, charged to the budget until they are taken. */
export class Pieces {
  length = 0;
  private pieces: Buffer[] = [];

  constructor(private readonly budget: Budget) {}

  add(bytes: Buffer, start: number, end: number): void {
    if (end === start) return;
    this.budget.take(end - start);
    this.pieces.push(Buffer.from(bytes.subarray(start, end)));
    this.length += end - start;
  }

  take(): Buffer {
    const [only] = this.pieces;
    const whole = only && this.pieces.length === 1 ? only : Buffer.concat(this.pieces, this.length);
    this.clear();
    return whole;
  }

  clear(): void {
    if (this.length === 0) return;
    for (const piece of this.pieces) this.budget.give(piece.length);
    this.pieces = [];
    this.length = 0;
  }
}
