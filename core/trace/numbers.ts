// Millions of numbers, held in typed arrays so that none is an object on the heap.

type Numbers = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/** Once a thread has given any buffer back by hand, V8 checks for that at every read of every typed array. */
const WORTH_GIVING_BACK = 8 << 20;

export function giveBack({ buffer }: Numbers): void {
  if (buffer.byteLength >= WORTH_GIVING_BACK) (buffer as ArrayBuffer).transfer(0);
}

/** The same array if it has a place `at`, else a longer one in its stead. The old one cannot be used again. */
export function withRoom<Values extends Numbers>(values: Values, at: number): Values {
  if (at < values.length) return values;
  const longer = new (values.constructor as new (length: number) => Values)(Math.ceil((at + 16) * 1.5));
  longer.set(values);
  giveBack(values);
  return longer;
}

/** A map from whole numbers, up to 53 bits, to numbers from 1. A `Map` would box each key, and stops at 16 million. */
export class NumberMap {
  /** Each key, and then its value. */
  private slots = new Float64Array(64);
  private size = 0;

  /** 0 if there is none. */
  get(key: number): number {
    return this.slots[this.placeOf(key) + 1] as number;
  }

  set(key: number, value: number): void {
    const at = this.placeOf(key);
    if (this.slots[at + 1] === 0) this.size++;
    this.slots[at] = key;
    this.slots[at + 1] = value;
    if (this.size * 3 > this.slots.length) this.grow();
  }

  clear(): void {
    giveBack(this.slots);
    this.slots = new Float64Array(64);
    this.size = 0;
  }

  private placeOf(key: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    const mixed = Math.imul((key >> 2) ^ Math.imul((key / 2 ** 32) | 0, 0x85ebca6b), 0x9e3779b1);
    // Ids are mostly handed out in order, so four neighbours share a line of the processor's cache.
    let at = (((mixed ^ (mixed >>> 15)) << 3) | ((key & 3) << 1)) & mask;
    while (slots[at + 1] !== 0 && slots[at] !== key) at = (at + 2) & mask;
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Float64Array(old.length * 2);
    this.size = 0;
    for (let at = 0; at < old.length; at += 2)
      if (old[at + 1] !== 0) this.set(old[at] as number, old[at + 1] as number);
    giveBack(old);
  }
}
