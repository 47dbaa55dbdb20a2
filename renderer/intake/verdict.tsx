// The three answers that make no incident.
import { CircleCheck, CircleHelp, CircleOff } from 'lucide-react';
import type { JSX } from 'react';
import type { Triage } from '../../core/incident/intake';
import { FoldedList, Sources } from '../incident/background';
import { KpiViews } from '../kpis/kpis';
import { BaselineOffer, useBaselineOf } from '../settings/baseline-offer';
import { Bullets, Scroll, Section } from '../shell/parts';
import { attempt } from '../shell/store';
import { raise } from './store';

const LOOKS = {
  healthy: ['Healthy', 'good', CircleCheck],
  inconclusive: ["I can't tell", 'attention', CircleHelp],
  'no-signalling': ['No 5G signalling here', 'quiet', CircleOff],
} as const;

export function Verdict({ triage, paths }: { triage: Triage; paths: readonly string[] }): JSX.Element {
  const {
    verdict,
    notes: [lead, ...notes],
    kpis,
    folded,
    sources,
    target,
  } = triage;
  const [title, tone, Icon] = LOOKS[verdict === 'incident' ? 'inconclusive' : verdict];
  const hasKpis = Object.keys(kpis.procedures).length > 0;
  const baseline = useBaselineOf(target);
  return (
    <Scroll label="Verdict">
      <div className="page">
        <header>
          <h1 className="verdict">
            <Icon className={`tone-${tone}`} />
            {title}
          </h1>
          <p className="lead">{lead}</p>
          {verdict === 'healthy' && hasKpis && <BaselineOffer target={target} kpis={kpis} />}
          {verdict === 'inconclusive' && paths.length > 0 && (
            <div className="row">
              <button
                type="button"
                className="button"
                onClick={() => void attempt(() => raise({ description: '', procedure: null, target, paths }))}
              >
                Raise an incident with these files
              </button>
              <small>More can be added to it, and a model reads them if one is set up.</small>
            </div>
          )}
        </header>
        {hasKpis && <KpiViews kpis={kpis} baseline={baseline} />}
        {notes.length > 0 && (
          <Section title="Notes">
            <Bullets items={notes} />
          </Section>
        )}
        <FoldedList folded={folded} canOpen={false} />
        <Sources sources={sources} />
      </div>
    </Scroll>
  );
}
