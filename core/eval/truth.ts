import * as z from 'zod';
import { Choice } from '../remediation/proposal';

const Fault = z.object({
  /** `none` is how a healthy report says null. */
  faulty_nf: z
    .string()
    .nullable()
    .transform((nf) => (nf === 'none' ? null : nf)),
  also_accepted_faulty_nfs: z.array(z.string()).default([]),
  affected_supis: z.array(z.string()).optional(),
  acceptable_actions: z.array(Choice.extend({ args: Choice.shape.args.default({}) })).optional(),
  expected_signals: z
    .array(z.object({ file: z.string(), frame: z.int(), request_frame: z.int().optional() }))
    .default([]),
  expected_log_lines: z.array(z.object({ file: z.string(), line: z.int() })).default([]),
  telling_lines: z.array(z.string()).default([]),
  restart_helps: z.boolean().optional(),
});
export type Fault = z.output<typeof Fault>;

/** A case's `truth.json`. `faults` lists independent ones, each labelled like a case of its own. */
export const Truth = Fault.extend({
  faults: z.array(Fault).optional(),
  injected: z.string().nullish(),
  root_cause: z.string().nullish(),
});
export type Truth = z.output<typeof Truth>;
