import * as z from 'zod';
import { type Choice, canonical } from '../remediation/proposal';
import { type Change, Episode, type Signature } from './episode';

const POINTS = { cause: 3, procedure: 2, key: 1 } as const;
const LEAST_SCORE = 2;
const MOST_MATCHES = 3;

type Matchable = Pick<Signature, 'procedure' | 'causes' | 'evidence_keys'>;

function score(a: Matchable, b: Matchable): number {
  const causes = a.causes.filter((cause) => b.causes.includes(cause)).length;
  const keys = a.evidence_keys.filter(({ key, value }) =>
    b.evidence_keys.some((other) => other.key === key && other.value === value),
  ).length;
  return (
    causes * POINTS.cause +
    (a.procedure !== null && a.procedure === b.procedure ? POINTS.procedure : 0) +
    keys * POINTS.key
  );
}

/** The best few. `candidates` come newest first, and so do equals. */
export function rank<Candidate>(
  signature: Matchable,
  candidates: readonly Candidate[],
  shapeOf: (candidate: Candidate) => Matchable,
): (Candidate & { score: number })[] {
  return candidates
    .map((candidate) => ({ ...candidate, score: score(signature, shapeOf(candidate)) }))
    .filter((each) => each.score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_MATCHES);
}

export const Recollection = z.object({
  /** Context only: a high score does not make it the same fault. */
  similar: z.array(Episode.extend({ score: z.number() })),
  /** The same element, category and target, newest first. */
  seen_before: z.array(Episode),
});
export type Recollection = z.infer<typeof Recollection>;

const MOST_SEEN_BEFORE = 20;

function isSameFault({ target, nf, category }: Signature, episode: Episode): boolean {
  return nf !== null && episode.target === target && episode.nf === nf && episode.category === category;
}

export function recall(signature: Signature, episodes: readonly Episode[]): Recollection {
  const same = episodes.filter((each) => isSameFault(signature, each));
  return { similar: rank(signature, episodes, (episode) => episode), seen_before: same.slice(0, MOST_SEEN_BEFORE) };
}

/**
 * The last time that this very change was made for this fault, if it left the incident unresolved. A change that was
 * rolled back had no part in a resolution, so it does not clear an earlier failure.
 */
export function failedBefore(signature: Signature, episodes: readonly Episode[], choice: Choice): Episode | undefined {
  const keyOf = ({ action, args }: Choice): string => canonical([action, args]);
  const tells = ({ outcome }: Episode, { standing }: Change): boolean =>
    outcome === 'resolved' ? standing === 'in-force' : outcome === 'unresolved' && standing !== 'uncertain';
  const last = episodes.find(
    (episode) =>
      isSameFault(signature, episode) &&
      episode.changes.some((change) => keyOf(change) === keyOf(choice) && tells(episode, change)),
  );
  return last?.outcome === 'unresolved' ? last : undefined;
}
