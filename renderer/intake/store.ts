import { create } from 'zustand';
import type { Report } from '../../core/intake';
import type { Progress } from '../../core/work/job';
import { liveIncident, showIncident, showReplay, showTrace } from '../incident/store';
import { ask, messageOf, Refusal } from '../shell/bridge';
import { fileName, plural } from '../shell/labels';
import { attempt, showPage, toast, useShell } from '../shell/store';

export interface Job extends Progress {
  readonly job: number;
  readonly name: string;
}

export const useJobs = create<{ readonly jobs: readonly Job[] }>(() => ({ jobs: [] }));

let jobs = 0;

export function showProgress(job: number, progress: Progress): void {
  useJobs.setState((state) => ({
    jobs: state.jobs.map((each) => (each.job === job ? { ...each, ...progress } : each)),
  }));
}

async function asJob<Result>(paths: readonly string[], work: (job: number) => Promise<Result>): Promise<Result> {
  const job = ++jobs;
  const name = paths.length === 1 ? fileName(paths[0] ?? '') : plural(paths.length, 'file');
  useJobs.setState((state) => ({ jobs: [...state.jobs, { job, name, step: 'Starting', fraction: 0 }] }));
  try {
    return await work(job);
  } finally {
    useJobs.setState((state) => ({ jobs: state.jobs.filter((each) => each.job !== job) }));
  }
}

/** A result must not take the window from under a decision that is being made. It waits in the queue instead. */
const isDeciding = (): boolean => useShell.getState().dialog !== null;

/** What a drop does: an export is replayed, and anything else is triaged. */
export async function openPaths(paths: readonly string[], complaint?: string): Promise<void> {
  const [first] = paths;
  if (first === undefined) return;
  const isReplay = paths.length === 1 && /\.dispatch$/i.test(first);
  try {
    if (isReplay) return showReplay(first, await ask('replay', { path: first }));
    const { target } = useShell.getState().preferences;
    const triage = await asJob(paths, (job) => ask('triage', { job, paths: [...paths], target, complaint }));
    if (isDeciding()) toast(`The triage has finished: ${triage.incident?.root_cause?.title ?? triage.verdict}.`);
    else if (triage.incident) showIncident(triage.incident);
    else showTrace(triage, paths);
    if (triage.reopened) toast('These files had already made this incident.');
  } catch (error) {
    if (error instanceof Refusal && error.fault.kind === 'cancelled') toast(error.message);
    else if (isDeciding()) toast(messageOf(error), true);
    else
      showPage({
        kind: 'failure',
        title: isReplay ? 'This export cannot be opened' : 'This could not be read',
        message: messageOf(error),
      });
  }
}

export function pickAndOpen(what: 'files' | 'folder' | 'replay'): Promise<void> {
  return attempt(async () => openPaths(await ask('pick', { what })));
}

export async function raise({ paths, ...report }: Report): Promise<void> {
  showIncident(await asJob(paths, (job) => ask('raise', { job, paths: [...paths], ...report })));
}

export async function diagnose(target: string, description: string): Promise<void> {
  const triage = await asJob([target], (job) => ask('diagnose', { job, target, description }));
  if (triage.incident) showIncident(triage.incident);
  else showTrace(triage);
}

export function addFiles(): Promise<void> {
  const id = liveIncident()?.incident_id ?? '';
  return attempt(async () => {
    const paths = await ask('pick', { what: 'files' });
    if (paths.length > 0) showIncident(await asJob(paths, (job) => ask('addFiles', { job, id, paths })));
  });
}
