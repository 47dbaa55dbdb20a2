// Each symptom goes to the hypothesis with the best claim on it.

import { mayBeSameRequest } from '../findings/request';
import { endOf, overlap, startOf } from '../findings/spans';
import { dependsOn, depthOf } from '../flows/nf';
import { SESSION } from '../flows/procedure';
import { confidenceOf, FOR, firmnessOf, isCredible } from './grounds';
import type { Hypothesis } from './hypothesis';
import { type Item, packetsFirst, type Scene } from './scene';

/** A failure can surface this long after its cause, when a timer has to run out first. */
const LAG_SECONDS = 20;

/** What ties a symptom to a hypothesis, the closest first. */
const TIES = [
  /** The hypothesis names it, or one of its findings happened within this very procedure. */
  'exact',
  /** The failed procedure needs what the hypothesis breaks. */
  'dependency',
] as const;

interface Claim {
  readonly hypothesis: Hypothesis;
  readonly tie: (typeof TIES)[number];
}

export function contest(scene: Scene, hypotheses: readonly Hypothesis[]): Map<Item, Hypothesis> {
  const winners = new Map<Item, Hypothesis>();
  for (const symptom of scene.items.filter(({ alarm }) => alarm)) {
    const claims = hypotheses.flatMap((hypothesis) => {
      const tie = tieOf(scene, symptom, hypothesis);
      return tie ? { hypothesis, tie } : [];
    });
    const hasFailedThem = ({ causes }: Hypothesis): boolean =>
      symptom.signal === 'failed' && scene.subscribers(causes).someIn(symptom);
    const winner = bestOf(claims, hasFailedThem);
    if (winner) winners.set(symptom, winner);
  }
  return withEchoes(scene, winners);
}

function keepLeast<Each>(all: readonly Each[], measure: (each: Each) => number): Each[] {
  const least = Math.min(...all.map(measure));
  return all.filter((each) => measure(each) === least);
}

/** Credible, then a mere position, then refuted. */
function standingOf({ grounds }: Hypothesis): number {
  return Number(!isCredible(grounds)) + Number(firmnessOf(grounds) === FOR.length);
}

/** Each step keeps the claims that are best by it, and the next decides among those. */
function bestOf(claims: readonly Claim[], hasFailedThem: (hypothesis: Hypothesis) => boolean): Hypothesis | undefined {
  const standing = keepLeast(claims, ({ hypothesis }) => standingOf(hypothesis));
  const closest = keepLeast(standing, ({ tie }) => TIES.indexOf(tie)).map(({ hypothesis }) => hypothesis);
  const deepest = keepLeast(closest, ({ category }) =>
    Number(closest.some(({ supersedes }) => supersedes?.includes(category))),
  );
  const firmest = keepLeast(deepest, ({ grounds }) => firmnessOf(grounds));
  const surest = keepLeast(firmest, ({ grounds, rivals = [] }) => Number(confidenceOf(grounds, rivals) !== 'high'));
  const theirs = keepLeast(surest, (hypothesis) => Number(!hasFailedThem(hypothesis)));
  const innermost = keepLeast(theirs, ({ nf }) => -depthOf(nf));
  return keepLeast(innermost, ({ causes }) => startOf(causes))[0];
}

function tieOf(scene: Scene, symptom: Item, hypothesis: Hypothesis): Claim['tie'] | undefined {
  const { causes, explains = [], breaks, forEveryone } = hypothesis;
  const own = [...causes, ...explains];
  if (own.some((item) => item === symptom || symptom.during.includes(item.id))) return 'exact';
  if (symptom.signal === 'no-data') return tookTheSessions(scene, symptom, hypothesis) ? 'exact' : undefined;
  // People ping to look into any fault, so whatever else stops sessions accounts for a ping that is lost.
  if (symptom.signal === 'ping-lost')
    return breaks.includes(SESSION) || hypothesis.nf === 'upf' ? 'dependency' : undefined;
  const findsNoAmf = symptom.signal === 'no-cell' || (symptom.signal === 'slice-unserved' && symptom.about === 'gnb');
  if (findsNoAmf) return breaks.includes('ng_setup') && !wasOverBefore(symptom, hypothesis) ? 'dependency' : undefined;
  // An AMF that finds no SMF may refuse the DNN.
  const isFailure = symptom.signal === 'failed' || (symptom.signal === 'dnn-refused' && hypothesis.nf === 'smf');
  if (!isFailure || !symptom.procedure || !breaks.includes(symptom.procedure)) return undefined;
  const near = own.filter((item) =>
    overlap(item, symptom, item.source === 'pcap' && symptom.source === 'pcap' ? 1 : LAG_SECONDS),
  );
  // The packets would have shown it within the procedure. A log cannot.
  if (scene.subscribers(near).someIn(symptom)) return symptom.source === 'pcap' ? 'dependency' : 'exact';
  const holds = forEveryone ? lastedUntil(symptom, hypothesis) : mayBeSameSubscribers(scene, symptom, near, causes);
  return holds ? 'dependency' : undefined;
}

