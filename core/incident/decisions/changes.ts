// What an incident has done to the network, and how much of that still stands.
import { canonical, type Proposal } from '../../remediation/proposal';
import { type ProposalState, wasExecuted } from '../states';

/** A proposal in its incident's list. */
interface Listed {
  readonly position: number;
  readonly state: ProposalState;
  readonly proposal: Proposal;
}

/** `uncertain`: its execution, or that of its rollback, stopped part of the way. */
export type Standing = 'in-force' | 'uncertain' | 'rolled-back';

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

/** Null for a proposal that has changed nothing. A rollback that was itself rolled back leaves the change in force. */
export function standingOf(change: Listed, proposals: readonly Listed[]): Standing | null {
  if (!wasExecuted(change.state) || !changesNetwork(change.proposal)) return null;
  const rollbacks = proposals
    .filter((each) => undoneBy(each, proposals) === change)
    .map((each) => standingOf(each, proposals));
  if (rollbacks.includes('in-force')) return 'rolled-back';
  return rollbacks.includes('uncertain') || change.state !== 'approved-executed' ? 'uncertain' : 'in-force';
}

/** The changes that ran to their end and have not been rolled back, oldest first. A rollback is not one of them. */
export function changesInForce<Each extends Listed>(proposals: readonly Each[]): Each[] {
  return proposals.filter((each) => !undoneBy(each, proposals) && standingOf(each, proposals) === 'in-force');
}
