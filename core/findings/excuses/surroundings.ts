import type { Signal } from '../../flows/signal';
import type { Log } from '../../logs/log';
import { BySubscriber } from '../by-subscriber';
import { NOBODY, type Roster, type Sighting } from '../sighting';
import { overlap, type Span, Timeline } from '../spans';

/** How far two programs' stamps on one moment may lie apart. */
const SKEW_SECONDS = 1;

/** Why a sighting did no harm, if the rule knows. */
export type Rule = (sighting: Sighting, around: Surroundings) => string | false | undefined;

export function firstReason(rules: readonly Rule[], sighting: Sighting, around: Surroundings): string | undefined {
  for (const rule of rules) {
    const reason = rule(sighting, around);
    if (reason) return reason;
  }
  return undefined;
}

/** What else was seen, as the rules ask about it. An answer that many sightings share is worked out once. */
export class Surroundings {
  private readonly bySubscriber: BySubscriber;
  private readonly bySignal: Map<Signal, Sighting[]>;
  private readonly answers = new Map<unknown, Map<unknown, unknown>>();

  constructor(
    all: readonly Sighting[],
    suspects: readonly Sighting[],
    private readonly roster: Roster,
    /** What earlier rules have excused. */
    private readonly excused: ReadonlyMap<Sighting, string>,
  ) {
    this.bySubscriber = new BySubscriber(all, suspects);
    this.bySignal = Map.groupBy(all, ({ what }) => what.signal);
  }

  /** `work` is done once for each key. */
  once<Key, Answer>(work: (around: Surroundings, key: Key) => Answer, key: Key): Answer {
    const known = this.answers.get(work) ?? new Map<unknown, unknown>();
    if (!known.has(key)) this.answers.set(work, known.set(key, work(this, key)));
    return known.get(key) as Answer;
  }

  of(signal: Signal): readonly Sighting[] {
    return this.bySignal.get(signal) ?? [];
  }

  /** The same subscriber's, and none for a sighting that names nobody. */
  own({ subscriber }: Sighting, signal: Signal): Sighting[] {
    return this.bySubscriber.of(subscriber).filter((each) => each.what.signal === signal && !this.excused.has(each));
  }

  /** Whether a procedure failed that this could have had a part in. */
  cost(sighting: Sighting): boolean {
    const isNamed = this.roster.hasSupi(sighting.subscriber);
    return (
      this.once(Surroundings.failures, isNamed).overlaps(sighting) ||
      (isNamed && this.own(sighting, 'failed').some((failure) => overlap(failure, sighting)))
    );
  }

  /** Whether a procedure that it can be part of went on to complete: its subscriber's, or anyone's if it names none. */
  completesAfter(sighting: Sighting): boolean {
    // What completed within a run of lines says nothing of its last.
    const trouble = sighting.log ? { start: sighting.end, end: sighting.end } : sighting;
    if (sighting.subscriber === NOBODY)
      return this.once(lastCompletions, undefined).some((each) => isNoEarlier(each, trouble));
    return this.own(sighting, 'completed').some((completion) => mayConclude(completion, trouble));
  }

  private static failures(around: Surroundings, onlyUnnamed: boolean): Timeline {
    const counts = (failure: Sighting): boolean =>
      !around.excused.has(failure) && !(onlyUnnamed && around.roster.hasSupi(failure.subscriber));
    return new Timeline(around.of('failed').filter(counts));
  }
}

/** Of each procedure, the one that ended last. */
function lastCompletions(around: Surroundings): Sighting[] {
  const own = around.of('completed').filter(({ what }) => what.procedure !== 'ng_setup');
  return [...Map.groupBy(own, ({ what }) => what.procedure).values()].map((alike) =>
    alike.reduce((last, each) => (each.end > last.end ? each : last)),
  );
}

const isNoEarlier = ({ what, end }: Sighting, trouble: Span): boolean =>
  end >= trouble.start - (what.procedure === 'registration' ? 0 : SKEW_SECONDS);

/**
 * A phone asks for its session the moment that it has registered, so a registration just before an error is not that
 * error's procedure. Nor does a phone that gives up and leaves later show that anything worked.
 */
export function mayConclude(completion: Sighting, trouble: Span): boolean {
  const { procedure } = completion.what;
  if (procedure === 'deregistration' || procedure === 'pdu_session_release') return overlap(completion, trouble);
  return isNoEarlier(completion, trouble);
}

export function countOf(sightings: readonly Sighting[]): number {
  return sightings.reduce((sum, { count }) => sum + count, 0);
}

/** A log that begins after another ends may be the same element's, started again. Two that run at once are two elements'. */
export const mayGoOnIn = (log: Log | undefined, next: Log | undefined): boolean =>
  log === next || (next?.start?.time ?? Infinity) >= (log?.end?.time ?? 0);
