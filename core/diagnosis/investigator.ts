import { distinct } from '../evidence/citation';
import type { Link } from '../evidence/correlate';
import { overlap } from '../evidence/evidence';
import type { Facts } from '../evidence/facts';
import { episodesOf } from '../evidence/relevance';
import { dependsOn, depthOf } from '../flows/nf';
import { isConcealed, isSupi } from '../protocols/identities';
import { unique } from '../wording';
import type { Diagnosis, Rival, RootCause } from './diagnosis';
import { FAMILIES } from './families';
import { generalWalk, nothingWrong } from './general-walk';
import { type Hypothesis, manual, SESSION, WEIGHT } from './hypothesis';
import { DIRECT, endOf, INDIRECT, type Item, Scene, startOf, supisOf } from './scene';

const BY_DEPENDENCY = 0.7;
/** A failure can surface this long after its cause, when a timer has to run out first. */
const LAG_SECONDS = 20;
const MOST_RIVALS = 4;
const MOST_CITATIONS = 48;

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

function agree(a: Item, b: Item, name: string): boolean {
  return b.procedure === 'registration' || !a.values[name] || !b.values[name] || a.values[name] === b.values[name];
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

function conclude(
  scene: Scene,
  hypothesis: Hypothesis,
  won: readonly Item[],
  losers: readonly Hypothesis[],
): RootCause {
  const { nf, category, title, summary, weight, causes, support = [], healed = false } = hypothesis;
  const failures = won.filter(({ signal }) => signal === 'failed');
  // A call that went unanswered is not yet a failed procedure, unless a log says which procedure it cost.
  const suffered = won.filter(
    ({ signal, procedure }) => procedure || ![...DIRECT, ...INDIRECT, 'error-response'].includes(signal),
  );
  const affected = supisOf([...suffered, ...unfinished(scene, hypothesis, won)]);
  const concealed = unique(suffered.flatMap(({ subscribers }) => subscribers.filter(isConcealed))).length;
  // Where a mismatch shows only as its reject, the chain begins at the blamed end's own setting.
  const setting = support.filter(
    ({ signal, about }) => signal === (nf === 'udr' ? 'subscription' : about === nf && 'offer'),
  );
  const chain = [...(causes[0]?.signal === 'failed' ? setting.slice(0, 1) : []), ...chainOf(scene, causes, won)];
  const beneath = failures.flatMap((failure) => scene.during(failure)).filter(({ alarm }) => !alarm);
  const kpis = scene
    .of('low-success')
    .filter(({ procedure }) => failures.some((failure) => failure.procedure === procedure));
  const state = scene.about(nf, 'state');
  const evidence = unique([...chain, ...causes, ...support, ...won, ...beneath, ...kpis, ...state]);
  const cited = [
    ...evidence.flatMap(({ citations }) => citations.slice(0, 2)),
    ...causes.flatMap(({ citations }) => citations.slice(2)),
  ];
  const beaten = losers.filter(
    (other) =>
      other.nf !== nf && other.nf !== null && other.causes.some((item) => won.includes(item) || beneath.includes(item)),
  );
  const rivals: Rival[] = [
    ...(hypothesis.rivals ?? []),
    ...beaten
      .sort((a, b) => b.weight - a.weight)
      .map((other) => ({
        nf: other.nf,
        summary: other.title,
        lost_because: other.excuse ?? `It rests on less, and “${title}” accounts for the same evidence.`,
      })),
  ];
  return {
    nf,
    address: causes.find((item) => item.about === nf && item.address)?.address,
    category,
    title,
    summary,
    confidence: weight >= WEIGHT.inferred ? 'high' : weight >= WEIGHT.likely ? 'medium' : 'low',
    procedure:
      (failures.find(({ source }) => source === 'pcap') ?? won.find(({ procedure }) => procedure))?.procedure ?? null,
    affected_supis: affected,
    // A UE's own log names the subscribers whom the capture conceals.
    affected_concealed: affected.length > 0 && failures.some(({ reporter }) => reporter === 'ue') ? 0 : concealed,
    since: startOf(
      [...causes, ...won].filter(
        ({ source }, _, all) => source !== 'kpi' || all.every((each) => each.source === 'kpi'),
      ),
    ),
    until: endOf([...causes, ...won]),
    healed,
    chain: chain.map(({ index }) => index),
    evidence: evidence.map(({ index }) => index),
    citations: distinct(cited).slice(0, MOST_CITATIONS),
    comparison: (hypothesis.comparison ?? []).map((side, _, all) => ({ ...side, odd: side.odd && all.length > 1 })),
    rivals: [...new Map(rivals.toReversed().map((each) => [each.nf, each])).values()]
      .sort((a, b) => rivals.indexOf(a) - rivals.indexOf(b))
      .slice(0, MOST_RIVALS),
    collect: [...(hypothesis.collect ?? [])],
    remedy:
      healed && hypothesis.remedy.kind !== 'manual'
        ? manual('It has already recovered, so change nothing now. Find out why it happened, before it does again.')
        : hypothesis.remedy,
  };
}

/** Logs often refuse a session without saying whose. Its owner asked for one at that moment, and is never seen to get it. */
function unfinished(scene: Scene, { breaks, nf }: Hypothesis, won: readonly Item[]): Item[] {
  const unnamed = won.filter(
    ({ source, subscribers, signal }) => source === 'log' && subscribers.length === 0 && !DIRECT.includes(signal),
  );
  const outcomesShow = nf === 'nssf' || scene.hasLogOf('smf');
  if (!breaks.includes(SESSION) || !outcomesShow) return [];
  return scene
    .alongside(unnamed, 'requested')
    .filter(
      (request) =>
        request.procedure === SESSION &&
        unnamed.every((item) => agree(item, request, 'slice') && agree(item, request, 'dnn')),
    )
    .map((request) => ({
      ...request,
      subscribers: request.subscribers.filter((_, at) =>
        unnamed.some((item) => overlap(item, { start: request.spans[at]?.[0] ?? 0, end: request.spans[at]?.[1] ?? 0 })),
      ),
    }));
}

/** One way from the fault to a subscriber's failure: the packets' where there is one, through each element in between. */
function chainOf(scene: Scene, causes: readonly Item[], won: readonly Item[]): Item[] {
  const failures = won.filter(({ signal }) => signal === 'failed' || signal === 'no-cell');
  const score = (failure: Item): number =>
    (causes.some(({ index }) => failure.during.includes(index)) ? 4 : 0) +
    (failure.source === 'pcap' ? 8 : 0) +
    (failure.values.plane === 'n2' ? 8 : 0) +
    (failure.cause && failure.cause !== 'unanswered' ? 1 : 0);
  const failure = failures.reduce<Item | undefined>((a, b) => (!a || score(b) > score(a) ? b : a), undefined);
  const [lead] = causes;
  const direct = causes.find(({ index, source }) => source === failure?.source && failure.during.includes(index));
  const root =
    direct && lead && direct.signal === lead.signal
      ? [direct]
      : unique([lead, direct]).filter((item) => item !== undefined);
  const between = (failure ? scene.during(failure) : [])
    .filter(
      (item) =>
        item.source === failure?.source &&
        item.about !== null &&
        item.signal !== 'error' &&
        !root.some(({ about }) => about === item.about),
    )
    .sort((a, b) => depthOf(b.about) - depthOf(a.about));
  // Where the packets show nothing in between, the caller's own log may say that it gave up.
  const reaction = (item: Item): boolean =>
    failure
      ? between.length === 0 &&
        item.source === 'log' &&
        item.reporter === root.at(-1)?.reporter &&
        root.at(-1)?.source === 'pcap' &&
        DIRECT.includes(item.signal)
      : item.signal !== lead?.signal;
  const second = won.filter((item) => !root.includes(item) && reaction(item)).slice(0, 1);
  return unique([
    ...root,
    ...new Map(between.map((item) => [item.about, item])).values(),
    ...second,
    ...(failure ? [failure] : []),
  ]);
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
