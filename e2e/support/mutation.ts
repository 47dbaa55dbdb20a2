const EDGES = [0, 1, 2, 0x7f, 0x80, 0xfe, 0xff];

/** Whole numbers under a bound, the same for the same seed (mulberry32). */
export function randomness(seed: number): (bound: number) => number {
  let state = seed >>> 0;
  return (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * bound);
  };
}

/** A damaged copy: bits flipped, edge values written, runs copied about, and sometimes the end cut off. */
export function mutated(original: Buffer, seed: number): Buffer {
  const below = randomness(seed);
  const bytes = Buffer.from(original);
  for (let left = 2 ** below(8); left > 0 && bytes.length > 0; left--) {
    const [at, how] = [below(below(20) === 0 ? Math.min(64, bytes.length) : bytes.length), below(4)];
    if (how === 0) bytes[at] = bytes.readUInt8(at) ^ (1 << below(8));
    else if (how === 1) bytes.fill(EDGES[below(EDGES.length)] ?? 0, at, Math.min(bytes.length, at + 1 + below(4)));
    else if (how === 2) bytes[at] = below(256);
    else {
      const from = below(bytes.length);
      bytes.copy(bytes, at, from, Math.min(bytes.length, from + below(24)));
    }
  }
  return below(4) === 0 ? bytes.subarray(0, below(bytes.length + 1)) : bytes;
}
