import type { JSX } from 'react';
import type { Episode } from '../../core/memory/episode';
import { openIncident, useIncident } from '../incident/store';
import type { ViewProps } from '../incident/view-props';
import { PastResult } from '../runbooks/past-result';
import { runCommand } from '../shell/commands';
import { fileName } from '../shell/labels';
import { Section } from '../shell/parts';
import { useClock } from '../shell/time';
import { DiffView } from './change';

export function Drafted(): JSX.Element | null {
  const draft = useIncident((view) => view.draft);
  if (!draft) return null;
  return (
    <Section
      title="A runbook was drafted"
      aside={
        <button type="button" className="link small" onClick={() => runCommand('runbooks')}>
          Review it
        </button>
      }
    >
      <DiffView
        diff={{
          subject: fileName(draft.path),
          lines: draft.text
            .trimEnd()
            .split('\n')
            .map((line) => `+${line}`),
        }}
      />
    </Section>
  );
}

function Reference({ id }: { id: string }): JSX.Element {
  const isReplay = useIncident((view) => view.replay !== null);
  if (isReplay) return <code>{id}</code>;
  return (
    <button type="button" className="link mono" onClick={() => void openIncident(id)}>
      {id}
    </button>
  );
}

function Episodes({ title, episodes }: { title: string; episodes: readonly Episode[] }): JSX.Element | null {
  const clock = useClock();
  if (episodes.length === 0) return null;
  return (
    <Section title={title}>
      {episodes.slice(0, 3).map((episode) => (
        <p key={episode.incident_id}>
          <Reference id={episode.incident_id} /> <small>{clock(episode.created_at, 'full').slice(0, 10)}</small>
          <br />
          <span className="soft">{episode.narrative}</span>
          <br />
          <PastResult episode={episode} />
        </p>
      ))}
    </Section>
  );
}

export function History({ incident: { seen_before, similar, follows, followed_by } }: ViewProps): JSX.Element {
  const linked = [...(follows ? [['Follows', follows]] : []), ...followed_by.map((id) => ['Followed by', id])];
  return (
    <>
      <Episodes title={`Seen before: ${seen_before.length}`} episodes={seen_before} />
      <Episodes
        title="Other faults that looked alike"
        episodes={similar.filter(({ incident_id }) => !seen_before.some((each) => each.incident_id === incident_id))}
      />
      {linked.length > 0 && (
        <Section title="Linked">
          {linked.map(([how, id = '']) => (
            <p key={id}>
              {how} <Reference id={id} />
            </p>
          ))}
        </Section>
      )}
    </>
  );
}
