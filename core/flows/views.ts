import type { Plane } from '../protocols/messages';
import { rowsWhere } from '../trace/rows';
import { lingering, PROCEDURE_KINDS, type Procedure, type Traits } from './procedure';
import type { ProcedureBook } from './procedure-book';
import type { Subscriber, Subscribers } from './subscribers';

/** Planes captured on different hosts disagree on the time by about this much. */
export const SLACK_SECONDS = 0.25;
const RANK: Readonly<Record<Plane, number>> = { n2: 0, sbi: 1, n4: 2 };
const NEIGHBOURS = 8;

/** The moments of a session establishment on each plane, from which the legs between planes are timed. */
export interface Marks {
  sbiRequest?: number;
  n4Request?: number;
  n4Response?: number;
  n2Setup?: number;
}

export const LEGS: Readonly<Record<string, readonly [from: keyof Marks, to: keyof Marks]>> = {
  sbi_to_n4: ['sbiRequest', 'n4Request'],
  n4_to_n2: ['n4Response', 'n2Setup'],
  sbi_to_n2: ['sbiRequest', 'n2Setup'],
};

/**
 * One procedure shows on up to three planes. This keeps the view nearest the subscriber, and lets the others fill in what
 * it could not see. Views meet by subscriber; time only tells one attempt from the next.
 */
export class Procedures {
  /** The book's rows that stand for a procedure, in order of their start. */
  readonly rows: Uint32Array;
  /** For a row that is another plane's view of a procedure, the row of that. Otherwise 0. */
  readonly absorbedBy: Uint32Array;
  /** For each leg, the rows that have it and its seconds. */
  readonly legs = new Map(Object.keys(LEGS).map((leg) => [leg, { rows: [] as number[], seconds: [] as number[] }]));

  constructor(
    readonly book: ProcedureBook,
    private readonly subscribers: Subscribers,
  ) {
    this.absorbedBy = new Uint32Array(book.size);
    for (const rows of this.seenOnSeveralPlanes()) {
      const views = rows.map((row) => book.at(row));
      for (const own of Map.groupBy(views, ({ kind }) => kind).values()) this.mergeAttempts(own);
    }
    this.rows = inOrder(
      rowsWhere(book.size, (row) => this.absorbedBy[row] === 0),
      book.columns.startTime,
    );
    this.markEchoes();
  }

  /** Of those whose traits pass a test, the rows. */
  where(test: (traits: Traits) => boolean): Uint32Array {
    return this.book.where(test, this.rows);
  }

  /** The same, as objects. */
  *each(test: (traits: Traits) => boolean = () => true): Generator<Procedure> {
    for (const row of this.where(test)) yield this.book.at(row);
  }

  /** The rows of each subscriber who has any on SBI or N4. */
  private seenOnSeveralPlanes(): Iterable<number[]> {
    const { book, subscribers } = this;
    const { alias } = book.columns;
    const rootAt = (row: number): Subscriber => subscribers.rootOf(alias[row] as number);
    const own = new Map<Subscriber, number[]>();
    for (const row of book.where(({ plane }) => plane !== 'n2')) own.set(rootAt(row), []);
    if (own.size > 0) for (let row = 1; row < book.size; row++) own.get(rootAt(row))?.push(row);
    return own.values();
  }

  private mergeAttempts(views: readonly Procedure[]): void {
    let kept: Procedure[] = [];
    const marks = new Map<Procedure, Marks>();
    for (const plane of ['n2', 'sbi', 'n4'] as const) {
      const unmatched = views.filter((view) => {
        if (view.plane !== plane) return false;
        const attempt = attemptOf(kept, view);
        if (!attempt) return true;
        absorb(attempt, view);
        this.absorbedBy[view.row] = attempt.row;
        if (view.kind !== 'registration')
          marks.set(attempt, { ...marksOf(view), ...(marks.get(attempt) ?? marksOf(attempt)) });
        return false;
      });
      kept = [...kept, ...unmatched].sort((a, b) => a.start.time - b.start.time);
    }
    for (const [{ row }, moments] of marks) this.addLegs(row, moments);
  }

