import { appendFileSync, writeFileSync } from 'node:fs';

const BUFFER_BYTES = 1 << 20;

/** A file of bytes or texts of any length, which columns point into. */
export class HeapWriter {
  private readonly buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  private held = 0;
  private written = 0;

  constructor(private readonly path: string) {
    writeFileSync(path, '');
  }

  /** Gives where they begin. */
  add(bytes: Buffer, start: number, end: number): number {
    const offset = this.written + this.held;
    for (let at = start; at < end; ) {
      if (this.held === BUFFER_BYTES) this.flush();
      const copied = bytes.copy(this.buffer, this.held, at, end);
      this.held += copied;
      at += copied;
    }
    return offset;
  }

  /** Adds some ASCII text and a line feed, and gives where it begins. */
  addLine(text: string): number {
    const offset = this.written + this.held;
    for (let at = 0; at <= text.length; at++) {
      if (this.held === BUFFER_BYTES) this.flush();
      this.buffer[this.held++] = at < text.length ? text.charCodeAt(at) : 0x0a;
    }
    return offset;
  }

  flush(): void {
    appendFileSync(this.path, this.buffer.subarray(0, this.held));
    this.written += this.held;
    this.held = 0;
  }
}
