import * as z from 'zod';
import { type Action, NOTHING_MORE } from '../action';

export const SCENARIOS = [
  'auth_failure',
  'registration_reject',
  'registration_timeout',
  'pdu_session_reject_slice',
  'pdu_session_reject_other',
  'pdu_session_timeout',
  'pdu_session_rsp_timeout',
  'sbi_udm_timeout',
  'sbi_nssf_reject',
  'n4_upf_timeout',
] as const;
export type Scenario = (typeof SCENARIOS)[number];

export const rerunCapture: Action<{ scenario: Scenario }> = {
  label: 'Take a fresh capture',
  args: z.strictObject({ scenario: z.enum(SCENARIOS, `an unknown scenario: expected one of ${SCENARIOS.join(', ')}`) }),
  plan: async ({ scenario }, { target }) => ({
    ...NOTHING_MORE,
    title: `Capture ${scenario} again`,
    operations: target.capture(scenario),
    diff: { subject: 'evidence', lines: [' the files of this incident', `+a fresh capture of ${scenario}`] },
    drops: "Nobody, unless the target's capture command itself does.",
    undo: 'Delete the new capture.',
    check: 'Triage the new capture.',
  }),
};