  private addLegs(row: number, marks: Marks): void {
    for (const [leg, { rows, seconds }] of this.legs) {
      const [from, to] = (LEGS[leg] ?? []).map((mark) => marks[mark]);
      if (from === undefined || to === undefined) continue;
      rows.push(row);
      seconds.push(to - from);
    }
  }

  /** Where one of two overlapping views has no SUPI they cannot be joined, but they must not be counted twice. */
  private markEchoes(): void {
    const { book, subscribers } = this;
    const { startTime, lastTime, alias } = book.columns;
    const startOf = (row: number): number => startTime[row] as number;
    const untilOf = (row: number): number => (lastTime[row] as number) + lingering(book.traitsAt(row));
    const hasSupi = (row: number): boolean => subscribers.hasSupi(alias[row] as number);
    const echoes = (view: number, outer: number): boolean =>
      RANK[book.traitsAt(outer).plane] < RANK[book.traitsAt(view).plane] &&
      !(hasSupi(outer) && hasSupi(view)) &&
      startOf(outer) - SLACK_SECONDS <= untilOf(view) &&
      startOf(view) <= untilOf(outer) + SLACK_SECONDS;
    for (const kind of PROCEDURE_KINDS) {
      const inner = this.where((each) => each.kind === kind && each.plane !== 'n2');
      const all = inner.length > 0 ? this.where((each) => each.kind === kind) : inner;
      for (const view of inner) {
        const near = all.subarray(...around(all, startOf, startOf(view)));
        if (near.some((outer) => echoes(view, outer))) book.at(view).note({ echo: true });
      }
    }
  }
}

/** Packets nearly always come in order, and then so do the rows. */
function inOrder(rows: Uint32Array, times: Float64Array): Uint32Array {
  const compare = (a: number, b: number): number => (times[a] as number) - (times[b] as number) || a - b;
  for (let at = 1; at < rows.length; at++)
    if (compare(rows[at - 1] as number, rows[at] as number) > 0) return rows.sort(compare);
  return rows;
}

function marksOf({ plane, start, last, outcome, setupTime }: Procedure): Marks {
  if (plane === 'n2') return setupTime === 0 ? {} : { n2Setup: setupTime };
  if (plane === 'sbi') return { sbiRequest: start.time };
  return outcome === 'completed' ? { n4Request: start.time, n4Response: last.time } : { n4Request: start.time };
}

function attemptOf(attempts: readonly Procedure[], view: Procedure): Procedure | undefined {
  const { time } = view.start;
  const all = attempts.slice(...around(attempts, ({ start }) => start.time, time));
  // The DNN tells two sessions at once apart. It rules none out, since an AMF may replace it.
  const alike = all.filter((each) => compatible(each, view));
  const near = alike.length > 0 ? alike : all;
  return (
    near.findLast((each) => !each.headless && each.start.time <= time && time <= each.until) ??
    near.find(
      (each) =>
        each.headless && time <= each.start.time + SLACK_SECONDS && each.start.time <= view.until + SLACK_SECONDS,
    ) ??
    near.find((each) => each.start.time - SLACK_SECONDS <= time && time <= each.until + SLACK_SECONDS)
  );
}

function absorb(attempt: Procedure, view: Procedure): void {
  attempt.note({ dnn: attempt.dnn ?? view.dnn, slice: attempt.slice ?? view.slice });
  for (const party of view.servers.parties) attempt.servedBy(party);
  // The inner planes finish their part before the subscriber hears of it, so only their failures settle anything.
  const isNotPassedOn = attempt.outcome === 'open' && view.outcome === 'rejected' && view.kind !== 'registration';
  if ((attempt.outcome === 'hidden' && view.failed) || isNotPassedOn) attempt.endLike(view);
}

function compatible({ dnn: one }: Procedure, { dnn: other }: Procedure): boolean {
  return !one || !other || one === other || one.split('.')[0] === other.split('.')[0];
}

/** Where the attempts that start around `time` lie in a sorted list. */
function around<Item>(
  attempts: ArrayLike<Item>,
  startOf: (item: Item) => number,
  time: number,
): [from: number, to: number] {
  let [low, high] = [0, attempts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(attempts[middle] as Item) <= time) low = middle + 1;
    else high = middle;
  }
  return [Math.max(0, low - NEIGHBOURS), low + NEIGHBOURS];
}
