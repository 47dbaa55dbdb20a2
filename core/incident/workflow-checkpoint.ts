import { correlate } from '../findings/correlate';
import { signatureOf } from '../memory/episode';
import { recall } from '../memory/matching';
import { printable } from '../wording';
import type { Request } from '../workflows/interpreter';
import { diagnosisOf, inWords, type Run, retrace, taken } from '../workflows/run';
import { type CaseFile, ITSELF } from './case-file';
import { listEpisodes } from './memory';
import { indexInQueue } from './queue';

/** Stores the run with all that follows from it. Call it in a transaction. */
export function checkpoint(file: CaseFile, run: Run): Request | undefined {
  const { progress, waitingOn } = retrace(run);
  for (const [at, visit] of progress.path.entries()) {
    const [{ step_id, deviations }, before] = [visit, run.progress.path[at]];
    const { step, branch } = taken(run.playbook, visit);
    for (const text of deviations.slice(before?.deviations.length))
      file.note({ actor: ITSELF, kind: 'noted', text: printable(`Deviation at step ${step_id}. ${text}`) });
    if (branch && !before?.action_id)
      file.note({
        actor: ITSELF,
        kind: 'step',
        text: printable(
          `Step ${step_id}, ${inWords(step?.name ?? '').toLowerCase()}: ${inWords(branch.name || branch.action_id).toLowerCase()}`,
        ),
      });
  }
  run.progress = progress;
  run.doing = waitingOn ? describe(waitingOn) : '';
  const facts = file.need('facts');
  const diagnosis = diagnosisOf(run, facts.evidence);
  file.save('workflow', run);
  file.save('links', correlate(facts, file.need('event').time_window));
  file.save('diagnosis', diagnosis);
  if (!file.load('advice'))
    file.save('advice', {
      ...recall(signatureOf(diagnosis.root_cause, facts, file.row.target), listEpisodes(file.desk)),
      refusals: [],
      notes: run.context.notes,
    });
  indexInQueue(file);
  if (!progress.ending) return waitingOn;
  const { outcome, message } = progress.ending;
  const onwards =
    outcome !== 'recovered' && run.context.facts.escalation_path
      ? ` Escalation path: ${run.context.facts.escalation_path}`
      : '';
  file.note({
    actor: ITSELF,
    kind: 'concluded',
    text: printable(`The workflow ended as ${outcome}. ${message}${onwards}`),
  });
  file.set({ status: outcome });
  return undefined;
}

function describe(request: Request): string {
  if (request.kind === 'read') return `Reading ${request.command}`;
  return request.kind === 'wait'
    ? `Waiting ${request.seconds} s`
    : { logs: 'Reading the log', approval: 'Waiting for a decision', advice: 'Asking the model' }[request.kind];
}

/**
 * Ends the incident's workflow, if it has one, as escalated: the change that it waits on was not made, or not whole.
 * Call it in the transaction that found so.
 */
export function giveUp(file: CaseFile, reason: string): void {
  const run = file.load('workflow');
  if (run && !run.progress.ending)
    checkpoint(file, { ...run, gate: null, replies: [...run.replies, { failure: reason, at: file.desk.now() }] });
}
