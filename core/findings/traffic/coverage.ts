// When each point was captured. What one lacks says nothing of a time in which it was not.
import type { CaptureSummary } from '../../capture/capture-set';
import type { Exchange } from '../../capture/traffic/tally';
import { lastTimeOf, type Traffic } from '../../flows/paths';
import { spansOfSeries } from '../../flows/rotation';
import type { Span } from '../spans';
import { PATIENCE_SECONDS } from './ledger';

/** One packet's times at two points, on one clock, are closer than this. */
export const TRANSIT_SECONDS = 0.1;

const NEVER: Span = { start: Number.POSITIVE_INFINITY, end: 0 };

export const lifeOf = ({ first, lastTime }: Exchange): Span => ({ start: first.time, end: lastTime });

/** People start and stop two captures by hand, so their ends never quite agree. */
export const liesWithin = (inner: Span, outer: Span): boolean =>
  inner.start >= outer.start - PATIENCE_SECONDS && inner.end <= outer.end + PATIENCE_SECONDS;

export class Coverage {
  private readonly spans: Map<string, Span>;

  constructor(captures: readonly CaptureSummary[], { paths, plain }: Traffic) {
    this.spans = spansOfSeries(captures);
    // The counts of files that were added later go by the name of the first.
    for (const { up, down } of paths) for (const each of [...up, ...down]) this.extend(each.file, lastTimeOf(each));
    for (const { file, lastTime } of plain) this.extend(file, lastTime);
    for (const { name, countedIn } of captures) if (countedIn) this.spans.set(name, this.of({ file: countedIn }));
  }

  /** From the first packet at a file's point to the last. */
  of({ file }: { readonly file: string }): Span {
    return this.spans.get(file) ?? NEVER;
  }

  /** The share of `span` in which a file's point was captured. */
  shareOf(span: Span, point: { readonly file: string }): number {
    const own = this.of(point);
    if (liesWithin(span, own)) return 1;
    const shared = Math.min(span.end, own.end) - Math.max(span.start, own.start);
    return shared > 0 ? shared / (span.end - span.start) : 0;
  }

  /**
   * Whether a file's point was captured when packets stopped coming by it, in a silence. Its last packet may be the last
   * that got there: if that was also the last to be answered, at `answeredUntil`, the capture was not stopped.
   */
  wasRunning(point: { readonly file: string }, silence: Span, answeredUntil: number): boolean {
    const { start, end } = this.of(point);
    const endsWithAnswers = answeredUntil > 0 && Math.abs(answeredUntil - end) < TRANSIT_SECONDS;
    return start < silence.end && (end > silence.start || endsWithAnswers);
  }

  private extend(file: string, time: number): void {
    const span = this.spans.get(file);
    if (span && time > span.end) this.spans.set(file, { ...span, end: time });
  }
}
