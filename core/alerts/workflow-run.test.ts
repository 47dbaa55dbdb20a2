import { describe, expect, it } from 'vitest';
import { addRadkitRouter, splunk } from '../../e2e/support/alerts';
import { testDesk } from '../../e2e/support/desk';
import { approve } from '../decisions/gate';
import { CaseFile } from '../incident/case-file';
import { viewOf } from '../incident/view';
import { retrace } from '../workflows/run';
import { seeThrough } from './alert-work';
import { acceptText } from './alerts';

const UNREACHABLE = {
  exitCode: 255,
  stdout: '',
  output: 'ssh: No route to host\n',
  failure: 'it exited with code 255',
};
const REFUSED = {
  exitCode: 0,
  stdout: '',
  output: '% Failed to commit',
  failure: 'the router refused it (% Failed to commit)',
};

/** The same desk, whose router answers so to any session that has that line. */
const answering = (desk, line, result) => ({
  ...desk,
  run: async (command, ...rest) => (command.cli.includes(line) ? result() : desk.run(command, ...rest)),
});

async function atGate(through = (desk) => desk) {
  const desk = testDesk();
  addRadkitRouter(desk);
  const [{ incident_id: id }] = acceptText(desk, JSON.stringify(splunk()));
  await seeThrough(CaseFile.open(through(desk), id));
  return { desk, id, shown: () => viewOf(CaseFile.open(desk, id)) };
}

describe('a workflow ends', () => {
  const expectEnded = ({ workflow, journal, can_close }, message) => {
    expect(workflow).toMatchObject({ gate: null, doing: '', progress: { ending: { outcome: 'escalated', message } } });
    expect(retrace(workflow).progress).toEqual(workflow.progress);
    expect([journal.at(-1).kind, can_close]).toEqual(['concluded', true]);
  };

  it('when its batch is approved without executing', async () => {
    const { desk, id } = await atGate();
    const { incident } = await approve(desk, id, { execute: false });
    expect(incident).toMatchObject({ status: 'escalated', proposal_state: 'approved-dry-run' });
    expectEnded(incident, expect.stringContaining('without executing'));
  });

  it('when the router refuses its batch', async () => {
    const { desk, id } = await atGate();
    const { incident } = await approve(
      answering(desk, 'commit', () => REFUSED),
      id,
      { execute: true },
    );
    expect(incident).toMatchObject({ status: 'escalated', proposal_state: 'execution-failed' });
    expect(incident.journal.find(({ kind }) => kind === 'finished').result).toBe('failed');
    expectEnded(incident, expect.stringContaining('% Failed to commit'));
  });

  it('when its batch is stopped', async () => {
    const { desk, id } = await atGate();
    const cancel = new AbortController();
    const hanging = answering(desk, 'commit', () => cancel.abort() ?? UNREACHABLE);
    const { incident } = await approve(hanging, id, { execute: true, signal: cancel.signal });
    expect(incident.status).toBe('interrupted');
    expectEnded(incident, expect.stringContaining('may or may not have taken effect'));
  });
});

describe('a router that does not answer', () => {
  const cutOff = (desk) => answering(desk, 'show running-config', () => UNREACHABLE);

  it('at the approval is said not to, and the same proposal is executed once it does', async () => {
    const { desk, id, shown } = await atGate();
    const before = shown();
    const refusal = await approve(cutOff(desk), id, { execute: true }).catch(({ message }) => message);
    expect(refusal).toMatch(/could not be read: ssh: No route to host.*still waiting/);
    expect(shown()).toEqual(before);
    expect((await approve(desk, id, { execute: true })).incident.status).toBe('recovered');
  });

  it('at the proposal is cautioned about, and is not said to have changed when it is back', async () => {
    const { desk, id, shown } = await atGate(cutOff);
    expect(shown().proposal.cautions.join()).toContain('No route to host');
    await expect(approve(desk, id, { execute: true })).rejects.toThrow(/could not be read when this was proposed/);
    expect(shown().proposal).toMatchObject({ cautions: [], diff: { lines: expect.arrayContaining(['-  shutdown']) } });
  });
});
