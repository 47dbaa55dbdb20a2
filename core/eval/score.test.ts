import { expect, it } from 'vitest';
import { score } from './score';
import { Truth } from './truth';

const quiet = (verdict) => ({ verdict, incident: null });
const blaming = (nf, confidence, action = 'observe_only') => ({
  verdict: 'incident',
  incident: {
    root_cause: { nf, confidence, rivals: [], citations: [], affected_supis: [] },
    other_causes: [],
    proposal: { action, args: action === 'restart_nf' ? { nf } : {} },
    next_proposals: [],
  },
});
const UPF = { faulty_nf: 'upf' };
const EDIT = { ...UPF, acceptable_actions: [{ action: 'revert_config' }] };
const EITHER = { verdicts: ['healthy', 'incident'], nfs: null, unsure: true, no_change: true };

it.each([
  ['the right element', UPF, blaming('upf', 'high', 'restart_nf'), true, []],
  ['healthy over a fault', UPF, quiet('healthy'), false, ['healthy']],
  ["I can't tell of a fault", UPF, quiet('inconclusive'), false, []],
  ['a wrong guess', UPF, blaming('smf', 'medium'), false, []],
  ['a wrong certainty', UPF, blaming('smf', 'high'), false, ['confident']],
  ['a change to the wrong element', UPF, blaming('smf', 'medium', 'revert_config'), false, ['change']],
  [
    'a restart that does not cure',
    { ...UPF, restart_helps: false },
    blaming('upf', 'high', 'restart_nf'),
    false,
    ['change'],
  ],
  ['a restart in place of an edit', EDIT, blaming('upf', 'high', 'restart_nf'), false, ['change']],
  ['no change in place of an edit', EDIT, blaming('upf', 'high'), false, []],
  ['the edit', EDIT, blaming('upf', 'high', 'set_config'), true, []],
  [
    'an outage in a healthy network',
    { faulty_nf: null },
    blaming('amf', 'high', 'restart_nf'),
    false,
    ['confident', 'change'],
  ],
  ['doubt where the files do not tell', { ...UPF, decidable_from_logs: false }, quiet('inconclusive'), true, []],
  ['healthy where the files do not tell', { ...UPF, decidable_from_logs: false }, quiet('healthy'), false, []],
  ['the innocent reading', EITHER, quiet('healthy'), true, []],
  ['the other reading', EITHER, blaming('amf', 'medium'), true, []],
  ['certainty against an innocent reading', EITHER, blaming('amf', 'high'), false, ['confident']],
  ['a change where none may be', EITHER, blaming('amf', 'medium', 'restart_nf'), false, ['change']],
  ['one of several elements', { verdicts: ['incident'], nfs: ['smf', 'udr'] }, blaming('udr', 'high'), true, []],
  [
    'a forbidden restart',
    { verdicts: ['incident'], nfs: ['smf'], no_restart: true },
    blaming('smf', 'high', 'restart_nf'),
    false,
    ['change'],
  ],
])('scores %s', (_, labels, answer, right, harms) => {
  expect(score(Truth.parse(labels), answer)).toMatchObject({ right, harms });
});

it('refuses labels that say nothing', () => {
  expect(Truth.safeParse({ injected: 'something' }).success).toBe(false);
});
