import { reshape, type Step, type Stored } from '../step';

/** Format 1 told a drop only by its description, which went on with an absolute path. */
function mark(event: Stored): void {
  if (event.source === 'human' && /^Triage of (\/|\\\\|[A-Za-z]:\\)/.test(event.description)) event.from_drop = true;
}

export const markDrops: Step = {
  database: (database) => reshape(database, 'checkpoints', "stage = 'event'", mark),
  export: ({ incident }) => mark(incident.event),
};
