import './evidence.css';
import { Activity, Gauge, ScrollText, SquareTerminal } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { Citation } from '../../core/findings/citation';
import { cite, useIncident } from '../incident/store';
import { citationName, isSameCitation } from '../shell/labels';
import { keyed } from '../shell/parts';

/** Each opens its frame or line in the inspector. */
export function Citations({
  citations,
  item,
  most = 2,
}: {
  citations: readonly Citation[];
  item?: number;
  most?: number;
}): JSX.Element {
  const open = useIncident((view) => view.citation);
  const [showsAll, setShowsAll] = useState(false);
  return (
    <span className="citations">
      {keyed(citations.slice(0, showsAll ? undefined : most)).map(([key, citation]) => {
        const Icon =
          'frame' in citation ? Activity : 'line' in citation ? ScrollText : 'kpi' in citation ? Gauge : SquareTerminal;
        return (
          <button
            key={key}
            type="button"
            className="chip"
            title={'file' in citation ? citation.file : undefined}
            aria-pressed={isSameCitation(citation, open)}
            onClick={() => cite(citation, item)}
          >
            <Icon />
            <span className="clip">{citationName(citation)}</span>
          </button>
        );
      })}
      {!showsAll && citations.length > most && (
        <button
          type="button"
          className="link small"
          aria-label={`Show ${citations.length - most} more citations`}
          onClick={() => setShowsAll(true)}
        >
          +{citations.length - most}
        </button>
      )}
    </span>
  );
}
