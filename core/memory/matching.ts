import * as z from 'zod';
import type { Choice } from '../remediation/proposal';
import { Episode, type Signature } from './episode';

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

export function recall(signature: Signature, episodes: readonly Episode[]): Recollection {
  const { target, nf, category } = signature;
  const same = episodes.filter(
    (each) => nf !== null && each.target === target && each.nf === nf && each.category === category,
  );
  return { similar: rank(signature, episodes, (episode) => episode), seen_before: same.slice(0, MOST_SEEN_BEFORE) };
}

/** The last time that this very fix was tried for this fault, if it left the incident unresolved. */
export function failedBefore({ seen_before }: Recollection, { action, args }: Choice): Episode | undefined {
  const sameArgs = (other: Episode): boolean =>
    JSON.stringify(Object.entries(other.args).sort()) === JSON.stringify(Object.entries(args).sort());
  const last = seen_before.find(
    (each) =>
      each.action === action && each.outcome !== null && each.decision === 'approved-executed' && sameArgs(each),
  );
  return action !== 'observe_only' && last?.outcome === 'unresolved' ? last : undefined;
}
