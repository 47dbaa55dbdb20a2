// Every proposal of an incident with what became of it, and the status that follows from them.
import * as z from 'zod';
import { asShown, Proposal } from '../remediation/proposal';
import { type Listed, Standing, standingOf, undoable, undoneBy } from './changes';
import { isDecision, type JournalEntry, ProposalState, type Status, wasDecided, wasExecuted } from './states';

/** Its index in the ledger is its proposal's position. */
export const LedgerEntry = z.object({
  title: z.string(),
  hash: z.string(),
  state: ProposalState,
  /** Which of the incident's decisions was its own, from 0. Proposals are not decided in the order of their making. */
  turn: z.int().nullable(),
  /** For a rollback, the position of what it undoes. */
  undoes: z.int().nullable(),
  /** Null unless it has changed the network. */
  standing: Standing.nullable(),
  /** Whether a rollback of it can be proposed now. */
  can_undo: z.boolean(),
  /** All that the approver was shown. Null where an export of format 1 had left it out. */
  shown: Proposal.nullable(),
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;

/** In the order of the decisions. Two proposals that share a hash are decided in the order of their making. */
function decidedIn<Each extends Listed>(proposals: readonly Each[], journal: readonly JournalEntry[]): Each[] {
  const left = proposals.filter(({ state }) => wasDecided(state));
  return journal.filter(isDecision).flatMap(({ hash }) => {
    const at = left.findIndex(({ proposal }) => proposal.hash === hash);
    return at === -1 ? [] : left.splice(at, 1);
  });
}

/** In the order in which they ran. */
export function executedIn<Each extends Listed>(proposals: readonly Each[], journal: readonly JournalEntry[]): Each[] {
  return decidedIn(proposals, journal).filter(({ state }) => wasExecuted(state));
}

/** Nothing while something runs, or while a rollback already waits. */
export function undoableNow<Each extends Listed>(proposals: readonly Each[], journal: readonly JournalEntry[]): Each[] {
  const isBusy = proposals.some(
    (each) => each.state === 'executing' || (each.state === 'waiting' && undoneBy(each, proposals)),
  );
  return isBusy ? [] : undoable(executedIn(proposals, journal), proposals);
}

export function ledgerOf(proposals: readonly Listed[], journal: readonly JournalEntry[]): LedgerEntry[] {
  const [decided, undoables] = [decidedIn(proposals, journal), undoableNow(proposals, journal)];
  return proposals.map((each) => ({
    title: each.proposal.title,
    hash: each.proposal.hash,
    state: each.state,
    turn: decided.includes(each) ? decided.indexOf(each) : null,
    undoes: undoneBy(each, proposals)?.position ?? null,
    standing: standingOf(each, proposals),
    can_undo: undoables.includes(each),
    shown: asShown(each.proposal),
  }));
}

/** What speaks for an incident when nothing waits: its last execution, which no later refusal undoes, or else its last decision. */
export function leadingIn(ledger: readonly LedgerEntry[]): LedgerEntry | undefined {
  const decided = ledger.filter(({ state }) => wasDecided(state)).sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0));
  return decided.findLast(({ state }) => state === 'executing' || wasExecuted(state)) ?? decided.at(-1);
}

/** After a decision or an execution. A workflow may then take it further. */
export function statusOf(ledger: readonly LedgerEntry[], isClosed: boolean): Status {
  const state = leadingIn(ledger)?.state;
  if (state === 'executing') return state;
  if (ledger.some((each) => each.state === 'waiting')) return 'pending';
  if (isClosed) return 'closed';
  return state && wasDecided(state) ? state : 'rejected';
}

/** The changes themselves, without their rollbacks, in the order in which they ran. */
export function changesIn(ledger: readonly LedgerEntry[]): (LedgerEntry & { standing: Standing })[] {
  return ledger
    .flatMap((entry) => (entry.standing && entry.undoes === null ? { ...entry, standing: entry.standing } : []))
    .sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0));
}
