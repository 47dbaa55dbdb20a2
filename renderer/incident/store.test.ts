// The window looks at the store now and then, so it may see any of an incident's states and miss any other.
import { beforeEach, expect, it, vi } from 'vitest';
import { loadExhibits, showIncident, showTab, update, useIncident } from './store';

const { ask } = vi.hoisted(() => ({ ask: vi.fn() }));
vi.mock('../shell/bridge', () => ({ ask }));
beforeEach(() => void ask.mockReset());

/** As the main process would answer, with the analysis only when it is asked for. */
async function see({ evidence, links, ...handling }) {
  if (handling.analysis_version !== useIncident.getState().incident.analysis_version)
    ask.mockResolvedValueOnce({ ...handling, evidence, links });
  await update(handling);
}

const raised = {
  incident_id: 'a',
  analysis_version: 1,
  status: 'investigating',
  evidence: ['alert'],
  links: [],
  workflow: null,
};
const started = { ...raised, workflow: { step: 0 } };
const read = { ...raised, workflow: { step: 1 }, analysis_version: 2, evidence: ['alert', 'output'] };
const pending = { ...read, status: 'pending' };

it.each([
  ['the gate alone', [pending]],
  ['a workflow that has read nothing yet', [started, pending]],
  ['a workflow that has read something', [read, pending]],
  ['every state', [started, read, pending]],
])('turns to the workflow of an alert after seeing %s', async (_, states) => {
  showIncident(raised);
  for (const state of states) await see(state);
  expect(useIncident.getState()).toMatchObject({ tab: 'workflow', incident: pending });
});

it('stays on the view that the analyst chose while a workflow goes on', async () => {
  showIncident(started);
  showTab('evidence');
  await see(pending);
  expect(useIncident.getState().tab).toBe('evidence');
});

it('drops exhibits that were asked for before the evidence changed', async () => {
  const answers = [];
  ask.mockImplementation(() => new Promise((resolve) => answers.push(resolve)));
  showIncident({ ...raised, evidence: ['alert'] });
  const early = loadExhibits();
  await see({ ...raised, analysis_version: 2, evidence: ['frame'] });
  const late = Promise.all([loadExhibits(), loadExhibits()]);
  expect(answers).toHaveLength(2);
  answers[1]('new');
  answers[0]('old');
  await Promise.all([early, late]);
  expect(useIncident.getState().exhibits).toBe('new');
});

it('asks for exhibits again when an incident is opened again after a failure', async () => {
  ask.mockRejectedValueOnce(new Error('busy')).mockResolvedValueOnce('kept');
  showIncident(structuredClone(raised));
  await expect(loadExhibits()).rejects.toThrow('busy');
  showIncident(structuredClone(raised));
  await loadExhibits();
  expect(useIncident.getState().exhibits).toBe('kept');
});

it('fetches nothing more, and draws nothing anew, when only another incident has changed', async () => {
  showIncident(pending);
  await see(structuredClone(pending));
  expect(useIncident.getState().incident).toBe(pending);
  await see({ ...pending, status: 'rejected' });
  expect([useIncident.getState().incident.status, ask.mock.calls]).toEqual(['rejected', []]);
});

it('keeps a finding selected when more evidence moves it', async () => {
  showIncident({ ...raised, evidence: [{ id: 'x' }, { id: 'y' }] });
  useIncident.setState({ item: 1 });
  await see({ ...raised, analysis_version: 2, evidence: [{ id: 'w' }, { id: 'x' }, { id: 'y' }] });
  expect(useIncident.getState().item).toBe(2);
});
