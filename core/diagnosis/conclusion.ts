// From a hypothesis and the symptoms that it won, to the root cause that an analyst reads.
import { distinct } from '../findings/citation';
import { describeConcentration } from '../findings/sentences';
import { endOf, startOf } from '../findings/spans';
import { EPISODE_GAP_SECONDS } from '../logs/clock';
import { counted, unique } from '../wording';
import { affectedBy, notSeenToWork } from './affected';
import { chainOf } from './chain';
import type { Remedy, RootCause } from './diagnosis';
import { confidenceOf, firmnessOf, type Rival, rival } from './grounds';
import { type Hypothesis, manual, RECOVERED } from './hypothesis';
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
    over = false,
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
  const stillOut = over ? notSeenToWork(scene, won).count : 0;
  const own = [...causes, ...won];
  const timed = own.filter(({ source }) => source !== 'kpi');
  return {
    nf,
    address: hypothesis.address ?? causes.find((item) => item.about === nf && item.address)?.address,
    category,
    title,
    summary: stillOut > 0 ? `${summary} ${describeStillOut(stillOut)}` : summary,
    confidence,
    grounds: grounds.map(({ basis, text, items }) => ({ basis, text, evidence: placesOf(items) })),
    procedure:
      (failures.find(({ source }) => source === 'pcap') ?? won.find(({ procedure }) => procedure))?.procedure ?? null,
    ...affectedBy(scene, hypothesis, won),
    since: startOf(timed.length > 0 ? timed : own),
    until: endOf(own),
    of_traffic: only(causes, 'no-data').length > 0 || undefined,
    over,
    general: hypothesis.forEveryone || undefined,
    healed: over && stillOut === 0,
    chain: placesOf(chain),
    evidence: placesOf(evidence),
    follows,
    citations: distinct(cited).slice(0, MOST_CITATIONS),
    comparison: comparison.map((side) => ({ ...side, odd: side.odd && comparison.length > 1 })),
    setting: hypothesis.setting ?? null,
    scope: scopeOf(failures),
    rivals: rivals.slice(0, MOST_RIVALS).map(({ refutedBy, ...rest }) => ({ ...rest, evidence: placesOf(refutedBy) })),
    collect: [...(hypothesis.collect ?? [])],
    remedy: remedyOf(hypothesis, confidence, isLongPast(scene, own)),
  };
}

/** That of its commonest failure. */
function scopeOf(failures: readonly Item[]): string[] {
  const [commonest] = failures.filter(({ source }) => source === 'pcap').sort((a, b) => b.count - a.count);
  return commonest?.concentrations?.map(describeConcentration) ?? [];
}

const describeStillOut = (count: number): string =>
  `${counted(count, 'subscriber whom it hit is', 'subscribers whom it hit are')} not seen to work again.`;

/** One for each element: its family's own first, and then those that claimed the same findings and lost. A mere error line is no rival. */
function rivalsOf(winner: Hypothesis, losers: readonly Hypothesis[], claimed: readonly Item[]): Rival[] {
  const beaten = losers
    .filter(({ category }) => category !== 'unexplained-error')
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

/** Whether a file that shows it goes on for an hour after it was last seen. */
function isLongPast({ facts }: Scene, items: readonly Item[]): boolean {
  const files = new Set(
    items.flatMap(({ citations }) => citations.flatMap((each) => ('file' in each ? each.file : []))),
  );
  const sources = facts.sources.filter(({ name, end }) => files.has(name) && end > 0);
  return endOf(items) > 0 && endOf(sources) > endOf(items) + EPISODE_GAP_SECONDS;
}

/** A change is offered only for a fault that is still there, and that more than a guess stands behind. */
function remedyOf({ remedy, over }: Hypothesis, confidence: RootCause['confidence'], isOld: boolean): Remedy {
  if (remedy.kind === 'manual') return remedy;
  if (over) return RECOVERED;
  // A record is mended with no restart and no line in any log, and writing it again would undo that.
  if (isOld && remedy.kind === 'reseed')
    return manual(
      'This was last seen over an hour before the evidence ends, and the record may have been mended since. Look it up in the database, or let the phone try again.',
    );
  if (confidence !== 'low') return remedy;
  return manual(
    'Change nothing yet: the evidence only hints at this. Collect what is listed.',
    ...(remedy.kind === 'config' ? remedy.steps : []),
  );
}
