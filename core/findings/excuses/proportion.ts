// Excuses that need the whole picture: the KPIs, and where the alarms lie.
import { type Baseline, expectedSuccess } from '../../flows/baseline';
import type { Kpis } from '../../flows/kpis';
import { SIGNALS } from '../../flows/signal';
import type { Sighting } from '../sighting';
import { Timeline } from '../spans';
import { isSymptom, type Judgement } from './judge';

/** A clue this far from any alarm has nothing to say about it. */
export const NEAR_SECONDS = 30;

function excusing({ alarms, excused }: Judgement, sightings: readonly Sighting[], reason: string): Judgement {
  if (sightings.length === 0) return { alarms, excused };
  return {
    alarms: new Set(alarms).difference(new Set(sightings)),
    excused: new Map([...excused, ...sightings.map((each) => [each, reason] as const)]),
  };
}

/** A reject always raises an alarm. Silence does only when there is more of it than this network usually has. */
export function againstBaseline(
  judgement: Judgement,
  measured: readonly Sighting[],
  kpis: Kpis,
  baseline: Baseline | null,
): Judgement {
  const isUsual = ({ what }: Sighting): boolean => {
    if (what.signal !== 'failed' || !what.unanswered || !what.procedure) return false;
    const [rate, expected] = [kpis.procedures[what.procedure]?.success_rate, expectedSuccess(baseline, what.procedure)];
    return rate !== undefined && expected < 1 && rate >= expected;
  };
  const alarms = [...judgement.alarms, ...measured.filter(({ what }) => isSymptom(what))];
  const usual = alarms.filter(isUsual);
  return excusing(
    { ...judgement, alarms: new Set(alarms) },
    usual,
    "the success rate is within this network's baseline",
  );
}

/** The errors in logs that lie far from each of the `examined` alarms. */
export function awayFromAlarms(
  judgement: Judgement,
  sightings: readonly Sighting[],
  examined: readonly Sighting[],
): Judgement {
  const trouble = new Timeline(examined);
  const isStray = (sighting: Sighting): boolean =>
    sighting.what.source === 'log' &&
    SIGNALS[sighting.what.signal] !== 'context' &&
    !judgement.alarms.has(sighting) &&
    !judgement.excused.has(sighting) &&
    !trouble.overlaps(sighting, NEAR_SECONDS);
  const reason = examined.length > 0 ? 'nothing failed around that time' : 'no procedure is seen to fail for it';
  return excusing(judgement, sightings.filter(isStray), reason);
}
