// From a hypothesis and the symptoms that it won, to the root cause that an analyst reads.
import { distinct } from '../evidence/citation';
import { overlap } from '../evidence/evidence';
import { depthOf } from '../flows/nf';
import { isConcealed } from '../protocols/identities';
import { unique } from '../wording';
import type { Rival, RootCause } from './diagnosis';
import { type Hypothesis, manual, SESSION, WEIGHT } from './hypothesis';
import { agree, DIRECT, endOf, INDIRECT, type Item, type Scene, startOf, supisOf } from './scene';

const MOST_RIVALS = 4;
const MOST_CITATIONS = 48;

export function conclude(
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
  // A SUPI that only the UDM and UDR saw is behind one of the SUCIs that the AMF saw.
  const atAmf = supisOf(failures.filter(({ reporter, values }) => reporter === 'amf' || values.plane === 'n2'));
  const sucis = unique(suffered.flatMap(({ subscribers }) => subscribers.filter(isConcealed)));
  const concealed = Math.max(0, sucis.length - (affected.length - atAmf.length));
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
