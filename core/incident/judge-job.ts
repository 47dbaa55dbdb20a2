// From the facts to their links and their causes.
import * as z from 'zod';
import { Diagnosis } from '../diagnosis/diagnosis';
import { investigate } from '../diagnosis/investigator';
import { correlate, Link } from '../findings/correlate';
import { Facts } from '../findings/facts';
import type { Job } from '../work/job';

const Question = z.object({ facts: Facts, window: z.object({ start: z.number(), end: z.number() }) });
const Judged = z.object({ links: z.array(Link), diagnosis: Diagnosis, correlated_at: z.number() });

export const JUDGE: Job<z.infer<typeof Question>, z.infer<typeof Judged>> = {
  name: 'judge',
  request: Question,
  result: Judged,
  run: async ({ facts, window }) => ({
    links: correlate(facts, window),
    correlated_at: Date.now(),
    diagnosis: investigate(facts),
  }),
};
