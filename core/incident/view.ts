import { join } from 'node:path';
import * as z from 'zod';
import { RootCause } from '../diagnosis/diagnosis';
import { causalLinks } from '../diagnosis/investigator';
import { Opinion } from '../diagnosis/model/opinion';
import { Link, sortLinks } from '../findings/correlate';
import { Facts, NO_FACTS, notesOf } from '../findings/facts';
import { Recollection } from '../memory/matching';
import { Choice, Proposal, shownArgs } from '../remediation/proposal';
import { Run } from '../workflows/run';
import { CaseFile, type Queued, waitingIn } from './case-file';
import { AlarmEvent } from './event';
import { isLeased } from './leases';
import { executedIn, LedgerEntry, leadingIn, ledgerOf } from './ledger';
import { JournalEntry, Outcome, ProposalState, Status, wasExecuted } from './states';
import { traceIdOf } from './traces/kept-files';

const GRACE_SECONDS = 60;

/** What was found, and what it means. It is large, and changes only with the evidence. */
const Analysis = z.object({
  event: AlarmEvent,
  /** Null while it is being investigated. */
  root_cause: RootCause.nullable(),
  other_causes: z.array(RootCause),
  earlier_episodes: z.array(RootCause),
  investigator: z.string().nullable(),
  /** Why a cause has no proposal. */
  refusals: z.array(z.string()),
  ...Recollection.shape,
  ...Facts.shape,
  links: z.array(Link),
});
type Analysis = z.output<typeof Analysis>;

/** What is being done about it. It is small, and changes with every decision. */
const Handling = z.object({
  incident_id: z.string(),
  /** Null if it has no captures or logs, or they were not kept. */
  trace_id: z.string().nullable(),
  status: Status,
  record_path: z.string(),
  target: z.string(),
  created_at: z.number(),
  follows: z.string().nullable(),
  followed_by: z.array(z.string()),
  /** Rises whenever the analysis changes. */
  analysis_version: z.int(),
  /** The model's, if one was asked. */
  opinion: Opinion.nullable(),
  /** For a router's incident. */
  workflow: Run.nullable(),
  /** The one that waits at the gate, or else the last one executed, or else the last one decided. */
  proposal: Proposal.nullable(),
  proposal_state: ProposalState.nullable(),
  /** Every proposal, in the order of their making. */
  proposals: z.array(LedgerEntry),
  /** Which of them `proposal` is. */
  position: z.int().nullable(),
  /** Whether the command line needs `--hash` to approve it. */
  needs_hash: z.boolean(),
  next_proposals: z.array(Choice),
  earlier_proposals: z.array(Choice.extend({ title: z.string(), hash: z.string(), state: ProposalState })),
  journal: z.array(JournalEntry),
  outcome: Outcome.nullable(),
  outcome_evidence: z.string().nullable(),
  can_close: z.boolean(),
  can_roll_back: z.boolean(),
  /** Some process is running a check of the last execution. */
  is_checking: z.boolean(),
});
export type Handling = z.output<typeof Handling>;

export const Incident = Handling.extend(Analysis.shape);
export type Incident = z.output<typeof Incident>;

export function recordPath({ desk, id }: CaseFile): string {
  return join(desk.home, 'records', `${id}.md`);
}

function currentOf(proposals: readonly Queued[], ledger: readonly LedgerEntry[]): Queued | undefined {
  const leading = leadingIn(ledger);
  const [waiting] = leading?.state === 'executing' ? [] : waitingIn(proposals);
  return waiting ?? (leading && proposals[ledger.indexOf(leading)]);
}

export function canClose(status: Status, proposals: readonly Queued[]): boolean {
  if (['closed', 'pending', 'executing', 'investigating'].includes(status)) return false;
  return ['recovered', 'escalated', 'failed'].includes(status) || proposals.some(({ state }) => wasExecuted(state));
}

export const checksLease = ({ id }: CaseFile, position: number): string => `checks ${id} ${position}`;

export function isChecking(
  file: CaseFile,
  { proposals, journal }: Pick<CaseFile, 'proposals' | 'journal'> = file,
): boolean {
  return executedIn(proposals, journal).some(({ position }) => isLeased(file.desk, checksLease(file, position)));
}

export const opinionLease = ({ id }: CaseFile, { deadline }: Opinion): string => `opinion ${id} ${deadline}`;

/** A process that is asking a model gives up at the deadline, by its own clock. Only a dead one leaves this running. */
function opinionOf(file: CaseFile): Opinion | null {
  const opinion = file.load('opinion') ?? null;
  const isOverdue = opinion?.status === 'running' && file.desk.now() > opinion.deadline + GRACE_SECONDS;
  const isCutOff = isOverdue && !isLeased(file.desk, opinionLease(file, opinion));
  return isCutOff ? { ...opinion, status: 'failed', notes: ['It was cut off before it had answered.'] } : opinion;
}

export function viewOf(file: CaseFile): Incident {
  return file.desk.store.consistently(() => ({ ...handlingOf(file), ...analysisOf(file) }));
}

function analysisOf(file: CaseFile): Analysis {
  const facts = file.load('facts') ?? NO_FACTS;
  const diagnosis = file.load('diagnosis');
  const advice = file.load('advice');
  const causal = diagnosis ? causalLinks(diagnosis, facts) : [];
  return {
    event: file.need('event'),
    root_cause: diagnosis?.root_cause ?? null,
    other_causes: diagnosis?.other_causes ?? [],
    earlier_episodes: diagnosis?.earlier_episodes ?? [],
    investigator: diagnosis?.investigator ?? null,
    refusals: advice?.refusals ?? [],
    similar: advice?.similar ?? [],
    seen_before: advice?.seen_before ?? [],
    ...facts,
    notes: [...notesOf(facts), ...(advice?.notes ?? [])],
    links: sortLinks([...(file.load('links') ?? []), ...causal]),
  };
}

export function handlingOf(file: CaseFile): Handling {
  return file.desk.store.consistently(() => {
    const { status, target, created_at, follows, kept, outcome, outcome_evidence, analysis_version } = file.row;
    const { proposals, journal } = file;
    const ledger = ledgerOf(proposals, journal);
    const current = currentOf(proposals, ledger);
    return {
      incident_id: file.id,
      trace_id: traceIdOf(kept),
      status,
      record_path: recordPath(file),
      target,
      created_at,
      follows,
      followed_by: CaseFile.where(file.desk, 'follows = ? ORDER BY created_at', file.id).map(({ id }) => id),
      analysis_version,
      opinion: opinionOf(file),
      workflow: file.load('workflow') ?? null,
      proposal: current?.proposal ?? null,
      proposal_state: current?.state ?? null,
      proposals: ledger,
      position: current?.position ?? null,
      needs_hash: (current?.position ?? 0) > 0,
      next_proposals: waitingIn(proposals)
        .filter((each) => each !== current)
        .map(({ proposal }) => ({ action: proposal.action, args: shownArgs(proposal) })),
      earlier_proposals: proposals
        .filter((each) => each !== current && each.state !== 'waiting')
        .map(({ state, proposal: { action, args, title, hash } }) => ({
          action,
          args: shownArgs({ action, args }),
          title,
          hash,
          state,
        })),
      journal,
      outcome,
      outcome_evidence,
      can_close: canClose(status, proposals),
      can_roll_back: ledger.some(({ can_undo, undoes }) => can_undo && undoes === null),
      is_checking: isChecking(file, { proposals, journal }),
    };
  });
}
