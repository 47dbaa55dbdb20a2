// Nothing changes a network without a person's approval of exactly that change. Every decision passes through here.
import { DispatchError } from '../../errors';
import { ALL_ACTIONS } from '../../remediation/actions';
import { planOf } from '../../remediation/draft';
import { canonical, type Plan } from '../../remediation/proposal';
import { Unfit } from '../../remediation/target';
import { printable } from '../../wording';
import { seeThrough } from '../alerts/alert-work';
import { deny } from '../alerts/workflow-run';
import { CaseFile, type Queued, waitingIn } from '../case-file';
import type { Desk } from '../desk';
import { remember } from '../memory';
import { settingOf } from '../propose';
import { refuseTampering, writeRecord } from '../record/record-file';
import { type Incident, viewOf } from '../view';
import { claimRunner, execute, executionsSoFar, type OnOutput, refuseBusyTarget } from './execution';
import { redraft } from './revision';

export interface Approval {
  /** The hash that the person saw. Only an incident's first proposal can be approved without it. */
  readonly hash?: string;
  readonly execute: boolean;
  /** Called once the decision is stored, before anything runs. */
  onTaken?(): void;
}

/** The proposal at the gate, once it is sure to be the one that the person saw. */
function atGate(file: CaseFile, hash: string | undefined): Queued | undefined {
  const incident = viewOf(file);
  const { status, proposal } = incident;
  if (status === 'investigating') throw new DispatchError('refused', `${file.id} is still being investigated.`);
  if (status !== 'pending')
    throw new DispatchError(
      'refused',
      `${file.id} is ${status}: it has already been decided, and a proposal is decided once. For a fresh one: dispatch follow-up ${file.id}`,
    );
  refuseTampering(incident);
  if (hash !== undefined && hash.trim().toLowerCase() !== proposal?.hash) {
    throw new DispatchError(
      'refused',
      `That hash does not match the proposal that ${file.id} is waiting on, so nothing was decided. Read it with: dispatch show ${file.id}`,
    );
  }
  return waitingIn(file.proposals)[0];
}

function toApprove(file: CaseFile, hash: string | undefined): Queued {
  const queued = atGate(file, hash);
  if (!queued)
    throw new DispatchError('refused', `${file.id} has no proposal, so it can only be rejected. Its record says why.`);
  if (queued.position > 0 && hash === undefined) {
    throw new DispatchError(
      'refused',
      `${file.id} has moved on to another proposal. Read it with: dispatch show ${file.id}, then approve it with --hash.`,
    );
  }
  return queued;
}

export async function approve(
  desk: Desk,
  id: string,
  approval: Approval,
  onOutput?: OnOutput,
): Promise<{ incident: Incident; approved: Queued['proposal']; succeeded: boolean }> {
  const file = CaseFile.open(desk, id);
  const seen = desk.store.atomically(() => {
    writeRecord(file);
    return toApprove(file, approval.hash);
  });
  const { proposal } = seen;
  const executions = executionsSoFar(file);
  if (approval.execute) await refuseDrift(file, seen);
  desk.store.atomically(() => {
    writeRecord(file);
    const claimed = toApprove(file, proposal.hash);
    if (claimed.position !== seen.position) throw new DispatchError('refused', `${id} has already been decided.`);
    if (approval.execute) refuseBusyTarget(file, proposal, executions);
    file.move(claimed, approval.execute ? 'executing' : 'approved-dry-run');
    file.note({
      kind: 'approved',
      text: `Approved “${proposal.title}” ${approval.execute ? 'for execution' : 'as a dry run: nothing was executed'}`,
      hash: proposal.hash,
    });
    file.set({
      status: approval.execute ? 'executing' : waitingIn(file.proposals).length > 0 ? 'pending' : 'approved-dry-run',
    });
    if (approval.execute) claimRunner(file, claimed);
    else remember(file);
  });
  approval.onTaken?.();
  const succeeded = approval.execute ? await execute(file, seen, onOutput) : true;
  writeRecord(file);
  if (file.load('workflow')) await seeThrough(file);
  return { incident: viewOf(file), approved: proposal, succeeded };
}

/** What the diff was made against, and what the target would now run, must both be as they were. */
async function refuseDrift(file: CaseFile, queued: Queued): Promise<void> {
  const { proposal } = queued;
  const refuse = (reason: string, wayOut: string): never => {
    throw new DispatchError('refused', `Nothing was executed: ${reason}. ${wayOut}`);
  };
  const now = await planOf(proposal, settingOf(file, queued.cause), ALL_ACTIONS).catch((error) => {
    if (!(error instanceof Unfit)) throw error;
    return refuse(
      `the target has changed since this was proposed, and now ${error.message}`,
      `For a fresh proposal: dispatch follow-up ${file.id}`,
    );
  });
  const commandsOf = ({ operations, probes }: Plan): string => canonical([operations, probes]);
  if (now.against === proposal.against && commandsOf(now) === commandsOf(proposal)) return;
  const what = now.against === proposal.against ? `the target ${proposal.target}` : proposal.diff.subject;
  await redraft(file, queued, `${what} had changed`);
  refuse(
    `${what} has changed since this was proposed`,
    `A fresh proposal is waiting. Read it with: dispatch show ${file.id}`,
  );
}

/** Rejecting a proposal drops those behind it, and escalates a workflow. */
export function reject(desk: Desk, id: string, { reason, hash }: { reason?: string; hash?: string } = {}): Incident {
  const file = CaseFile.open(desk, id);
  desk.store.atomically(() => {
    writeRecord(file);
    const queued = atGate(file, hash);
    for (const each of waitingIn(file.proposals))
      file.move(each, each.position === queued?.position ? 'rejected' : 'dropped');
    file.note({
      kind: 'rejected',
      text: `Rejected${queued ? ` “${queued.proposal.title}”` : ''}${reason ? `: ${printable(reason.replace(/\s*\n\s*/g, ' '))}` : ''}`,
      hash: queued?.proposal.hash,
    });
    file.set({ status: 'rejected' });
    deny(file, `${desk.actor} denied “${queued?.proposal.title}”.`);
    remember(file);
  });
  writeRecord(file);
  return viewOf(file);
}
