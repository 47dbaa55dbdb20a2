import './proposal.css';
import { Hourglass, Undo2 } from 'lucide-react';
import { type JSX, useEffect, useRef } from 'react';
import { PROPOSAL_STATES } from '../../core/incident/words';
import { counted } from '../../core/wording';
import { decide, useIncident } from '../incident/store';
import type { ViewProps } from '../incident/view-props';
import { ask } from '../shell/bridge';
import { runCommand } from '../shell/commands';
import { Bullets, Empty, Problem, Scroll } from '../shell/parts';
import { Activity, Progress } from './activity';
import { Details } from './details';
import { Drafted, History } from './history';
import { Changes, OtherProposals } from './ledger';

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

function Decisions({ incident }: ViewProps): JSX.Element | null {
  const {
    incident_id: id,
    status,
    proposal,
    proposals,
    position,
    can_close,
    can_roll_back,
    is_checking,
    workflow,
  } = incident;
  const isRollback = proposals[position ?? -1]?.undoes != null;
  const refusal = useIncident((view) => view.refusal);
  const restore = (): Promise<void> =>
    decide(id, async () => {
      await ask('restore', { id });
      return ask('handling', { id });
    });
  if (status === 'investigating') return null;
  return (
    <footer>
      {refusal && (
        <Problem>
          {refusal}
          {refusal.includes('Restore the record') && (
            <button type="button" className="button small" onClick={restore}>
              Restore the record
            </button>
          )}
        </Problem>
      )}
      <Progress incident={incident} />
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
        {status !== 'pending' && status !== 'executing' && (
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
      {can_close && !workflow && !is_checking && (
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
      {status === 'pending' && !workflow && !isRollback && (
        <button type="button" className="link small" onClick={() => runCommand('choose')}>
          Choose another action…
        </button>
      )}
    </footer>
  );
}

export function ProposalPanel({ incident }: ViewProps): JSX.Element {
  const { proposal, proposals, position, status, target, refusals, is_checking, journal } = incident;
  const current = proposals[position ?? -1];
  const behind = proposals.filter((each) => each !== current && each.state === 'waiting').length;
  const eyebrow = [
    `Proposal${target === 'manual' ? '' : ` for ${target}`}`,
    ...(current && current.state !== 'waiting' ? [PROPOSAL_STATES[current.state]] : []),
    ...(behind > 0 ? [`${counted(behind, 'other')} waiting`] : []),
  ];
  const isReplay = useIncident((view) => view.replay !== null);
  const body = useRef<HTMLElement>(null);
  // What has just happened is at the top. It scrolls as a phase ends: as the first begins, that would force a whole layout.
  const phase = `${status} ${position} ${is_checking} ${isReplay && journal.length}`;
  useEffect(() => (phase ? () => body.current?.scrollTo(0, 0) : undefined), [phase]);
  return (
    <aside className="proposal" aria-label="Proposal">
      {status === 'investigating' && !proposal ? (
        <Empty icon={Hourglass} title="No proposal yet" />
      ) : (
        <Scroll label="Proposal details" ref={body}>
          <header>
            <span className="eyebrow clip">{eyebrow.join(' · ')}</span>
            <h2>{current?.title ?? 'There is no proposal'}</h2>
          </header>
          <Changes incident={incident} />
          <Drafted />
          {/* What is to be decided comes before what has happened. */}
          {status !== 'pending' && <Activity incident={incident} />}
          {proposal && <Details proposal={proposal} incident={incident} />}
          {refusals.length > 0 && <Bullets items={refusals} />}
          {status === 'pending' && <Activity incident={incident} />}
          <OtherProposals incident={incident} />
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
