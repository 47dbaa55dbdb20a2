import type { Moment } from './clock';
import type { Meaning } from './meaning';
import type { Writer } from './writers';

/** Repeats further apart than this belong to different episodes. */
export const EPISODE_GAP_SECONDS = 3600;
const FIRST_LINES_KEPT = 4;
const FOLLOWING_LINES_KEPT = 12;
/** Past this many, the ones not seen for longest are dropped: the latest trouble is the one to explain. */
const MOST_FINDINGS = 60_000;

const VARYING = /\[?(?:imsi|suci)-[-0-9a-f:]+\]?|(?:0x)?[0-9a-f-]{6,}|\d+/gi;

export interface Line {
  readonly number: number;
  readonly text: string;
}

/** One thing that a log says about one subscriber, however often in a row it says it. */
export interface Finding extends Meaning {
  readonly writer: Writer;
  /** The NF that the line itself names as its own. */
  readonly element: string | undefined;
  /** The message, with what varies taken out. */
  readonly template: string;
  readonly message: string;
  readonly zoned: boolean;
  readonly start: number;
  end: number;
  count: number;
  readonly lines: Line[];
  last: Line;
}

/** A substring keeps its whole chunk of the file alive. This makes a string of its own. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}

export class Findings {
  dropped = 0;
  private closed: Finding[] = [];
  private readonly open = new Map<string, Finding>();

  /** Gives the finding if this line began it. */
  add(
    meaning: Meaning,
    writer: Writer,
    element: string | undefined,
    message: string,
    line: Line,
    at: Moment,
  ): Finding | undefined {
    const { phrase, about, subscriber, cause, values } = meaning;
    const template = phrase.quiet ? phrase.match.source : message.replace(VARYING, '#').slice(0, 160);
    let key = `${writer.name} ${element} ${subscriber} ${about} ${cause} ${template}`;
    for (const name in values) key += ` ${values[name]}`;
    const earlier = this.open.get(key);
    if (earlier && Math.abs(at.time - earlier.end) <= EPISODE_GAP_SECONDS) {
      earlier.count++;
      earlier.end = Math.max(earlier.end, at.time);
      earlier.last = { number: line.number, text: detached(line.text) };
      if (earlier.count <= FIRST_LINES_KEPT) earlier.lines.push(earlier.last);
      return undefined;
    }
    if (earlier) this.closed.push(earlier);
    if (this.closed.length + this.open.size >= MOST_FINDINGS) this.forgetOldest();
    const first = { number: line.number, text: detached(line.text) };
    const finding: Finding = {
      ...structuredClone({ about, subscriber, cause, values, element, template, message }),
      phrase,
      writer,
      zoned: at.zoned,
      start: at.time,
      end: at.time,
      count: 1,
      lines: [first],
      last: first,
    };
    this.open.set(detached(key), finding);
    return finding;
  }

  /** A line that goes on from a finding's first: a list, or a stack trace. */
  extend(finding: Finding, message: string, line: Line): void {
    finding.phrase.more?.(message, finding.values);
    if (finding.lines.length <= FOLLOWING_LINES_KEPT)
      finding.lines.push({ number: line.number, text: detached(line.text) });
  }

  all(): Finding[] {
    return [...this.closed, ...this.open.values()];
  }

  private forgetOldest(): void {
    const positions = this.all()
      .map(({ last }) => last.number)
      .sort((a, b) => a - b);
    const cutoff = positions[positions.length >> 1] ?? 0;
    const before = positions.length;
    this.closed = this.closed.filter(({ last }) => last.number >= cutoff);
    for (const [key, { last }] of this.open) if (last.number < cutoff) this.open.delete(key);
    this.dropped += before - this.closed.length - this.open.size;
  }
}

export function reporterOf({ element, phrase, writer }: Finding): string | undefined {
  return element ?? writer.element ?? phrase.by;
}
