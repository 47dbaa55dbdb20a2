// A text on its way out. Rules claim parts of it in turn, and none sees what an earlier one has claimed.
import { plainSpelling, type Spelling } from './spelling';

export const REMOVED = '[removed]';

export interface Claim {
  readonly start: number;
  readonly end: number;
  /** Without one, the part stays as it is. */
  readonly replacement?: string;
}

export const removal = (start: number, end: number): Claim => ({ start, end, replacement: REMOVED });

/** `matchAll` copies its pattern on each call, which costs more than searching a short line. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** What a sticky pattern matches at that position. */
export function matchAt(pattern: RegExp, text: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0];
}

/** A claim on the group `value`, with which the match ends, or else on all of the match. */
export function claimOn({ 0: match, index, groups }: RegExpExecArray, replacement?: string): Claim {
  const end = index + match.length;
  return { start: end - (groups?.value ?? match).length, end, replacement };
}

function merged(claims: readonly Claim[]): Claim[] {
  const apart: Claim[] = [];
  for (const claim of claims.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (!last || claim.start >= last.end) apart.push(claim);
    else if (claim.end > last.end) apart[apart.length - 1] = { ...last, end: claim.end };
  }
  return apart;
}

export class Redaction {
  /** In plain spelling, with NUL in place of all that has been claimed. */
  rest: string;
  private readonly spelling: Spelling;
  private changes: Claim[] = [];

  constructor(private readonly original: string) {
    this.spelling = plainSpelling(original);
    this.rest = this.spelling.text;
  }

  take(claims: readonly Claim[]): void {
    if (claims.length === 0) return;
    const apart = merged(claims);
    let [rest, from] = ['', 0];
    for (const { start, end } of apart) {
      rest += this.rest.slice(from, start) + '\0'.repeat(end - start);
      from = end;
    }
    this.rest = rest + this.rest.slice(from);
    this.changes = this.changes.concat(apart.filter(({ replacement }) => replacement !== undefined));
  }

  /** It has as many lines as the original. */
  result(onChange?: (original: string, replacement: string) => void): string {
    let [result, from] = ['', 0];
    for (const { start, end, replacement = '' } of merged(this.changes)) {
      const [first, last] = [this.spelling.originOf(start), this.spelling.originOf(end)];
      const part = this.original.slice(first, last);
      onChange?.(part, replacement);
      result +=
        this.original.slice(from, first) + replacement + part.replace(/[^\n]+/g, '').replaceAll('\n', `\n${REMOVED}`);
      from = last;
    }
    return result + this.original.slice(from);
  }
}
