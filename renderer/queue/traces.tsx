import { ChevronRight } from 'lucide-react';
import type { JSX } from 'react';
import { openTrace, useIncident } from '../incident/store';
import { lookOf } from '../intake/verdict';
import { fileName } from '../shell/labels';
import { useShell } from '../shell/store';
import { useClock } from '../shell/time';
import { useQueue } from './store';

/** The traces that made no incident. Nobody has to act on one, so they are apart from the queue. */
export function Traces(): JSX.Element | null {
  const traces = useQueue((queue) => queue.traces);
  const onTrace = useShell(({ page }) => page.kind === 'verdict');
  const current = useIncident(({ reading }) => (onTrace ? reading?.trace_id : null));
  const clock = useClock();
  if (traces.length === 0) return null;
  return (
    <details className="fold traces">
      <summary>
        <ChevronRight />
        Traces with no incident
        <small className="number push">{traces.length}</small>
      </summary>
      <ul>
        {traces.map(({ trace_id, verdict, read_at, first_file, files }) => {
          const [title, tone, Icon] = lookOf(verdict);
          return (
            <li key={trace_id}>
              <button type="button" aria-current={trace_id === current} onClick={() => void openTrace(trace_id)}>
                <Icon className={`tone-${tone}`} />
                <span className="clip">{title}</span>
                <time className="soft">{clock(read_at, 'dated').slice(0, -3)}</time>
                <small className="clip">{`${fileName(first_file ?? '')}${files > 1 ? ` and ${files - 1} more` : ''}`}</small>
              </button>
            </li>
          );
        })}
      </ul>
    </details>
  );
}
