import './call-flow.css';
import { ArrowLeftRight, Copy } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { Ladder as Climb } from '../../core/findings/exhibits';
import { useExhibits, useIncident } from '../incident/store';
import type { ViewProps } from '../incident/view-props';
import { shortIdentity } from '../shell/labels';
import { Empty, IconButton, Scroll } from '../shell/parts';
import { copy } from '../shell/store';
import { Ladder } from './ladder';

function filterFor({ rungs }: Climb): string {
  return [...Map.groupBy(rungs, ({ file }) => file)]
    .map(
      ([file, own], _, all) =>
        `${all.length > 1 ? `# ${file}\n` : ''}frame.number in {${[...new Set(own.map(({ frame }) => frame))].join(', ')}}`,
    )
    .join('\n');
}

export function CallFlow({ incident }: ViewProps): JSX.Element {
  const exhibits = useExhibits();
  const chosen = useIncident((view) => view.subscriber);
  const [withLogs, setWithLogs] = useState(true);
  const [compares, setCompares] = useState(false);
  if (!exhibits) return <Empty icon={ArrowLeftRight} title="Loading…" />;

  // With logs alone, a subscriber's flow is its lines.
  const logged = (incident.root_cause?.affected_sample ?? []).filter(
    (supi) =>
      !exhibits.ladders.some(({ subscriber }) => subscriber === supi) &&
      exhibits.lines.some(({ subscriber }) => subscriber === supi),
  );
  const ladders: Climb[] = [
    ...exhibits.ladders,
    ...logged.slice(0, 12).map((subscriber) => ({ subscriber, identities: [], failed: true, rungs: [], omitted: 0 })),
  ];
  const ladder =
    ladders.find(({ subscriber }) => subscriber === chosen) ?? ladders.find(({ failed }) => failed) ?? ladders[0];
  if (!ladder) {
    return (
      <Empty icon={ArrowLeftRight} title="No subscriber to follow">
        {incident.planes.length > 0
          ? 'The captures hold no message about a subscriber.'
          : 'A call flow needs a capture, or log lines that name an affected subscriber.'}
      </Empty>
    );
  }
  const healthy = ladders.find((other) => !other.failed && other !== ladder);
  const shown = compares && healthy ? [ladder, healthy] : [ladder];
  return (
    <>
      <div className="toolbar">
        <select
          className="compact"
          aria-label="Subscriber"
          value={ladder.subscriber}
          onChange={({ target }) => useIncident.setState({ subscriber: target.value })}
        >
          {ladders.map(({ subscriber, failed }) => (
            <option
              key={subscriber}
              value={subscriber}
            >{`${shortIdentity(subscriber)} (${failed ? 'failed' : 'healthy'})`}</option>
          ))}
        </select>
        {healthy && (
          <label>
            <input type="checkbox" checked={compares} onChange={({ target }) => setCompares(target.checked)} />
            Beside a healthy one
          </label>
        )}
        {exhibits.lines.length > 0 && ladder.rungs.length > 0 && (
          <label>
            <input type="checkbox" checked={withLogs} onChange={({ target }) => setWithLogs(target.checked)} />
            Log lines
          </label>
        )}
        <span className="push" />
        {ladder.rungs.length > 0 && (
          <IconButton
            icon={Copy}
            label="Copy a Wireshark filter for these frames"
            onClick={() => copy(filterFor(ladder), 'the display filter')}
          />
        )}
      </div>
      {chosen && chosen !== ladder.subscriber && (
        <small className="substitute">
          No call flow was kept for {shortIdentity(chosen)}. This is another subscriber's.
        </small>
      )}
      <Scroll label="Call flow" className="ladders">
        {shown.map((each) => (
          <Ladder
            key={each.subscriber}
            ladder={each}
            lines={
              withLogs || each.rungs.length === 0
                ? exhibits.lines.filter(({ subscriber }) => subscriber === each.subscriber)
                : []
            }
            isCompact={shown.length > 1}
          />
        ))}
      </Scroll>
    </>
  );
}
