import { expect, it } from 'vitest';
import { answerTo, call, causeOf, completed, failed, packets, pfcp, sm } from '../../../e2e/support/scenario';
import { SESSION } from '../../flows/procedure';

const refusal = (code) => call('smf', 'error-response', 'upf', { who: 1, cause: pfcp(code) });
const reject = failed(SESSION, 1, { about: 'smf', cause: sm(38) });

it('names the UPF, and restarts the SMF, which alone sets the association up', () => {
  expect(answerTo([refusal(72), reject])).toEqual(['upf', 'lost-association', 'high', 'restart smf']);
});

it("goes deeper than the UPF's restart", () => {
  expect(causeOf([packets('restarted', 'upf', { at: 90 }), refusal(72), reject]).category).toBe('lost-association');
});

it('changes nothing once a session is set up again', () => {
  const cause = causeOf([refusal(72), reject, completed(SESSION, 1, { at: 130 })]);
  expect(cause).toMatchObject({ category: 'lost-association', healed: true, remedy: { kind: 'manual' } });
});

it('takes no other refusal for it', () => {
  expect(answerTo([refusal(73), reject])).toEqual(['upf', 'refused-request', 'low', 'manual']);
});

it('does not restart an SMF whose next heartbeat would lose the association again', () => {
  const stamp = packets('running-stamp', 'smf', { at: 90, happening: 'stamp-runs' });
  expect(answerTo([stamp, refusal(72), reject])).toEqual(['smf', 'lost-association', 'medium', 'manual']);
});
