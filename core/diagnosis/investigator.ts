import type { Link } from '../evidence/correlate';
import { overlap } from '../evidence/evidence';
import type { Facts } from '../evidence/facts';
import { episodesOf } from '../evidence/relevance';
import { dependsOn } from '../flows/nf';
import { isSupi } from '../protocols/identities';
import { unique } from '../wording';
import { conclude } from './conclusion';
import type { Diagnosis, RootCause } from './diagnosis';
import { FAMILIES } from './families';
import { generalWalk, nothingWrong } from './general-walk';
import { type Hypothesis, WEIGHT } from './hypothesis';
import { agree, endOf, type Item, Scene, startOf, supisOf } from './scene';

const BY_DEPENDENCY = 0.7;
/** A failure can surface this long after its cause, when a timer has to run out first. */
const LAG_SECONDS = 20;

/** The built-in investigator: every family makes its case, and each symptom goes to the strongest claim on it. */
export function investigate(facts: Facts): Diagnosis {
  const episodes = episodesOf(facts.evidence.filter(({ alarm, placeholder }) => alarm && !placeholder));
  const [latest = [], ...earlier] = episodes.map((episode) => explain(new Scene(facts, episode)));
  const [root_cause = nothingWrong(facts), ...other_causes] = latest;
  return {
    investigator: 'built-in',
    root_cause,
    other_causes,
    earlier_episodes: earlier.flatMap((causes) => causes.slice(0, 1)),
  };
}

function explain(scene: Scene): RootCause[] {
  const symptoms = scene.items.filter(({ alarm }) => alarm);
  const hypotheses = merged([...FAMILIES.flatMap((family) => family(scene)), ...generalWalk(scene)]);
  const winners = new Map<Item, Hypothesis>();
  for (const symptom of symptoms) {
    const claims = hypotheses.map((hypothesis) => ({
      hypothesis,
      strength: claimOn(symptom, hypothesis) * hypothesis.weight,
    }));
    const best = claims.reduce((a, b) => (b.strength > a.strength ? b : a), {
      hypothesis: hypotheses[0],
      strength: 0,
    } as (typeof claims)[number]);
    if (best.strength > 0) winners.set(symptom, best.hypothesis);
  }
  adoptEchoes(winners);
  const ranked = [...Map.groupBy(winners.keys(), (symptom) => winners.get(symptom) as Hypothesis)]
    .map(([hypothesis, won]) => ({
      hypothesis,
      cause: conclude(
        scene,
        hypothesis,
        won,
        hypotheses.filter((other) => ![...winners.values()].includes(other)),
      ),
    }))
    .sort(
      (a, b) =>
        Number(a.cause.healed) - Number(b.cause.healed) ||
        rank(b.hypothesis, b.cause) - rank(a.hypothesis, a.cause) ||
        a.cause.since - b.cause.since,
    );
  // A crash that another element's outage set off hurts most, and is not the first cause.
  const trigger = ranked.find(
    ({ hypothesis: { nf, weight, healed } }) =>
      nf === ranked[0]?.hypothesis.follows && weight >= WEIGHT.likely && !healed,
  );
  return unique([...(trigger ? [trigger] : []), ...ranked]).map(({ cause }) => cause);
}

/** What is known comes before what is guessed, and what hurts subscribers before what does not yet. */
function rank({ weight }: Hypothesis, { affected_supis, affected_concealed, procedure }: RootCause): number {
  return (
    (weight >= WEIGHT.likely ? 1e9 : 0) + (procedure ? 1e8 : 0) + affected_supis.length + affected_concealed + weight
  );
}

/** Subscribers who fail in the same way at the same element are one cause. */
function merged(hypotheses: readonly Hypothesis[]): Hypothesis[] {
  return [...Map.groupBy(hypotheses, ({ nf, category, summary }) => `${nf} ${category} ${summary}`).values()].map(
    (same) => ({
      ...same.reduce((a, b) => (b.weight > a.weight ? b : a)),
      causes: unique(same.flatMap(({ causes }) => causes)),
      explains: unique(same.flatMap(({ explains = [] }) => explains)),
      breaks: unique(same.flatMap(({ breaks }) => breaks)),
    }),
  );
}

