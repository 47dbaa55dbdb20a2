import { type Claim, matchesOf } from './redaction';

const SHORTEST = 5;
const LONGEST = 200;
const STARTS = /\d+|[a-z]+|[^\s\0]/gi;

/** Any number of exact phrases, each with its replacement, found in one pass over a text. */
export class Phrases {
  private readonly replacements = new Map<string, string>();
  /** By how a phrase begins. */
  private readonly lengths = new Map<string, Set<number>>();

  add(phrase: string, replacement: string): void {
    if (phrase.length < SHORTEST || phrase.length > LONGEST) return;
    const beginning = phrase.slice(0, SHORTEST);
    this.replacements.set(phrase, replacement);
    this.lengths.set(beginning, (this.lengths.get(beginning) ?? new Set<number>()).add(phrase.length));
  }

  /** The longest at each place. */
  in(text: string): Claim[] {
    if (this.replacements.size === 0) return [];
    const claims: Claim[] = [];
    for (const { index: start } of matchesOf(STARTS, text)) {
      const lengths = this.lengths.get(text.slice(start, start + SHORTEST));
      if (!lengths || start < (claims.at(-1)?.end ?? 0)) continue;
      const fits = (length: number): boolean =>
        start + length <= text.length && this.replacements.has(text.slice(start, start + length));
      const end = start + Math.max(0, ...[...lengths].filter(fits));
      if (end > start) claims.push({ start, end, replacement: this.replacements.get(text.slice(start, end)) });
    }
    return claims;
  }
}
