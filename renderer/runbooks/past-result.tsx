import type { JSX } from 'react';
import type { Episode } from '../../core/memory/episode';
import { keyed } from '../shell/parts';

const UNDONE = { uncertain: 'it or its rollback stopped part of the way', 'rolled-back': 'rolled back' } as const;
const DECISIONS: Readonly<Record<string, string>> = {
  'approved-dry-run': 'approved, not run',
  'approved-executed': 'carried out',
  'execution-failed': 'failed',
};

/** What was done in an earlier incident. Only a change that is in force is credited with a resolution. */
export function PastResult({ episode }: { episode: Episode }): JSX.Element {
  const { changes, title, decision, outcome, outcome_evidence } = episode;
  const isCured = outcome === 'resolved' && changes.some(({ standing }) => standing === 'in-force');
  return (
    <>
      {changes.length === 0 && (title ? `${title}: ${DECISIONS[decision] ?? decision}. ` : 'No action. ')}
      {keyed(changes).map(([key, { title, standing }]) => (
        <span key={key}>
          {title}
          {standing !== 'in-force' && <span className="tone-attention">: {UNDONE[standing]}</span>}.{' '}
        </span>
      ))}
      {isCured && <strong className="tone-good">Resolved</strong>}
      {outcome === 'unresolved' && <strong className="tone-bad">Unresolved</strong>}
      {outcome === 'resolved' &&
        !isCured &&
        (changes.length > 0 ? 'Closed with no fix in force' : 'Resolved, with no change by Dispatch')}
      {outcome_evidence && <span className="soft">: {outcome_evidence}</span>}
    </>
  );
}
