// The ways in which an incident begins. Nothing is stored until the evidence has been read.
import { basename, resolve } from 'node:path';
import { DispatchError } from '../errors';
import type { Facts, Verdict } from '../findings/facts';
import { NO_FACTS } from '../findings/facts';
import type { Span } from '../findings/spans';
import { spanOf } from '../findings/spans';
import type { Baseline } from '../flows/baseline';
import { digest } from '../remediation/proposal';
import { MANUAL } from '../remediation/targets/manual';
import { listed } from '../wording';
import { Alert } from '../workflows/alert';
import { seeThrough } from './alerts/alert-work';
import { raiseAlert } from './alerts/alerts';
import { raiseFirings, signaturesOf } from './alerts/router-logs';
import { CaseFile, waitingIn } from './case-file';
import type { Desk } from './desk';
import { type AlarmEvent, newIncidentId } from './event';
import { cancelled, type Gathered, type Watch } from './gathering/gather';
import { adoptStaged, keptPath, releaseFiles, withStaging } from './gathering/kept-files';
import { gatherFor, survey, wasUnreached, withState } from './gathering/survey';
import { advance } from './pipeline';
import { writeRecord } from './record/record-file';
import { wasDecided } from './states';
import { type Stub, withStub } from './stub';
import { baselines, targetNamed } from './targets';
import { type Incident, viewOf } from './view';

export interface TriageRequest {
  readonly paths: readonly string[];
  readonly target?: string;
  readonly baseline?: Baseline;
}

export interface Triage extends Pick<Facts, 'kpis' | 'folded' | 'sources' | 'baseline' | 'subscribers_seen'> {
  readonly verdict: Verdict;
  readonly incident: Incident | null;
  readonly notes: readonly string[];
  readonly target: string;
  /** The same files had already made this incident. */
  readonly reopened: boolean;
}

export interface Report {
  readonly description: string;
  readonly procedure: string | null;
  readonly target: string;
  readonly paths: readonly string[];
}

export function humanEvent(desk: Desk, description: string, facts: Facts): AlarmEvent {
  const now = desk.now();
  const span = spanOf([...facts.sources, ...facts.evidence]);
  const procedure = facts.evidence.findLast(({ signal }) => signal === 'failed')?.procedure ?? null;
  const time_window = span.end > 0 ? span : { start: now, end: now };
  return {
    incident_id: newIncidentId('human'),
    detected_at: now,
    source: 'human',
    procedure,
    time_window,
    description,
    kpi: null,
    captures: {},
    logs: [],
  };
}

/** What a drop on the window does. */
export function triage(desk: Desk, request: TriageRequest, watch?: Watch): Promise<Triage> {
  return withStaging(desk, (staging) => triageIn(desk, request, staging, watch));
}

async function triageIn(
  desk: Desk,
  { paths, target = MANUAL, ...request }: TriageRequest,
  staging: string,
  watch?: Watch,
): Promise<Triage> {
  const network = targetNamed(desk, target);
  const baseline = request.baseline ?? baselines(desk).get(target) ?? null;
  const files = { paths: [...paths], baseline, keep: { folder: staging, always: false } };
  const gathered = await desk.gather({ ...files, signatures: signaturesOf(desk) }, watch);
  const [router, ...told] = await raiseFirings(desk, gathered.firings ?? [], network, watch?.signal);
  gathered.facts.notes.push(...told);
  const { facts, digest: contents } = gathered;
  const { verdict, kpis, folded, sources, subscribers_seen } = facts;
  const summary = { target, kpis, folded, sources, baseline, subscribers_seen };
  if (verdict !== 'incident' && router)
    return { verdict: 'incident', incident: viewOf(router.file), notes: told, reopened: router.reopened, ...summary };
  if (verdict !== 'incident') return { verdict, incident: null, notes: facts.notes, reopened: false, ...summary };

  const fingerprint = digest(JSON.stringify([contents, target, baseline]));
  const dropped = paths.map((path) => resolve(path));
  const event: AlarmEvent = { ...humanEvent(desk, `Triage of ${listed(dropped, 3)}`, facts), from_drop: true };
  const isKnown = CaseFile.where(desk, 'fingerprint = ?', fingerprint).length > 0;
  const whole = isKnown ? gathered : await survey(desk, network, files, gathered, event.time_window, watch);
  const [file, reopened] = desk.store.atomically((): [CaseFile, boolean] => {
    const [known] = CaseFile.where(desk, 'fingerprint = ?', fingerprint);
    if (known) return [known, true];
    return [commit(desk, staging, whole, watch, () => raise(desk, event, whole, target, fingerprint, null)), false];
  });
  if (file.row.status === 'investigating') await advance(file);
  const incident = viewOf(file);
  const notes = [
    ...(reopened ? [`These files already made ${file.id}. For a fresh proposal, follow it up.`] : []),
    ...incident.notes,
  ];
  return { verdict, incident, notes, reopened, ...summary };
}

