import type { Status } from '../../core/incident/states';
import type { Incident } from '../../core/incident/view';

export interface Step {
  readonly label: string;
  /** The incident as it stood after this step. */
  readonly incident: Incident;
}

/** The pipeline's stages, and then each decision and result in the journal. */
export function stepsOf(whole: Incident): Step[] {
  const { journal } = whole;
  const decided = journal.findIndex(({ kind }) => kind === 'approved' || kind === 'rejected');
  const proposed: Incident = {
    ...whole,
    status: 'pending',
    outcome: null,
    outcome_evidence: null,
    journal: decided === -1 ? journal : journal.slice(0, decided),
  };
  const diagnosed: Incident = { ...proposed, status: 'investigating', proposal: null };
  const correlated: Incident = {
    ...diagnosed,
    root_cause: null,
    other_causes: [],
    earlier_episodes: [],
    links: whole.links.filter(({ kind }) => kind !== 'cause'),
  };
  const gathered: Incident = { ...correlated, links: [] };
  const later = [...journal.entries()].filter(([, { kind }]) =>
    ['approved', 'rejected', 'ended', 'closed'].includes(kind),
  );
  return [
    { label: 'The event is raised', incident: { ...gathered, evidence: [], folded: [] } },
    { label: 'The specialists report', incident: gathered },
    { label: 'The evidence is correlated', incident: correlated },
    { label: 'The cause is named', incident: diagnosed },
    {
      label: whole.proposal ? 'A fix is proposed' : 'No fix can be proposed',
      incident: later.length > 0 ? proposed : whole,
    },
    ...later.map(([at, { kind, text }], turn): Step => {
      const isLastEnding = !later.slice(turn + 1).some(([, entry]) => entry.kind !== 'closed');
      const settled =
        whole.proposal_state === 'waiting' || whole.proposal_state === 'dropped' || whole.proposal_state === 'replaced'
          ? 'pending'
          : (whole.proposal_state ?? 'rejected');
      const status: Status =
        kind === 'approved' && later[turn + 1]?.[1].kind === 'ended' ? 'executing' : isLastEnding ? settled : 'pending';
      return {
        label: text,
        incident: turn === later.length - 1 ? whole : { ...proposed, status, journal: journal.slice(0, at + 1) },
      };
    }),
  ];
}
