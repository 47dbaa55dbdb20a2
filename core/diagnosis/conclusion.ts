// From a hypothesis and the symptoms that it won, to the root cause that an analyst reads.
import { distinct } from '../findings/citation';
import { endOf, startOf } from '../findings/spans';
import { unique } from '../wording';
import { affectedBy } from './affected';
import { chainOf } from './chain';
import type { Remedy, RootCause } from './diagnosis';
import { confidenceOf, firmnessOf, type Rival, rival } from './grounds';
import { type Hypothesis, manual } from './hypothesis';
import { type Item, only, type Scene } from './scene';

const MOST_RIVALS = 4;
const MOST_CITATIONS = 48;

const placesOf = (items: readonly Item[]): number[] => unique(items.map(({ index }) => index));

export function conclude(
  scene: Scene,
  hypothesis: Hypothesis,
  won: readonly Item[],
  losers: readonly Hypothesis[],
): RootCause {
  const {
    nf,
    category,
    title,
    summary,
    grounds,
    causes,
    support = [],
    healed = false,
    follows,
    comparison = [],
  } = hypothesis;
  const failures = only(won, 'failed');
  const chain = chainOf(scene, hypothesis, won);
  const beneath = failures.flatMap((failure) => scene.during(failure)).filter(({ alarm }) => !alarm);
  const rivals = rivalsOf(hypothesis, losers, [...won, ...beneath]);
  const confidence = confidenceOf(grounds, rivals);
  const evidence = unique([
    ...chain,
    ...causes,
    ...support,
    ...won,
    ...beneath,
    ...grounds.flatMap(({ items }) => items),
    ...scene.of('low-success').filter(({ procedure }) => failures.some((failure) => failure.procedure === procedure)),
    ...scene.about(nf, 'state'),
  ]);
  const cited = [
    ...evidence.flatMap(({ citations }) => citations.slice(0, 2)),
    ...causes.flatMap(({ citations }) => citations.slice(2)),
  ];
  const own = [...causes, ...won];
  const timed = own.filter(({ source }) => source !== 'kpi');
  return {
    nf,
    address: causes.find((item) => item.about === nf && item.address)?.address,
    category,
    title,
    summary,
    confidence,
    grounds: grounds.map(({ basis, text, items }) => ({ basis, text, evidence: placesOf(items) })),
    procedure:
      (failures.find(({ source }) => source === 'pcap') ?? won.find(({ procedure }) => procedure))?.procedure ?? null,
    ...affectedBy(scene, hypothesis, won),
    since: startOf(timed.length > 0 ? timed : own),
    until: endOf(own),
    healed,
    chain: placesOf(chain),
    evidence: placesOf(evidence),
    follows,
    citations: distinct(cited).slice(0, MOST_CITATIONS),
    comparison: comparison.map((side) => ({ ...side, odd: side.odd && comparison.length > 1 })),
    rivals: rivals.slice(0, MOST_RIVALS).map(({ refutedBy, ...rest }) => ({ ...rest, evidence: placesOf(refutedBy) })),
    collect: [...(hypothesis.collect ?? [])],
    remedy: remedyOf(hypothesis, confidence),
  };
}

/** One for each element: its family's own first, and then those that claimed the same findings and lost. */
function rivalsOf(winner: Hypothesis, losers: readonly Hypothesis[], claimed: readonly Item[]): Rival[] {
  const beaten = losers
    .filter(({ nf, causes }) => nf !== winner.nf && nf !== null && causes.some((item) => claimed.includes(item)))
    .sort((a, b) => firmnessOf(a.grounds) - firmnessOf(b.grounds));
  const all = [...(winner.rivals ?? []), ...beaten.map((loser) => asRival(loser, winner))];
  return all.filter((each) => all.find(({ nf }) => nf === each.nf) === each);
}

function asRival({ nf, title, category, grounds }: Hypothesis, winner: Hypothesis): Rival {
  const against = grounds.find(({ basis }) => basis === 'against');
  if (against) return rival(nf, title, against.text, against.items);
  const isAccountedFor = winner.supersedes?.includes(category) || firmnessOf(winner.grounds) < firmnessOf(grounds);
  return isAccountedFor
    ? rival(nf, title, `“${winner.title}” accounts for the same evidence, and goes deeper.`, winner.causes)
    : rival(nf, title, 'It accounts for some of the same evidence, and nothing rules it out.');
}

/** A change is offered only for a fault that is still there, and that more than a guess stands behind. */
function remedyOf({ remedy, healed }: Hypothesis, confidence: RootCause['confidence']): Remedy {
  if (remedy.kind === 'manual') return remedy;
  if (healed)
    return manual('It has already recovered, so change nothing now. Find out why it happened, before it does again.');
  if (confidence !== 'low') return remedy;
  return manual(
    'Change nothing yet: the evidence only hints at this. Collect what is listed.',
    ...(remedy.kind === 'config' ? remedy.steps : []),
  );
}
