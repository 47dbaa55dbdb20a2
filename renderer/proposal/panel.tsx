import './proposal.css';
import { Copy, Hourglass, TriangleAlert, Undo2 } from 'lucide-react';
import { type JSX, useEffect, useRef } from 'react';
import type { Incident } from '../../core/incident/view';
import type { Proposal } from '../../core/remediation/proposal';
import { decide, useIncident } from '../incident/store';
import type { ViewProps } from '../incident/view-props';
import { ask } from '../shell/bridge';
import { runCommand } from '../shell/commands';
import { plural } from '../shell/labels';
import { Bullets, Empty, IconButton, Problem, Scroll, Section } from '../shell/parts';
import { copy } from '../shell/store';
import { Commands, DiffView, isByHand } from './change';
import { Activity, History } from './history';

function Details({ proposal, incident }: { proposal: Proposal; incident: Incident }): JSX.Element {
  const { justification, diff, commands, steps, cautions, drops, undo, check, hash, runbook, action } = proposal;
  // The cause is already at the top of the window.
  const reason = justification
    .replace(incident.workflow ? /^.*? (?=Step )/ : (incident.root_cause?.summary ?? ''), '')
    .trim();
  return (
    <>
      <p>{reason}</p>
      {action !== 'observe_only' && <DiffView diff={diff} />}
      {commands.length > 0 && (
        <Section
          title={isByHand(proposal) ? 'To do by hand' : 'Commands'}
          aside={
            <IconButton
              icon={Copy}
              label="Copy the commands"
              onClick={() => copy(commands.join('\n'), 'the commands')}
            />
          }
        >
          <Commands proposal={proposal} />
        </Section>
      )}
      {cautions.length > 0 && (
        <div className="callout tone-attention">
          <TriangleAlert />
          <div>{cautions.join(' ')}</div>
        </div>
      )}
      {steps.length > 0 && (
        <Section title="Steps" aside={runbook && <small className="clip">runbook {runbook}</small>}>
          <Bullets items={steps} />
        </Section>
      )}
      <dl className="terms">
        {Object.entries({ ...(action !== 'observe_only' && { Drops: drops, Undo: undo }), Check: check }).map(
          ([term, text]) => (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{text}</dd>
            </div>
          ),
        )}
        <div>
          <dt>Hash</dt>
          <dd className="mono clip" title={hash}>
            {hash.slice(0, 16)}…
          </dd>
        </div>
      </dl>
    </>
  );
}

function Act({
  command,
  tone = '',
  keys,
  children,
}: {
  command: string;
  tone?: string;
  keys?: string;
  children: React.ReactNode;
}): JSX.Element {
  return (
    <button type="button" className={`button ${tone}`} aria-keyshortcuts={keys} onClick={() => runCommand(command)}>
      {children}
      {keys && <kbd aria-hidden>{keys}</kbd>}
    </button>
  );
}

function Decisions({
  incident: { incident_id: id, status, proposal, can_close, can_roll_back, workflow },
}: ViewProps): JSX.Element | null {
  const refusal = useIncident((view) => view.refusal);
  const restore = (): Promise<void> =>
    decide(id, async () => {
      await ask('restore', { id });
      return ask('incident', { id });
    });
  if (status === 'executing' || status === 'investigating') return null;
  return (
    <footer>
      {refusal && (
        <Problem>
          {refusal}
          {refusal.includes('dispatch restore') && (
            <button type="button" className="button small" onClick={restore}>
              Restore the record
            </button>
          )}
        </Problem>
      )}
      <div className="buttons">
        {status === 'pending' && proposal && (
          <Act command="approve" tone="primary" keys="A">
            Approve…
          </Act>
        )}
        {status === 'pending' && (
          <Act command="reject" keys="R">
            Reject…
          </Act>
        )}
        {can_close && (
          <Act command="close" tone="primary" keys="C">
            Close…
          </Act>
        )}
        {status !== 'pending' && (
          <Act command="follow-up" keys="F">
            Follow up…
          </Act>
        )}
        {can_roll_back && (
          <Act command="roll-back">
            <Undo2 />
            Roll back
          </Act>
        )}
      </div>
      {can_close && !workflow && (
        <div className="row">
          {Boolean(proposal?.probes.length) && (
            <button type="button" className="link small" onClick={() => runCommand('check')}>
              Check again
            </button>
          )}
          <button type="button" className="link small" onClick={() => runCommand('compare')}>
            Compare fresh captures…
          </button>
        </div>
      )}
      {status === 'pending' && !workflow && (
        <button type="button" className="link small" onClick={() => runCommand('choose')}>
          Choose another action…
        </button>
      )}
    </footer>
  );
}

export function ProposalPanel({ incident }: ViewProps): JSX.Element {
  const { proposal, status, target, refusals, next_proposals } = incident;
  const isReplay = useIncident((view) => view.replay !== null);
  const body = useRef<HTMLElement>(null);
  // What has just happened is at the top.
  useEffect(() => (status ? body.current?.scrollTo(0, 0) : undefined), [status]);
  return (
    <aside className="proposal" aria-label="Proposal">
      {status === 'investigating' && !proposal ? (
        <Empty icon={Hourglass} title="No proposal yet" />
      ) : (
        <Scroll label="Proposal details" ref={body}>
          <header>
            <span className="eyebrow clip">{`Proposal${target === 'manual' ? '' : ` for ${target}`}${next_proposals.length > 0 ? ` · ${plural(next_proposals.length, 'other')} waiting` : ''}`}</span>
            <h2>{proposal?.title ?? 'There is no proposal'}</h2>
          </header>
          <Activity incident={incident} />
          {proposal && <Details proposal={proposal} incident={incident} />}
          {refusals.length > 0 && <Bullets items={refusals} />}
          <History incident={incident} />
        </Scroll>
      )}
      {isReplay ? (
        <footer>
          <small>This is a replay. Nothing in it can be approved or executed.</small>
        </footer>
      ) : (
        <Decisions incident={incident} />
      )}
    </aside>
  );
}
