// The one place that says which sightings raise an alarm, and which did no harm. It changes none of them.
import { SIGNALS } from '../../flows/signal';
import type { Observation } from '../observation';
import type { Roster, Sighting } from '../sighting';
import { CALL_RULES, standsForFailure } from './calls';
import { PROCEDURE_RULES } from './procedures';
import { endsService } from './restarts';
import { firstReason, Surroundings } from './surroundings';

export interface Judgement {
  readonly alarms: ReadonlySet<Sighting>;
  /** With the reason for each. */
  readonly excused: ReadonlyMap<Sighting, string>;
}

export function judge(sightings: readonly Sighting[], roster: Roster): Judgement {
  const suspects = sightings.filter(({ what }) => SIGNALS[what.signal] !== 'context');
  const excused = new Map<Sighting, string>();
  if (suspects.length === 0) return { alarms: new Set(), excused };
  const around = new Surroundings(sightings, suspects, roster, excused);
  // Failed procedures come first, since the other rules ask whether any failed.
  for (const rules of [PROCEDURE_RULES, CALL_RULES]) {
    // An excuse for one sighting must not change the facts for the next.
    const reasons = suspects.map((each) => excused.get(each) ?? firstReason(rules, each, around));
    for (const [at, reason] of reasons.entries()) if (reason) excused.set(suspects[at] as Sighting, reason);
  }
  const alarms = suspects.filter(
    (each) =>
      !excused.has(each) && (isSymptom(each.what) || standsForFailure(each, around) || endsService(each, around)),
  );
  return { alarms: new Set(alarms), excused };
}

export function isSymptom({ signal, source, about }: Observation): boolean {
  // The NRF also forgets the instances that restarted NFs leave behind, and its log does not say whose they were.
  if (signal === 'dropped') return source !== 'log' || about !== null;
  // A slow hop explains a slow procedure. It raises nothing unless subscribers feel it.
  return signal === 'slow' ? about === null : SIGNALS[signal] === 'symptom';
}
