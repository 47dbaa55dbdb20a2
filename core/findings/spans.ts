/** In epoch seconds. One that starts at 0 has no time, and may have been at any. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** How far the clocks of two hosts may disagree. */
const SLACK_SECONDS = 1;

export function overlap(a: Span, b: Span, slack: number = SLACK_SECONDS): boolean {
  return a.start === 0 || b.start === 0 || (a.start <= b.end + slack && b.start <= a.end + slack);
}

export function spanOf(spans: readonly Span[]): Span {
  const dated = spans.filter(({ start }) => start > 0);
  return { start: dated.length === 0 ? 0 : startOf(dated), end: endOf(dated) };
}

export function startOf(spans: readonly Span[]): number {
  return spans.reduce((earliest, { start }) => Math.min(earliest, start), Number.POSITIVE_INFINITY);
}

export function endOf(spans: readonly Span[]): number {
  return spans.reduce((latest, { end }) => Math.max(latest, end), 0);
}

/** A run of repeats is known only by its first and its last. */
export function momentsOf(spans: readonly Span[]): number[] {
  return spans.flatMap(({ start, end }) => [start, end]);
}

/** The stretches that the dated spans make, in order of time, when any within `gap` seconds of each other are one. */
export function stretchesOf(spans: readonly Span[], gap: number): Span[] {
  const stretches: { start: number; end: number }[] = [];
  for (const { start, end } of spans.filter(({ start }) => start > 0).sort((a, b) => a.start - b.start)) {
    const last = stretches.at(-1);
    if (last && start - last.end <= gap) last.end = Math.max(last.end, end);
    else stretches.push({ start, end });
  }
  return stretches;
}

/** How many of the ascending `times` are at or before `time`. */
export function countUpTo(times: ArrayLike<number>, time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((times[middle] as number) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Many spans, for asking again and again whether any of them overlaps another. */
export class Timeline {
  private readonly stretches: readonly Span[];
  private readonly starts: readonly number[];
  private readonly hasUndated: boolean;

  constructor(spans: readonly Span[]) {
    this.stretches = stretchesOf(spans, 0);
    this.starts = this.stretches.map(({ start }) => start);
    this.hasUndated = spans.some(({ start }) => start === 0);
  }

  overlaps(span: Span, slack: number = SLACK_SECONDS): boolean {
    if (this.hasUndated) return true;
    const nearest = this.stretches[Math.max(0, countUpTo(this.starts, span.end + slack) - 1)];
    return nearest !== undefined && overlap(nearest, span, slack);
  }
}
