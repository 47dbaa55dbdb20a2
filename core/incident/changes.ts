// What an incident has done to the network, and how much of that still stands.
import * as z from 'zod';
import { canonical, type Proposal } from '../remediation/proposal';
import { type ProposalState, wasExecuted } from './states';

/** A proposal in its incident's list. */
export interface Listed {
  readonly position: number;
  readonly state: ProposalState;
  readonly proposal: Proposal;
}

/** `uncertain`: its execution, or that of its rollback, stopped part of the way. */
export const Standing = z.enum(['in-force', 'uncertain', 'rolled-back']);
export type Standing = z.infer<typeof Standing>;

/** All that a standing depends on. `undoes` is an index into the same list. */
export interface Effect {
  readonly state: ProposalState;
  readonly isChange: boolean;
  readonly undoes: number | null;
}

/** Null for a proposal that has changed nothing. A rollback that was itself rolled back leaves the change in force. */
export function standingAt(effects: readonly Effect[], at: number): Standing | null {
  const effect = effects[at];
  if (!effect?.isChange || !wasExecuted(effect.state)) return null;
  const rollbacks = effects.map(({ undoes }, other) =>
    undoes === at && other > at ? standingAt(effects, other) : null,
  );
  if (rollbacks.includes('in-force')) return 'rolled-back';
  return rollbacks.includes('uncertain') || effect.state !== 'approved-executed' ? 'uncertain' : 'in-force';
}

/** Taking a capture changes nothing, and nor does a proposal with nothing to do. */
function changesNetwork({ action, operations }: Proposal): boolean {
  return action !== 'rerun_capture' && operations.length > 0;
}

/** The executed proposal that this one is the rollback of. */
export function undoneBy<Each extends Listed>(rollback: Each, proposals: readonly Each[]): Each | undefined {
  const { action, args } = rollback.proposal;
  return proposals.findLast(
    ({ position, state, proposal }) =>
      position < rollback.position &&
      wasExecuted(state) &&
      proposal.rollback?.action === action &&
      canonical(proposal.rollback.args) === canonical(args),
  );
}

export function standingOf(change: Listed, proposals: readonly Listed[]): Standing | null {
  const effects = proposals.map((each) => {
    const undone = undoneBy(each, proposals);
    return {
      state: each.state,
      isChange: changesNetwork(each.proposal),
      undoes: undone ? proposals.indexOf(undone) : null,
    };
  });
  return standingAt(effects, proposals.indexOf(change));
}

/** The changes that ran to their end and have not been rolled back, oldest first. A rollback is not one of them. */
export function changesInForce<Each extends Listed>(proposals: readonly Each[]): Each[] {
  return proposals.filter((each) => !undoneBy(each, proposals) && standingOf(each, proposals) === 'in-force');
}

/** The file or object that its rollback writes. */
function subjectOf({ proposal: { rollback } }: Listed): string {
  return canonical([rollback?.action, { ...rollback?.args, text: '' }]);
}

/**
 * What a rollback can be proposed for, the latest change first. `executed` is in the order in which they ran.
 * A rollback puts a whole file or object back, so of several changes to one only the last can go. After them comes the
 * last execution if that was a rollback: undoing it applies the change again.
 */
export function undoable<Each extends Listed>(executed: readonly Each[], proposals: readonly Each[]): Each[] {
  const origin = (each: Each): Each => {
    const undone = undoneBy(each, proposals);
    return undone ? origin(undone) : each;
  };
  const isRolledBack = (each: Each): boolean => standingOf(origin(each), proposals) === 'rolled-back';
  const standing = executed.filter((each) => each.proposal.rollback && origin(each) === each && !isRolledBack(each));
  const lastOfEach = standing.filter(
    (each) => standing.findLast((other) => subjectOf(other) === subjectOf(each)) === each,
  );
  return [
    ...lastOfEach.toReversed(),
    ...executed.slice(-1).filter((each) => each.proposal.rollback && isRolledBack(each)),
  ];
}
