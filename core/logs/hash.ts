/** A text as a whole number of 52 bits. Among a million texts, the odds that any two share one are 1 in 9,000. */
export function hashOf(text: string): number {
  let [low, high] = [0x811c9dc5 | 0, 0x41c6ce57];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = stir(low, code);
    high = stirAgain(high, code);
  }
  return (stirAgain(high, low) >>> 12) * 2 ** 32 + (stir(low, high) >>> 0);
}

/** Takes a word into a running hash of 32 bits. */
export function stir(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The same, for a second hash that runs beside the first. */
export function stirAgain(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x85ebca6b);
  return product ^ (product >>> 13);
}
