import * as z from 'zod';
import { Baseline } from '../flows/baseline';
import { Kpis } from '../flows/kpis';
import { Evidence, Folded } from './evidence';

export const Source = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('capture'), name: z.string(), frames: z.int(), start: z.number(), end: z.number() }),
  z.object({
    kind: z.literal('log'),
    name: z.string(),
    lines: z.int(),
    understood: z.number().min(0).max(1),
    elements: z.array(z.string()),
    software: z.array(z.string()),
    /** Seconds that its clock is ahead of UTC. Null when nothing tells, and its times stand as written. */
    offset: z.number().nullable(),
    start: z.number(),
    end: z.number(),
  }),
]);
export type Source = z.infer<typeof Source>;

export const Element = z.object({
  nf: z.string(),
  addresses: z.array(z.string()),
  software: z.string().optional(),
  /** The name of its configuration file. */
  config: z.string().optional(),
});
export type Element = z.infer<typeof Element>;

export const VERDICTS = ['incident', 'healthy', 'inconclusive', 'no-signalling'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** All that the specialists found. Correlation and diagnosis read nothing else, so they can be run again anywhere. */
export const Facts = z.object({
  verdict: z.enum(VERDICTS),
  sources: z.array(Source),
  planes: z.array(z.enum(['n2', 'n4', 'sbi'])),
  elements: z.array(Element),
  /** The PLMNs that the network serves, as `999/70`. */
  plmns: z.array(z.string()),
  subscribers_seen: z.int(),
  kpis: Kpis,
  baseline: Baseline.nullable(),
  evidence: z.array(Evidence),
  folded: z.array(Folded),
  /** What could not be read or was skipped. */
  notes: z.array(z.string()),
  /** Findings whose citations did not resolve. */
  dropped: z.int(),
});
export type Facts = z.infer<typeof Facts>;
