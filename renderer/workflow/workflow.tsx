import './workflow.css';
import { BookOpen, CircleAlert, CircleCheck, CircleDashed, CircleDot } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import type { Finding } from '../../core/findings/finding';
import type { Run } from '../../core/workflows/run';
import { Citations } from '../evidence/citations';
import type { ViewProps } from '../incident/view-props';
import { Rendered } from '../record/record';
import { ask } from '../shell/bridge';
import { Bullets, Empty, keyed, Scroll, Section } from '../shell/parts';
import { attempt } from '../shell/store';

const spoken = (name: string): string => name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());

function Steps({
  run: { playbook, progress, doing },
  evidence,
  isLive,
}: {
  run: Run;
  evidence: readonly Finding[];
  isLive: boolean;
}): JSX.Element {
  const { path, ending } = progress;
  return (
    <ol className="steps" aria-label="Steps">
      {playbook?.workflow.steps.map(({ step_id, name, action_select }) => {
        const visits = path.filter((visit) => visit.step_id === step_id);
        const branch = action_select.find(({ action_id }) => action_id === visits.at(-1)?.action_id);
        const isLast = path.at(-1)?.step_id === step_id;
        const [Icon, tone, label] =
          visits.length === 0
            ? [CircleDashed, 'soft', 'Not taken']
            : isLast && !ending
              ? [CircleDot, 'tone-attention', 'At this step']
              : isLast && ending?.outcome !== 'recovered'
                ? [CircleAlert, 'tone-bad', 'Stopped here']
                : [CircleCheck, 'tone-good', 'Done'];
        const read = evidence
          .filter((each) => each.signal === 'state' && each.step === step_id)
          .flatMap(({ citations }) => citations);
        return (
          <li key={step_id}>
            <Icon className={tone} role="img" aria-label={label} />
            <div>
              <strong
                className={visits.length === 0 ? 'soft' : ''}
              >{`${step_id}. ${spoken(name)}${visits.length > 1 ? ` ×${visits.length}` : ''}`}</strong>
              {branch && <p>{branch.description || spoken(branch.name)}</p>}
              {visits.some(({ deviations }) => deviations.length > 0) && (
                <Bullets items={visits.flatMap(({ deviations }) => deviations)} />
              )}
              {read.length > 0 && <Citations citations={read.toReversed()} />}
              {isLast && isLive && doing && <span className="badge tone-attention">{doing}</span>}
            </div>
          </li>
        );
      })}
    </ol>
  );
}

export function WorkflowView({ incident: { workflow: run, evidence, status } }: ViewProps): JSX.Element | null {
  const [html, setHtml] = useState('');
  const guide = run?.playbook?.guide;
  useEffect(() => void (guide && attempt(async () => setHtml(await ask('guide', { markdown: guide })))), [guide]);
  if (!run) return null;
  const { playbook, context, progress, alert } = run;
  return (
    <div className="workflow">
      <Scroll label="Workflow" className="stack">
        {progress.ending && (
          <div className={`callout ${progress.ending.outcome === 'recovered' ? 'tone-good' : 'tone-attention'}`}>
            {progress.ending.outcome === 'recovered' ? <CircleCheck /> : <CircleAlert />}
            <div>{progress.ending.message}</div>
          </div>
        )}
        {playbook && (
          <Section title={`${playbook.workflow.metadata.id}, ${alert.mode}`}>
            <Steps run={run} evidence={evidence} isLive={status === 'pending' || status === 'investigating'} />
          </Section>
        )}
        {context.pages.length > 0 && (
          <Section title="From the knowledge base">
            <Bullets items={Object.entries(context.facts).map(([name, value]) => `${spoken(name)}: ${value}`)} />
            {keyed(context.pages).map(([key, { title, path, gist }]) => (
              <p key={key} title={path}>
                <strong>{title}.</strong> <span className="soft">{gist}</span>
              </p>
            ))}
          </Section>
        )}
      </Scroll>
      {guide ? <Rendered label="Remediation Guide" html={html} /> : <Empty icon={BookOpen} title="No guide" />}
    </div>
  );
}
