// The window looks at the store now and then, so it may see any of an incident's states and miss any other.
import { beforeEach, expect, it, vi } from 'vitest';
import { loadExhibits, showIncident, showTab, update, useIncident } from './store';

const { ask } = vi.hoisted(() => ({ ask: vi.fn() }));
vi.mock('../shell/bridge', () => ({ ask }));
beforeEach(() => void ask.mockReset());

const raised = { incident_id: 'a', status: 'investigating', evidence: ['alert'], links: [], workflow: null };
const started = { ...raised, workflow: { step: 0 } };
const read = { ...raised, workflow: { step: 1 }, evidence: ['alert', 'output'] };
const pending = { ...read, status: 'pending' };

it.each([
  ['the gate alone', [pending]],
  ['a workflow that has read nothing yet', [started, pending]],
  ['a workflow that has read something', [read, pending]],
  ['every state', [started, read, pending]],
])('turns to the workflow of an alert after seeing %s', (_, states) => {
  showIncident(raised);
  for (const state of states) update(state);
  expect(useIncident.getState()).toMatchObject({ tab: 'workflow', incident: pending });
});

it('stays on the view that the analyst chose while a workflow goes on', () => {
  showIncident(started);
  showTab('evidence');
  update(pending);
  expect(useIncident.getState().tab).toBe('evidence');
});

it('drops exhibits that were asked for before the evidence changed', async () => {
  const answers = [];
  ask.mockImplementation(() => new Promise((resolve) => answers.push(resolve)));
  showIncident({ ...raised, evidence: ['alert'] });
  const early = loadExhibits();
  update({ ...raised, evidence: ['frame'] });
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