function claimOn(
  symptom: Item,
  { causes, explains = [], breaks, forEveryone, healed, lingers = LAG_SECONDS }: Hypothesis,
): number {
  if (causes.includes(symptom) || explains.includes(symptom)) return 1;
  const own = [...causes, ...explains];
  if (own.some(({ index }) => symptom.during.includes(index))) return 1;
  if (symptom.signal === 'no-cell' || (symptom.signal === 'slice-unserved' && symptom.about === 'gnb'))
    return breaks.includes('ng_setup') ? BY_DEPENDENCY : 0;
  if (symptom.signal !== 'failed' || !symptom.procedure || !breaks.includes(symptom.procedure)) return 0;
  const near = own.filter((item) =>
    overlap(item, symptom, item.source === 'pcap' && symptom.source === 'pcap' ? 1 : LAG_SECONDS),
  );
  if (near.some((item) => shared(item, symptom))) return symptom.source === 'pcap' ? BY_DEPENDENCY : 0.99;
  if (forEveryone)
    return symptom.end >= startOf(causes) - LAG_SECONDS &&
      (!healed || symptom.start <= endOf(own) + (symptom.source === 'log' ? lingers : 1))
      ? BY_DEPENDENCY
      : 0;
  // Where either side lacks a SUPI, nothing says that they are different subscribers.
  const unnamed = (item: Item): boolean => !item.subscribers.some(isSupi);
  const fits = (item: Item): boolean =>
    (unnamed(symptom) || unnamed(item)) && agree(item, symptom, 'slice') && agree(item, symptom, 'dnn');
  return near.some(fits) &&
    (unnamed(symptom) || symptom.source === 'log' || near.every(unnamed) || causes.some(unnamed))
    ? BY_DEPENDENCY
    : 0;
}

function shared(a: Item, b: Item): string | undefined {
  const names = new Set(a.subscribers);
  return b.subscribers.find((subscriber) => names.has(subscriber));
}

/** One failure shows in the capture, the AMF's log and the UE's. Its weakly explained copies follow the best-explained one. */
function adoptEchoes(winners: Map<Item, Hypothesis>): void {
  for (const [symptom, winner] of [...winners].sort((a, b) => b[1].weight - a[1].weight)) {
    if ((symptom.signal !== 'failed' && symptom.signal !== 'error-response') || winner.weight >= WEIGHT.likely)
      continue;
    const twins = [...winners].filter(([other, theirs]) => {
      // An error is passed up by each element between the fault and the phone.
      const isPassedUp =
        symptom.signal === 'error-response' &&
        (symptom.about === theirs.nf || dependsOn(symptom.about ?? 'amf', theirs.nf ?? ''));
      const isSameProcedure = symptom.signal === 'failed' && other.procedure === symptom.procedure;
      const isBetter =
        theirs.weight === winner.weight
          ? winner.nf === null && other.index < symptom.index
          : theirs.weight > winner.weight;
      if (!isBetter || !(isPassedUp || isSameProcedure) || !overlap(other, symptom)) return false;
      const otherView =
        other.source !== symptom.source ||
        other.reporter !== symptom.reporter ||
        other.values.plane !== symptom.values.plane;
      const named = supisOf([other]).length > 0 && supisOf([symptom]).length > 0;
      return (otherView || isPassedUp) && (named ? shared(other, symptom) !== undefined : true);
    });
    const [best] = twins.sort((a, b) => b[1].weight - a[1].weight);
    if (best) winners.set(symptom, best[1]);
  }
}

/** The graph's third kind of edge. Its key is what joins the two items: a subscriber, or else an element. */
export function causalLinks({ root_cause, other_causes }: Diagnosis, { evidence }: Pick<Facts, 'evidence'>): Link[] {
  return [root_cause, ...other_causes].flatMap(({ chain, nf }) =>
    chain.slice(1).map((to, at): Link => {
      const from = chain[at] as number;
      const [cause, effect] = [evidence[from], evidence[to]];
      const subscriber = cause?.subscribers.find((each) => effect?.subscribers.includes(each));
      const joint = subscriber
        ? { key: isSupi(subscriber) ? 'supi' : 'suci', value: subscriber }
        : { key: 'depends on', value: cause?.about ?? nf ?? 'an unknown element' };
      return { kind: 'cause', from, to, ...joint };
    }),
  );
}
