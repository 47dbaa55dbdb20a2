// A fault whose family cannot tell that it has ended may still be seen to have: what failed for it works again.
import { endOf } from '../findings/spans';
import { EPISODE_GAP_SECONDS } from '../logs/clock';
import { REPEATED } from './affected';
import { type Family, type Hypothesis, RECOVERED } from './hypothesis';
import { type Item, only, recovered, type Scene } from './scene';

/** `won` are the symptoms that it accounts for. */
export function withRecovery(scene: Scene, hypothesis: Hypothesis, won: readonly Item[]): Hypothesis {
  const failures = only(won, 'failed');
  const hasPassed = (failure: Item): boolean =>
    REPEATED.some((kind) => kind === failure.procedure) && worksAgain(scene, failure, endOf(won), hypothesis);
  return !hypothesis.over && failures.length > 0 && failures.every(hasPassed) ? asRecovered(hypothesis) : hypothesis;
}

/** For a family that words its fault as a present one. */
export function sayingIfOver(family: Family): Family {
  return (scene) => family(scene).map((each) => (each.over ? asRecovered(each) : each));
}

export const asRecovered = (hypothesis: Hypothesis): Hypothesis => ({
  ...hypothesis,
  over: true,
  title: `${hypothesis.title}, since recovered`,
  summary: `${hypothesis.summary} What failed has worked since.`,
  remedy: RECOVERED,
});

/**
 * A retry can get past a fault that is still there, as through another instance. So where a family has named one, only an
 * hour without it counts. The same holds for a failure that names nobody, unless it is in a phone's own log.
 */
function worksAgain({ facts }: Scene, failure: Item, since: number, { remedy }: Hypothesis): boolean {
  const { procedure, shares, reporter } = failure;
  const later = facts.evidence.filter(
    (each) => each.signal === 'completed' && each.procedure === procedure && each.end > since && since > 0,
  );
  const isLongOver = endOf(later) > since + EPISODE_GAP_SECONDS;
  if (remedy.kind !== 'manual' && !isLongOver) return false;
  if (shares.length > 0) return procedure !== undefined && later.length > 0 && recovered([failure], procedure);
  return isLongOver || (reporter === 'ue' && later.some((each) => each.reporter === 'ue'));
}
