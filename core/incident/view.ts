import { join } from 'node:path';
import * as z from 'zod';
import { RootCause } from '../diagnosis/diagnosis';
import { causalLinks } from '../diagnosis/investigator';
import { Opinion } from '../diagnosis/model/opinion';
import { Link, sortLinks } from '../evidence/correlate';
import { Facts } from '../evidence/facts';
import { NO_FACTS } from '../evidence/specialists';
import { Recollection } from '../memory/matching';
import { Choice, Proposal, shownArgs } from '../remediation/proposal';
import { Run } from '../workflows/run';
import { CaseFile, type Queued, waitingIn } from './case-file';
import { AlarmEvent } from './event';
import { JournalEntry, Outcome, ProposalState, Status, wasDecided, wasExecuted } from './states';

const GRACE_SECONDS = 60;

/** All that is known of an incident: what `show --json` prints, the window draws and an export holds. */
export const Incident = z.object({
  incident_id: z.string(),
  status: Status,
  record_path: z.string(),
  target: z.string(),
  created_at: z.number(),
  follows: z.string().nullable(),
  followed_by: z.array(z.string()),
  event: AlarmEvent,
  /** Null while it is being investigated. */
  root_cause: RootCause.nullable(),
  other_causes: z.array(RootCause),
  earlier_episodes: z.array(RootCause),
  investigator: z.string().nullable(),
  /** The model's, if one was asked. */
  opinion: Opinion.nullable(),
  /** For a router's incident. */
  workflow: Run.nullable(),
  /** The one that waits at the gate, or else the last one decided. */
  proposal: Proposal.nullable(),
  proposal_state: ProposalState.nullable(),
  /** Whether the command line needs `--hash` to approve it. */
  needs_hash: z.boolean(),
  next_proposals: z.array(Choice),
  earlier_proposals: z.array(Choice.extend({ title: z.string(), hash: z.string(), state: ProposalState })),
  /** Why a cause has no proposal. */
  refusals: z.array(z.string()),
  ...Recollection.shape,
  ...Facts.shape,
  links: z.array(Link),
  journal: z.array(JournalEntry),
  outcome: Outcome.nullable(),
  outcome_evidence: z.string().nullable(),
  can_close: z.boolean(),
  can_roll_back: z.boolean(),
});
export type Incident = z.output<typeof Incident>;

export function recordPath({ desk, id }: CaseFile): string {
  return join(desk.home, 'records', `${id}.md`);
}

function currentOf(status: Status, proposals: readonly Queued[], journal: readonly JournalEntry[]): Queued | undefined {
  if (status === 'pending') return waitingIn(proposals)[0];
  const lastDecision = journal.findLast(({ kind }) => kind === 'approved' || kind === 'rejected');
  return proposals.findLast(({ state, proposal }) => wasDecided(state) && proposal.hash === lastDecision?.hash);
}

export function canClose(status: Status, proposals: readonly Queued[]): boolean {
  if (['closed', 'pending', 'executing', 'investigating'].includes(status)) return false;
  return ['recovered', 'escalated', 'failed'].includes(status) || proposals.some(({ state }) => wasExecuted(state));
}

/** The latest change that ran, or began to, and can be undone. */
export function undoable(status: Status, proposals: readonly Queued[]): Queued | undefined {
  const last = proposals.findLast(({ state, proposal }) => wasExecuted(state) && proposal.rollback !== null);
  return status === 'executing' || status === 'closed' || waitingIn(proposals).some(({ cause }) => cause < 0)
    ? undefined
    : last;
}

/** A process that is asking a model gives up at the deadline, so soon after it only a dead one leaves this running. */
function opinionOf(file: CaseFile): Opinion | null {
  const opinion = file.load('opinion') ?? null;
  const isCutOff = opinion?.status === 'running' && file.desk.now() > opinion.deadline + GRACE_SECONDS;
  return isCutOff ? { ...opinion, status: 'failed', notes: ['It was cut off before it had answered.'] } : opinion;
}

export function viewOf(file: CaseFile): Incident {
  return file.desk.store.consistently(() => {
    const { status, target, created_at, follows, outcome, outcome_evidence } = file.row;
    const facts = file.load('facts') ?? NO_FACTS;
    const diagnosis = file.load('diagnosis');
    const advice = file.load('advice');
    const { proposals, journal } = file;
    const current = currentOf(status, proposals, journal);
    const causal = diagnosis ? causalLinks(diagnosis, facts) : [];
    return {
      incident_id: file.id,
      status,
      record_path: recordPath(file),
      target,
      created_at,
      follows,
      followed_by: CaseFile.where(file.desk, 'follows = ? ORDER BY created_at', file.id).map(({ id }) => id),
      event: file.need('event'),
      root_cause: diagnosis?.root_cause ?? null,
      other_causes: diagnosis?.other_causes ?? [],
      earlier_episodes: diagnosis?.earlier_episodes ?? [],
      investigator: diagnosis?.investigator ?? null,
      opinion: opinionOf(file),
      workflow: file.load('workflow') ?? null,
      proposal: current?.proposal ?? null,
      proposal_state: current?.state ?? null,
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
      refusals: advice?.refusals ?? [],
      similar: advice?.similar ?? [],
      seen_before: advice?.seen_before ?? [],
      ...facts,
      notes: [...facts.notes, ...(advice?.notes ?? [])],
      links: sortLinks([...(file.load('links') ?? []), ...causal]),
      journal,
      outcome,
      outcome_evidence,
      can_close: canClose(status, proposals),
      can_roll_back: undoable(status, proposals) !== undefined,
    };
  });
}
