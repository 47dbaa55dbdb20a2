import type { JSX } from 'react';
import type { Proposal } from '../../core/remediation/proposal';
import { useOpenedOn } from '../incident/dialogs';
import { decide, update, useIncident } from '../incident/store';
import { waitingOnTarget } from '../incident/waiting';
import { ask } from '../shell/bridge';
import { Field, FormDialog, Option, type Submit } from '../shell/dialog';
import { Bullets, keyed, Scroll } from '../shell/parts';
import { Entry, latestChecks } from './activity';
import { Cautions, Commands, DiffView, isByHand } from './change';

const CHECKS_SHOWN = 2;

/** The approval carries the hash of what this dialog shows, and the core refuses it if that is no longer the proposal. */
export function ApproveDialog(): JSX.Element {
  const incident = useOpenedOn();
  const { incident_id: id, target } = incident;
  const proposal = incident.proposal as Proposal;
  const { hash, title, commands, steps, diff, drops, undo } = proposal;
  const approve = (execute: boolean) => async (): Promise<void> =>
    void decide(id, () => waitingOnTarget(incident, ask('approve', { id, hash, execute })));
  const [label, explanation] =
    commands.length === 0
      ? ['Approve and carry on', 'Dispatch changes nothing. Approving records that these steps are yours to take:']
      : isByHand(proposal)
        ? ['I have done this', 'Dispatch cannot reach this network. Confirm only once you have done this yourself:']
        : ['Approve and execute', 'These commands will run now, exactly as shown:'];
  const submits: Submit[] = [
    { label: 'Approve without executing', run: approve(false) },
    { label, tone: isByHand(proposal) ? 'primary' : 'danger', run: approve(true) },
  ];
  return (
    <FormDialog title={`${title}?`} submits={submits} startOnCancel>
      <p>
        Target: <strong>{target}</strong>. {commands.length > 0 && `Drops: ${drops}`}
      </p>
      <Cautions proposal={proposal} />
      {commands.length > 0 && (
        <Scroll label="Diff" className="to-approve">
          <DiffView diff={diff} />
        </Scroll>
      )}
      <p>{explanation}</p>
      {commands.length > 0 ? <Commands proposal={proposal} /> : <Bullets items={steps} />}
      {commands.length > 0 && <p>{`Undo: ${undo}`}</p>}
      {incident.outcome && <p>Executing it reopens the incident, for you to close again.</p>}
      {incident.workflow && <p>If it is approved without executing, the workflow ends as escalated.</p>}
      <small>
        A proposal is decided once. Its hash is <code>{hash.slice(0, 16)}…</code>
      </small>
    </FormDialog>
  );
}

export function RejectDialog(): JSX.Element {
  const { incident_id: id, proposal, proposals, next_proposals, workflow } = useOpenedOn();
  const live = proposals.filter(({ standing, undoes }) => standing === 'in-force' && undoes === null);
  const run = ({ reason = '' }: Record<string, string>): Promise<void> =>
    decide(id, () => ask('reject', { id, hash: proposal?.hash, reason }));
  return (
    <FormDialog
      title={proposal ? `Reject “${proposal.title}”?` : 'Reject this incident?'}
      submits={[{ label: 'Reject', tone: 'primary', run }]}
    >
      <p>
        Nothing will run{workflow && ', and the workflow escalates'}
        {next_proposals.length > 0 && ', and the proposals behind this one are dropped'}. You can follow the incident up
        later.
      </p>
      {keyed(live).map(([key, { title }]) => (
        <p key={key}>{`“${title}” stays in force.`}</p>
      ))}
      <Field label="Reason" hint="It goes in the record.">
        <input name="reason" maxLength={4000} />
      </Field>
    </FormDialog>
  );
}

export function CloseDialog(): JSX.Element {
  const { incident_id: id, proposal, journal } = useOpenedOn();
  const checks = latestChecks(journal).toReversed().slice(0, CHECKS_SHOWN);
  const hasFailed = checks[0]?.result === 'failed';
  const run = async ({ outcome, evidence = '' }: Record<string, string>): Promise<void> => {
    const { handling, draft } = await ask('close', {
      id,
      outcome: outcome === 'resolved' ? 'resolved' : 'unresolved',
      evidence,
    });
    await update(handling);
    useIncident.setState({ draft });
  };
  return (
    <FormDialog title="Close the incident" submits={[{ label: 'Close incident', tone: 'primary', run }]}>
      {proposal && <p>To confirm: {proposal.check}</p>}
      {checks.length > 0 && (
        <ol className="activity" aria-label="Checks" reversed>
          {keyed(checks).map(([key, entry]) => (
            <Entry key={key} entry={entry} />
          ))}
        </ol>
      )}
      <Option name="outcome" value="resolved" title="Resolved" first={!hasFailed}>
        The fault is gone.
      </Option>
      <Option name="outcome" value="unresolved" title="Unresolved" first={hasFailed}>
        It is still there. This fix will not be offered for it again.
      </Option>
      <Field label="How you know">
        <input name="evidence" maxLength={4000} />
      </Field>
    </FormDialog>
  );
}
