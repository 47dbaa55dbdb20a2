import type { Plane } from '../protocols/messages';
import type { Procedure } from './procedure';
import type { Subscriber } from './subscribers';

/** Planes captured on different hosts disagree on the time by about this much. */
const SLACK_SECONDS = 0.25;
const RANK: Readonly<Record<Plane, number>> = { n2: 0, sbi: 1, n4: 2 };

/**
 * One procedure shows on up to three planes. This keeps the view nearest the subscriber, and lets the others fill in what
 * it could not see. Views meet by subscriber; time only tells one attempt from the next.
 */
export function mergeViews(procedures: readonly Procedure[]): Procedure[] {
  const kept: Procedure[] = [];
  for (const own of Map.groupBy(procedures, ({ subscriber }): Subscriber | undefined => subscriber?.root).values()) {
    for (const views of Map.groupBy(own, ({ kind }) => kind).values())
      for (const merged of mergeAttempts(views)) kept.push(merged);
  }
  kept.sort((a, b) => a.start.time - b.start.time);
  markEchoes(kept);
  return kept;
}

function mergeAttempts(views: readonly Procedure[]): Procedure[] {
  let kept: Procedure[] = [];
  for (const plane of ['n2', 'sbi', 'n4'] as const) {
    const unmatched = views.filter((view) => view.plane === plane && !absorb(kept, view));
    kept = [...kept, ...unmatched].sort((a, b) => a.start.time - b.start.time);
  }
  return kept;
}

function absorb(attempts: readonly Procedure[], view: Procedure): boolean {
  const { time } = view.start;
  const all = nearby(attempts, time);
  // The DNN tells two sessions at once apart. It rules none out, since an AMF may replace it.
  const near = all.some((each) => compatible(each, view)) ? all.filter((each) => compatible(each, view)) : all;
  const attempt =
    near.findLast((each) => !each.headless && each.start.time <= time && time <= each.until) ??
    near.find(
      (each) =>
        each.headless && time <= each.start.time + SLACK_SECONDS && each.start.time <= view.until + SLACK_SECONDS,
    ) ??
    near.find((each) => each.start.time - SLACK_SECONDS <= time && time <= each.until + SLACK_SECONDS);
  if (!attempt) return false;
  attempt.dnn ??= view.dnn;
  attempt.slice ??= view.slice;
  if (view.marks) attempt.marks = { ...view.marks, ...attempt.marks };
  // The inner planes finish their part before the subscriber hears of it, so only their failures settle anything.
  if (attempt.outcome === 'hidden' && view.failed) {
    Object.assign(attempt, {
      outcome: view.outcome,
      last: view.last,
      turn: view.turn,
      ending: view.ending,
      cause: view.cause,
    });
  }
  return true;
}

function compatible(a: Procedure, b: Procedure): boolean {
  return a.kind === 'registration' || !a.dnn || !b.dnn || a.dnn.split('.')[0] === b.dnn.split('.')[0];
}

const NEIGHBOURS = 8;

/** The attempts that start around `time`, out of a sorted list. */
function nearby(attempts: readonly Procedure[], time: number): readonly Procedure[] {
  let [low, high] = [0, attempts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((attempts[middle] as Procedure).start.time <= time) low = middle + 1;
    else high = middle;
  }
  return attempts.slice(Math.max(0, low - NEIGHBOURS), low + NEIGHBOURS);
}

/** Where one of two overlapping views has no SUPI they cannot be joined, but they must not be counted twice. */
function markEchoes(procedures: readonly Procedure[]): void {
  for (const views of Map.groupBy(procedures, ({ kind }) => kind).values()) {
    for (const view of views) {
      if (view.plane === 'n2') continue;
      view.echo = nearby(views, view.start.time).some(
        (outer) =>
          RANK[outer.plane] < RANK[view.plane] &&
          !(outer.subscriber?.hasSupi && view.subscriber?.hasSupi) &&
          outer.start.time - SLACK_SECONDS <= view.until &&
          view.start.time <= outer.until + SLACK_SECONDS,
      );
    }
  }
}