export function handle(desk: Desk, event: AlarmEvent, stub?: Stub, watch?: Watch): Promise<Incident> {
  return investigateEvent(desk, event, event.time_window, stub, watch);
}

/** Looks at a target with no capture. It raises an incident only if something is wrong. */
export async function diagnose(desk: Desk, target: string, description: string, watch?: Watch): Promise<Triage> {
  if (!targetNamed(desk, target).witness)
    throw new DispatchError(
      'input',
      `The target "${target}" cannot be asked for its state. Triage captures or logs from it instead.`,
    );
  return withStaging(desk, (staging) => diagnoseIn(desk, target, description, staging, watch));
}

async function diagnoseIn(
  desk: Desk,
  target: string,
  description: string,
  staging: string,
  watch?: Watch,
): Promise<Triage> {
  const asked = { ...humanEvent(desk, description, NO_FACTS), target };
  const gathered = await gatherFor(desk, asked, undefined, staging, watch);
  const { verdict, kpis, folded, sources, baseline, subscribers_seen, notes } = gathered.facts;
  const summary = { verdict, target, kpis, folded, sources, baseline, subscribers_seen, reopened: false };
  if (verdict !== 'incident') {
    const silence = notes.find(wasUnreached);
    if (silence)
      throw new DispatchError('failed', `Nothing could be diagnosed${silence.slice(silence.indexOf(', as '))}`);
    return { ...summary, incident: null, notes: [`No fault is found in the state of ${target}.`, ...notes] };
  }
  const event = { ...humanEvent(desk, description, gathered.facts), target };
  const file = commit(desk, staging, gathered, watch, () => raise(desk, event, gathered, target, null, null));
  await advance(file);
  return { ...summary, incident: viewOf(file), notes };
}

/** Without a window, all of the evidence counts, and gives the event its window. */
async function investigateEvent(
  desk: Desk,
  event: AlarmEvent,
  window: Span | undefined,
  stub: Stub | undefined,
  watch?: Watch,
): Promise<Incident> {
  CaseFile.refuseDuplicate(desk, event.incident_id);
  const target = event.target ?? MANUAL;
  const file = await withStaging(desk, async (staging) => {
    const gathered = await gatherFor(desk, event, window, staging, watch);
    const { facts } = gathered;
    const kinds = new Set(facts.sources.map(({ kind }) => kind));
    const skipped = [
      ...(kinds.has('capture') ? [] : ['The event names no capture, so the PCAP and KPI specialists did not run.']),
      ...(kinds.has('log') ? [] : ['The event names no log, so the log specialist did not run.']),
    ];
    const noted = { ...facts, notes: [...facts.notes, ...skipped] };
    return commit(desk, staging, gathered, watch, () =>
      raise(
        desk,
        { ...event, time_window: window ?? humanEvent(desk, '', facts).time_window },
        { ...gathered, facts: stub ? withStub(noted, stub) : noted },
        target,
        null,
        null,
      ),
    );
  });
  await advance(file);
  return viewOf(file);
}

