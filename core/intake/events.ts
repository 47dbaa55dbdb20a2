// Somebody or something says that there is trouble, so there is an incident whatever the evidence shows.
import { resolve } from 'node:path';
import { type Facts, NO_FACTS } from '../findings/facts';
import { type Span, spanOf } from '../findings/spans';
import { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import type { AlarmEvent } from '../incident/event';
import { advance } from '../incident/pipeline';
import { gatherFor } from '../incident/survey';
import { withStaging } from '../incident/traces/kept-files';
import { type Incident, viewOf } from '../incident/view';
import { MANUAL } from '../remediation/targets/manual';
import type { Watch } from '../work/job';
import { commit, humanEvent, raise, takeFingerprint } from './raising';
import { type Stub, withStub } from './stub';

export interface Report {
  readonly description: string;
  readonly procedure: string | null;
  readonly target: string;
  readonly paths: readonly string[];
}

export function handle(desk: Desk, event: AlarmEvent, stub?: Stub, watch?: Watch): Promise<Incident> {
  return investigateEvent(desk, event, event.time_window, stub, watch);
}

/** For trouble that someone has reported, with whatever files there are so far. */
export function raiseByHand(
  desk: Desk,
  { description, procedure, target, paths }: Report,
  watch?: Watch,
): Promise<Incident> {
  const logs = paths.map((path) => resolve(path));
  const event = { ...humanEvent(desk, description, NO_FACTS), procedure, target, logs };
  return investigateEvent(desk, event, undefined, undefined, watch);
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
  const file = await withStaging(desk, async (staging) => {
    const gathered = await gatherFor(desk, event, window, staging, watch);
    const noted = withAbsencesNoted(gathered.facts);
    const time_window = window ?? humanEvent(desk, '', noted).time_window;
    const facts = stub ? withStub(noted, stub) : noted;
    return commit(desk, staging, gathered, watch, () => {
      const raised = raise(desk, { ...event, time_window }, { ...gathered, facts }, event.target ?? MANUAL);
      if (!stub && covers(time_window, spanOf(facts.sources))) takeFingerprint(raised, gathered);
      return raised;
    });
  });
  await advance(file);
  return viewOf(file);
}

/** An incident on a part of the files does not answer a drop of the whole. */
const covers = (window: Span, files: Span): boolean => window.start <= files.start && window.end >= files.end;

function withAbsencesNoted(facts: Facts): Facts {
  const kinds = new Set(facts.sources.map(({ kind }) => kind));
  const absences = [
    ...(kinds.has('capture') ? [] : ['The event names no capture, so the PCAP and KPI specialists did not run.']),
    ...(kinds.has('log') ? [] : ['The event names no log, so the log specialist did not run.']),
  ];
  return { ...facts, notes: [...facts.notes, ...absences] };
}
