import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';

const logOf = (level, text) => ({ 'core.log': `2026-12-31T07:00:00Z [${level}][SMF][PduSess] ${text}\n` });

it.each([
  ['INFO', 'Send PDUSessionEstablishmentAccept', true],
  ['WARN', 'Send PDUSessionEstablishmentAccept failed: undefined response type', false],
  ['ERRO', 'Failed to send Registration Complete', false],
  ['ERRO', 'could not handle Registration Complete: short message', false],
])('takes "%s %s" for a completion: %s', async (level, text, isCompletion) => {
  const { facts } = await triageOfLogs(logOf(level, text));
  expect(facts.completed_in_logs.length > 0).toBe(isCompletion);
});