/** A new incident on the stored evidence of another, with a fresh proposal. */
export async function followUp(desk: Desk, id: string, target?: string): Promise<Incident> {
  const earlier = CaseFile.open(desk, id);
  const { data: alert } = Alert.safeParse(earlier.need('event').alert);
  if (alert && (earlier.load('workflow') || !earlier.load('diagnosis'))) {
    const again = raiseAlert(desk, alert, {
      follows: earlier.id,
      target: target && target !== MANUAL ? targetNamed(desk, target).name : undefined,
    });
    await seeThrough(again);
    writeRecord(earlier);
    return viewOf(again);
  }
  const name = target ?? earlier.row.target;
  const before = earlier.need('facts');
  const facts = await withState(desk, targetNamed(desk, name), {
    ...before,
    evidence: before.evidence.filter(({ signal }) => signal !== 'extracted'),
  });
  const event = {
    ...earlier.need('event'),
    incident_id: newIncidentId('human'),
    source: 'human',
    detected_at: desk.now(),
    target: name,
  } as const;
  const file = desk.store.atomically(() => {
    earlier.note({ kind: 'noted', text: `Followed up as ${event.incident_id}` });
    const stored = {
      facts,
      members: earlier.load('members') ?? [],
      digest: earlier.row.kept,
      exhibits: earlier.load('exhibits') ?? null,
    };
    return raise(desk, event, stored, name, null, earlier.id);
  });
  await advance(file);
  writeRecord(earlier);
  return viewOf(file);
}

/** For trouble that someone has reported, with whatever files there are so far. */
export function raiseByHand(
  desk: Desk,
  { description, procedure, target, paths }: Report,
  watch?: Watch,
): Promise<Incident> {
  const event = {
    ...humanEvent(desk, description, NO_FACTS),
    procedure,
    target,
    logs: paths.map((path) => resolve(path)),
  };
  return investigateEvent(desk, event, undefined, undefined, watch);
}

/** Investigates an undecided incident again, on its files and some more. What it had proposed is replaced. */
export async function addFiles(desk: Desk, id: string, paths: readonly string[], watch?: Watch): Promise<Incident> {
  const file = CaseFile.open(desk, id);
  const refuseDecided = (): void => {
    if (file.row.status === 'pending' && !file.proposals.some(({ state }) => wasDecided(state))) return;
    throw new DispatchError(
      'refused',
      `${id} has been decided, so its evidence cannot change. Follow it up, and add the files there.`,
    );
  };
  refuseDecided();
  if (file.load('workflow'))
    throw new DispatchError('refused', `${id} follows a workflow, whose evidence comes from the router.`);
  const { sources, baseline } = file.need('facts');
  const kept = keptPath(desk, file.row.kept);
  if (sources.length > 0 && !kept)
    throw new DispatchError(
      'refused',
      `The files of ${id} were too large to keep. Drop them again, together with the new ones.`,
    );
  const before = file.row.kept;
  await withStaging(desk, async (staging) => {
    const gathered = await desk.gather(
      { paths: [...paths], alongside: kept, baseline, keep: { folder: staging, always: true } },
      watch,
    );
    const facts = await withState(desk, targetNamed(desk, file.row.target), gathered.facts);
    commit(desk, staging, gathered, watch, () => {
      refuseDecided();
      for (const queued of waitingIn(file.proposals)) file.move(queued, 'replaced');
      file.forget('links', 'diagnosis', 'advice', 'opinion');
      file.save('event', { ...file.need('event'), time_window: humanEvent(desk, '', gathered.facts).time_window });
      file.keep({ ...gathered, facts });
      file.set({ status: 'investigating', fingerprint: null });
      file.note({
        kind: 'noted',
        text: `Added ${listed(paths.map((path) => basename(path)))}, and investigated again`,
      });
    });
  });
  releaseFiles(desk, before);
  await advance(file);
  return viewOf(file);
}

/** The last moment at which a cancel leaves nothing. */
function commit<Result>(
  desk: Desk,
  staging: string,
  gathered: Gathered,
  watch: Watch | undefined,
  store: () => Result,
): Result {
  if (watch?.signal?.aborted) throw cancelled();
  return adoptStaged(desk, staging, gathered.digest, store);
}

function raise(
  desk: Desk,
  event: AlarmEvent,
  gathered: Gathered,
  target: string,
  fingerprint: string | null,
  follows: string | null,
): CaseFile {
  const file = CaseFile.create(desk, event, target, fingerprint, follows);
  file.keep(gathered);
  file.note({ kind: 'raised', text: follows ? `Raised as a follow-up of ${follows}` : 'Raised' });
  return file;
}
