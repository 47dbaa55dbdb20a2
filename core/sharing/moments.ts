// An incident as it stood after each proposal, decision and result in its journal, for a replay to step through.
import { standingAt } from '../incident/changes';
import { type LedgerEntry, statusOf } from '../incident/ledger';
import { isDecision, type JournalEntry, type ProposalState, type Status, wasExecuted } from '../incident/states';
import type { Incident } from '../incident/view';

/** What differs from the incident as it ended. */
export interface Moment extends Pick<Incident, 'status' | 'outcome' | 'proposals' | 'position'> {
  readonly label: string;
  /** How many of the journal's entries had been written. */
  readonly entries: number;
}

const SHOWN: readonly JournalEntry['kind'][] = [
  'proposed',
  'approved',
  'rejected',
  'ended',
  'checked',
  'concluded',
  'closed',
  'reopened',
];

/** Follows the journal. The ledger says how each proposal ended, and the journal when. */
export function momentsOf({ journal, proposals: ledger, workflow }: Incident): Moment[] {
  const states: ProposalState[] = [];
  const finish = (...finals: ProposalState[]): void => {
    for (const [at, { state }] of ledger.entries())
      if (states[at] === 'waiting' && finals.includes(state)) states[at] = state;
  };
  let [position, turn]: [number | null, number] = [null, 0];
  let outcome: Incident['outcome'] = null;
  return journal.flatMap((entry, index): Moment | [] => {
    if (entry.kind === 'proposed' && states.length < ledger.length) {
      finish('replaced');
      position = states.push('waiting') - 1;
    } else if (isDecision(entry) && entry.hash !== undefined) {
      position = ledger.findIndex((each) => each.turn === turn);
      turn++;
      const final = ledger[position]?.state ?? 'rejected';
      states[position] = wasExecuted(final) ? 'executing' : final;
      finish('replaced');
      if (final === 'rejected') finish('dropped');
    } else if (entry.kind === 'ended') {
      const running = states.indexOf('executing');
      states[running] = ledger[running]?.state ?? 'interrupted';
      if (states[running] !== 'approved-executed') finish('dropped');
    } else if (entry.kind === 'closed' || entry.kind === 'reopened') outcome = entry.outcome ?? null;
    if (!SHOWN.includes(entry.kind)) return [];
    const proposals = ledgerWith(ledger, states);
    const status = statusOf(proposals, outcome !== null);
    return {
      label: entry.text,
      entries: index + 1,
      status: workflow || entry.kind === 'concluded' ? inWorkflow(status, entry, workflow) : status,
      outcome,
      proposals,
      position,
    };
  });
}

function ledgerWith(ledger: readonly LedgerEntry[], states: readonly ProposalState[]): LedgerEntry[] {
  const then = ledger.slice(0, states.length).map((entry, at) => ({ ...entry, state: states[at] ?? entry.state }));
  const effects = then.map(({ state, undoes, standing }) => ({ state, undoes, isChange: standing !== null }));
  return then.map((entry, at) => ({ ...entry, standing: standingAt(effects, at), can_undo: false }));
}

function inWorkflow(status: Status, { kind }: JournalEntry, run: Incident['workflow']): Status {
  if (kind === 'concluded' && status !== 'interrupted') return run?.progress.ending?.outcome ?? 'failed';
  return status === 'approved-executed' ? 'investigating' : status;
}
