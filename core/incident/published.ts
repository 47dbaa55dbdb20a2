// An incident as scripts get it. Only here, and in an export, is every affected subscriber listed.
import { affectedSupis, type RootCause } from '../diagnosis/diagnosis';
import type { Members } from '../findings/facts';
import { CaseFile } from './case-file';
import type { Desk } from './desk';
import type { Incident } from './view';

type Causes = Pick<Incident, 'root_cause' | 'other_causes' | 'earlier_episodes'>;
export type PublishedCause = RootCause & { readonly affected_supis: string[] };

export type Published<Of extends Causes = Incident> = Omit<Of, keyof Causes> & {
  readonly root_cause: PublishedCause | null;
  readonly other_causes: PublishedCause[];
  readonly earlier_episodes: PublishedCause[];
};

export function withSubscribers<Of extends Causes>(incident: Of, members: Members): Published<Of> {
  const list = (cause: RootCause): PublishedCause => ({ ...cause, affected_supis: affectedSupis(cause, members) });
  return {
    ...incident,
    root_cause: incident.root_cause && list(incident.root_cause),
    other_causes: incident.other_causes.map(list),
    earlier_episodes: incident.earlier_episodes.map(list),
  };
}

export function published<Of extends Causes & Pick<Incident, 'incident_id'>>(desk: Desk, incident: Of): Published<Of> {
  return withSubscribers(incident, CaseFile.open(desk, incident.incident_id).load('members') ?? []);
}
