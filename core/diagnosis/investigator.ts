import { keyOfCohort, type Link } from '../findings/correlate';
import { episodesOf } from '../findings/episodes';
import type { Facts } from '../findings/facts';
import { unique } from '../wording';
import { conclude } from './conclusion';
import { contest } from './contest';
import { allowingFor } from './defects';
import type { Diagnosis, RootCause } from './diagnosis';
import { FAMILIES } from './families';
import { generalWalk, nothingWrong } from './general-walk';
import { firmnessOf } from './grounds';
import type { Hypothesis } from './hypothesis';
import { withRecovery } from './recovery';
import { type Item, Scene } from './scene';
import { misconfigured, withSetting } from './settings';
import { Subscribers } from './subscribers';

/** The built-in investigator: every family makes its case, and each symptom goes to the best claim on it. */
export function investigate(facts: Facts): Diagnosis {
  const episodes = episodesOf(facts.evidence.filter(({ alarm }) => alarm));
  const explained = episodes.map((episode) => explain(Scene.of(facts, episode)));
  const latest =
    explained.find((causes) => causes.some((cause) => hitsComplainant(cause, facts))) ?? explained[0] ?? [];
  const earlier = explained.filter((causes) => causes !== latest);
  const [root_cause = nothingWrong(facts), ...other_causes] = latest;
  return {
    investigator: 'built-in',
    root_cause,
    other_causes,
    earlier_episodes: earlier.flatMap((causes) => causes.slice(0, 1)),
  };
}

function explain(scene: Scene): RootCause[] {
  const hypotheses = [...FAMILIES, misconfigured, generalWalk].flatMap((family) => family(scene));
  const winners = contest(scene, hypotheses);
  const won = Map.groupBy(winners.keys(), (symptom: Item) => winners.get(symptom) as Hypothesis);
  const losers = hypotheses.filter((hypothesis) => !won.has(hypothesis));
  const ranked = [...won]
    .map(([hypothesis, symptoms]) => ({
      hypothesis,
      cause: conclude(
        scene,
        withRecovery(scene, allowingFor(scene.facts.defect, withSetting(scene, hypothesis, symptoms)), symptoms),
        symptoms,
        losers,
      ),
    }))
    .sort(
      (a, b) =>
        leads(a.cause, b.cause, scene.facts) ||
        firmnessOf(a.hypothesis.grounds) - firmnessOf(b.hypothesis.grounds) ||
        a.cause.since - b.cause.since,
    )
    .map(({ cause }) => cause);
  // A crash that another element's outage set off hurts most, and is not the first cause.
  const trigger = ranked.find(({ nf, confidence, over }) => nf === ranked[0]?.follows && confidence !== 'low' && !over);
  // Those whom a past fault hit cannot get back while the same NF has a present one.
  const sequel = ranked.find(({ nf, confidence, over }) => nf === ranked[0]?.nf && confidence !== 'low' && !over);
  const first = trigger ?? (ranked[0]?.over ? sequel : undefined);
  return unique([...(first ? [first] : []), ...ranked]);
}

const harmOf = ({ affected_count, affected_concealed }: RootCause): number => affected_count + affected_concealed;

/** Harms within a factor of four are alike: a few subscribers more do not put a guess before what is known. */
const magnitudeOf = (cause: RootCause): number => Math.floor(Math.log2(Math.max(1, harmOf(cause))) / 2);

const hitsComplainant = ({ affected_cohorts }: RootCause, { concern }: Facts): boolean =>
  affected_cohorts.some((cohort) => concern?.cohorts.includes(cohort));

/**
 * What hit the subscriber who complained comes first. Then what is present comes before what has healed, then what was
 * complained of, then the greatest harm, and then what is known before what is guessed.
 */
function leads(a: RootCause, b: RootCause, facts: Facts): number {
  const isComplainedOf = ({ procedure }: RootCause): boolean => procedure === facts.concern?.procedure;
  return (
    Number(hitsComplainant(b, facts)) - Number(hitsComplainant(a, facts)) ||
    Number(a.healed) - Number(b.healed) ||
    Number(isComplainedOf(b)) - Number(isComplainedOf(a)) ||
    magnitudeOf(b) - magnitudeOf(a) ||
    Number(a.over) - Number(b.over) ||
    Number(a.confidence === 'low') - Number(b.confidence === 'low') ||
    Number(a.procedure === null) - Number(b.procedure === null) ||
    harmOf(b) - harmOf(a)
  );
}

/** The graph's third kind of edge. Its key is what joins the two findings: a subscriber, or else an element. */
export function causalLinks(
  { root_cause, other_causes }: Diagnosis,
  { evidence, cohorts }: Pick<Facts, 'evidence' | 'cohorts'>,
): Link[] {
  return [root_cause, ...other_causes].flatMap(({ chain, nf }) =>
    chain.slice(1).map((to, at): Link => {
      const from = chain[at] as number;
      const [cause, effect] = [from, to].map(
        (place) => Subscribers.in(cohorts, evidence.slice(place, place + 1)).places,
      );
      const [shared] = new Subscribers(cohorts, cause?.intersection(effect ?? new Set()) ?? new Set()).cohorts;
      const joint = shared
        ? keyOfCohort(shared)
        : { key: 'depends on', value: evidence[from]?.about ?? nf ?? 'an unknown element' };
      return { kind: 'cause', from, to, ...joint };
    }),
  );
}
