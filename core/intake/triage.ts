// A question put to files or to a target, whose answer is an incident only if something is wrong.

import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DispatchError } from '../errors';
import { NO_FACTS } from '../findings/facts';
import type { Baseline } from '../flows/baseline';
import type { Gathered } from '../gathering/gather-job';
import type { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import type { AlarmEvent } from '../incident/event';
import { readRunbooksAhead } from '../incident/memory';
import { advance } from '../incident/pipeline';
import { gatherFor, survey } from '../incident/survey';
import { baselines, targetNamed } from '../incident/targets';
import { withStaging } from '../incident/traces/kept-files';
import { type Reading, readingOf, shelve } from '../incident/traces/shelf';
import { type Incident, viewOf } from '../incident/view';
import { MANUAL } from '../remediation/targets/manual';
import { listed } from '../wording';
import type { Watch } from '../work/job';
import { nextTurn } from '../work/turns';
import type { Firing } from '../workflows/fired';
import { commit, fingerprintOf, humanEvent, incidentWith, raise, takeFingerprint } from './raising';

/** By now the worker has its order. */
const IDLE_MS = 20;

export interface TriageRequest {
  readonly paths: readonly string[];
  readonly target?: string;
  readonly baseline?: Baseline;
  /** What was reported, and by whom. What concerns them leads. */
  readonly complaint?: string;
  /** The files of keys are copied into the data folder too. */
  readonly keepKeys?: boolean;
}

export interface Triage extends Reading {
  readonly incident: Incident | null;
  /** The same files had already made this incident. */
  readonly reopened: boolean;
}

/** For a caller that also wants to know what the logs which no core wrote hold. */
interface Lookout {
  /** Folders of them. */
  readonly workflows: string[];
  onFirings(firings: readonly Firing[]): void;
}

export function triage(desk: Desk, request: TriageRequest, watch?: Watch, lookout?: Lookout): Promise<Triage> {
  const target = targetNamed(desk, request.target ?? MANUAL);
  const baseline = request.baseline ?? baselines(desk).get(target.name) ?? null;
  return withStaging(desk, async (staging) => {
    const files = {
      paths: [...request.paths],
      baseline,
      complaint: request.complaint,
      keep: staging,
      keepKeys: request.keepKeys,
    };
    const gathering = desk.gather({ ...files, workflows: lookout?.workflows }, watch);
    // A proposal will need them, and this thread has nothing else to do meanwhile.
    const [gathered] = await Promise.all([gathering, sleep(IDLE_MS).then(() => readRunbooksAhead(desk))]);
    lookout?.onFirings(gathered.firings ?? []);
    const reading = readingOf(gathered, target.name);
    // A model works on an incident, so with one set up, what the rules cannot tell opens one too.
    const isForModel = reading.verdict === 'inconclusive' && desk.model() !== undefined;
    if (reading.verdict !== 'incident' && !isForModel) {
      commit(desk, staging, gathered, watch, () => shelve(desk, gathered.kept, reading));
      return { ...reading, incident: null, reopened: false };
    }
    const known = (): CaseFile | undefined => incidentWith(desk, fingerprintOf(gathered, target.name));
    const event = dropEvent(desk, request, gathered);
    const whole = known() ? gathered : await survey(desk, target, files, gathered, event.time_window, watch);
    await nextTurn();
    // Another process may have raised it while the target was being asked.
    const [file, reopened] = desk.store.inBulk((): [CaseFile, boolean] => {
      const earlier = known();
      if (earlier) return [earlier, true];
      const raised = commit(desk, staging, whole, watch, () => raise(desk, event, whole, target.name));
      takeFingerprint(raised, gathered);
      return [raised, false];
    });
    return answerWith(file, reading, reopened);
  });
}

function dropEvent(desk: Desk, { paths, complaint }: TriageRequest, { facts }: Gathered): AlarmEvent {
  if (complaint) return humanEvent(desk, complaint, facts);
  const dropped = paths.map((path) => resolve(path));
  return { ...humanEvent(desk, `Triage of ${listed(dropped, 3)}`, facts), from_drop: true };
}

async function answerWith(file: CaseFile, reading: Reading, reopened: boolean): Promise<Triage> {
  if (file.row.status === 'investigating') await advance(file);
  await nextTurn();
  const incident = viewOf(file);
  const again = reopened ? [`These files already made ${file.id}. For a fresh proposal, follow it up.`] : [];
  return { ...reading, trace_id: incident.trace_id, incident, notes: [...again, ...incident.notes], reopened };
}

/** Looks at a target with no capture. */
export async function diagnose(desk: Desk, target: string, description: string, watch?: Watch): Promise<Triage> {
  if (!targetNamed(desk, target).witness)
    throw new DispatchError(
      'input',
      `The target "${target}" cannot be asked for its state. Triage captures or logs from it instead.`,
    );
  return withStaging(desk, async (staging) => {
    const asked = { ...humanEvent(desk, description, NO_FACTS), target };
    const gathered = await gatherFor(desk, asked, undefined, staging, watch);
    const { verdict, unreached } = gathered.facts;
    const reading = readingOf(gathered, target);
    if (verdict === 'incident') {
      const event = { ...humanEvent(desk, description, gathered.facts), target };
      const file = commit(desk, staging, gathered, watch, () => raise(desk, event, gathered, target));
      return answerWith(file, reading, false);
    }
    if (unreached) throw new DispatchError('failed', `Nothing could be diagnosed, as ${unreached}.`);
    const quiet = { ...reading, notes: [`No fault is found in the state of ${target}.`, ...reading.notes] };
    commit(desk, staging, gathered, watch, () => shelve(desk, gathered.kept, quiet));
    return { ...quiet, incident: null, reopened: false };
  });
}
