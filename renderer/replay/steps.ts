import type { Incident } from '../../core/incident/view';
import type { Replay } from '../../core/sharing/replay';

export interface Step {
  readonly label: string;
  /** The incident as it stood after this step. */
  readonly incident: Incident;
}

/** The pipeline's stages, and then each proposal, decision and result in the journal. */
export function stepsOf({ incident: whole, moments }: Pick<Replay, 'incident' | 'moments'>): Step[] {
  const open: Incident = { ...whole, outcome: null, outcome_evidence: null, is_checking: false };
  const diagnosed: Incident = {
    ...open,
    status: 'investigating',
    proposal: null,
    proposal_state: null,
    proposals: [],
    position: null,
    journal: [],
  };
  const correlated: Incident = {
    ...diagnosed,
    root_cause: null,
    other_causes: [],
    earlier_episodes: [],
    links: whole.links.filter(({ kind }) => kind !== 'cause'),
  };
  const gathered: Incident = { ...correlated, links: [] };
  const later = moments.map(({ label, entries, ...moment }): Step => {
    const current = moment.proposals[moment.position ?? -1];
    const about = { proposal: current?.shown ?? null, proposal_state: current?.state ?? null };
    return { label, incident: { ...open, ...moment, ...about, journal: whole.journal.slice(0, entries) } };
  });
  const unproposed: Step = { label: 'No fix can be proposed', incident: { ...diagnosed, status: 'pending' } };
  const steps = [
    { label: 'The event is raised', incident: { ...gathered, evidence: [], folded: [] } },
    { label: 'The specialists report', incident: gathered },
    { label: 'The evidence is correlated', incident: correlated },
    { label: 'The cause is named', incident: diagnosed },
    ...(whole.proposals.length === 0 && !whole.workflow ? [unproposed] : []),
    ...later,
  ];
  return steps.map((step, at) => (at === steps.length - 1 ? { ...step, incident: whole } : step));
}