/** Traffic stops for those whose sessions an element lost, and on a UPF or gNB that is itself away. */
function tookTheSessions(
  scene: Scene,
  silence: Item<'no-data'>,
  { nf, category, causes, explains = [], forEveryone, over }: Hypothesis,
): boolean {
  if (silence.end < startOf(causes) || (over && outlasts(scene, silence, endOf(causes)))) return false;
  if (silence.about === 'gnb')
    return category === 'lost-n2' && scene.subscribers([...causes, ...explains]).someIn(silence);
  if (silence.about !== 'upf') return false;
  const stranded = [...causes, ...explains].filter(({ signal }) => signal === 'stranded');
  return (
    scene.subscribers(stranded).someIn(silence) ||
    (nf === 'upf' && forEveryone === true) ||
    causes.some(({ signal }) => signal === 'user-plane')
  );
}

/** Those who are hit have had new sessions since `time`, and still nothing is answered. A restart often loads a wrong setting. */
function outlasts(scene: Scene, silence: Item<'no-data'>, time: number): boolean {
  if (silence.stop === 'unknown-tunnel') return false;
  // Sessions that were restored keep their old tunnels, and may work for a while.
  const since = Math.max(time + 1, endOf(scene.of('carried')));
  const isSince = ({ end }: Pick<Item, 'end'>): boolean => end > since && end < silence.end;
  const hit = scene.subscribers([silence]);
  return scene.completions(SESSION).some(({ shares }) => hit.someIn({ shares: shares.filter(isSince) }));
}

function lastedUntil(symptom: Item, hypothesis: Hypothesis): boolean {
  return symptom.end >= startOf(hypothesis.causes) - LAG_SECONDS && !wasOverBefore(symptom, hypothesis);
}

function wasOverBefore(symptom: Item, { causes, explains = [], over, lingers = LAG_SECONDS }: Hypothesis): boolean {
  return over === true && symptom.start > endOf([...causes, ...explains]) + (symptom.source === 'log' ? lingers : 1);
}

/** Where either side lacks a SUPI, nothing says that they are different subscribers. */
function mayBeSameSubscribers(scene: Scene, symptom: Item, near: readonly Item[], causes: readonly Item[]): boolean {
  const isUnnamed = (item: Item): boolean => scene.supis([item]).count === 0;
  // One plane shows an attempt once, so two failures on it are two attempts.
  const isAnotherAttempt = ({ signal, plane }: Item): boolean =>
    signal === 'failed' && plane !== undefined && plane === symptom.plane;
  const alike = near.filter(
    (item) => !isAnotherAttempt(item) && (symptom.procedure === 'registration' || mayBeSameRequest(item, symptom)),
  );
  if (isUnnamed(symptom)) return alike.length > 0;
  return alike.some(isUnnamed) && (symptom.source === 'log' || near.every(isUnnamed) || causes.some(isUnnamed));
}

/** One failure shows in the capture, the AMF's log and the UE's. Its weakly explained copies follow the best-explained one. */
function withEchoes(scene: Scene, first: ReadonlyMap<Item, Hypothesis>): Map<Item, Hypothesis> {
  const winners = new Map(first);
  const better = ([a, ours]: [Item, Hypothesis], [b, theirs]: [Item, Hypothesis]): number =>
    firmnessOf(ours.grounds) - firmnessOf(theirs.grounds) ||
    Number(ours.nf === null) - Number(theirs.nf === null) ||
    Number(ours.category === 'unexplained-failure') - Number(theirs.category === 'unexplained-failure') ||
    packetsFirst(a, b) ||
    a.index - b.index;
  const ranked = [...first].sort(better);
  for (const [at, [symptom, { grounds }]] of ranked.entries()) {
    if (isCredible(grounds)) continue;
    const twin = ranked.slice(0, at).find(([other]) => echoes(scene, symptom, other, winners.get(other) as Hypothesis));
    if (twin) winners.set(symptom, winners.get(twin[0]) as Hypothesis);
  }
  return winners;
}

function echoes(scene: Scene, symptom: Item, other: Item, { nf }: Hypothesis): boolean {
  // An error is passed up by each element between the fault and the phone.
  const isPassedUp =
    symptom.signal === 'error-response' && (symptom.about === nf || dependsOn(symptom.about ?? 'amf', nf ?? ''));
  const isOtherView =
    symptom.signal === 'failed' &&
    other.procedure === symptom.procedure &&
    (other.source !== symptom.source || other.reporter !== symptom.reporter || other.plane !== symptom.plane);
  const bothNamed = scene.supis([other]).count > 0 && scene.supis([symptom]).count > 0;
  return (
    (isPassedUp || isOtherView) && overlap(other, symptom) && (!bothNamed || scene.subscribers([other]).someIn(symptom))
  );
}
