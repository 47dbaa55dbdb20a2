/**
 * By stream, in the order of their coming. Most connections have one stream under way at a time, and a `Map` that is
 * filled and emptied again and again builds a new table each time. So the oldest is held apart.
 */
export class StreamMap<Value> {
  private oldestStream = 0;
  private oldest: Value | undefined;
  private readonly rest = new Map<number, Value>();

  get size(): number {
    return this.rest.size + (this.oldest === undefined ? 0 : 1);
  }

  get(stream: number): Value | undefined {
    if (this.isOldest(stream)) return this.oldest;
    return this.rest.size === 0 ? undefined : this.rest.get(stream);
  }

  set(stream: number, value: Value): void {
    if (this.size === 0 || this.isOldest(stream)) {
      this.oldestStream = stream;
      this.oldest = value;
    } else this.rest.set(stream, value);
  }

  delete(stream: number): void {
    if (this.isOldest(stream)) this.oldest = undefined;
    else if (this.rest.size > 0) this.rest.delete(stream);
  }

  *keys(): Generator<number> {
    if (this.oldest !== undefined) yield this.oldestStream;
    yield* this.rest.keys();
  }

  *values(): Generator<Value> {
    if (this.oldest !== undefined) yield this.oldest;
    yield* this.rest.values();
  }

  private isOldest(stream: number): boolean {
    return this.oldest !== undefined && stream === this.oldestStream;
  }
}
