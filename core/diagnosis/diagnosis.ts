import * as z from 'zod';
import { Citation } from '../evidence/citation';
import { PROCEDURE_KINDS } from '../flows/procedure';

const Steps = z.array(z.string());

/** What would cure a cause, before any target is known. `steps` are what a person has to do or check. */
export const Remedy = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('restart'), nf: z.string() }),
  z.object({
    kind: z.literal('config'),
    nf: z.string(),
    steps: Steps,
    /** Where the evidence shows both the wrong value and the right one. */
    setting: z.object({ key: z.string(), from: z.string(), to: z.string() }).optional(),
  }),
  z.object({ kind: z.literal('reseed'), supis: z.array(z.string()), before: z.string(), after: z.string() }),
  /** Where the evidence already names the object to change. */
  z.object({
    kind: z.literal('action'),
    action: z.string(),
    args: z.record(z.string(), z.string()),
    reason: z.string(),
  }),
  z.object({ kind: z.literal('manual'), steps: Steps }),
]);
export type Remedy = z.infer<typeof Remedy>;

export const Rival = z.object({ nf: z.string().nullable(), summary: z.string(), lost_because: z.string() });
export type Rival = z.infer<typeof Rival>;

/** One end of a mismatch. `odd` marks the one that differs from the rest. */
export const Side = z.object({ holder: z.string(), value: z.string(), odd: z.boolean() });
export type Side = z.infer<typeof Side>;

export const RootCause = z.object({
  /** Null when the evidence cannot tell. */
  nf: z.string().nullable(),
  address: z.string().optional(),
  category: z.string(),
  /** A few words, for a list. */
  title: z.string(),
  summary: z.string(),
  confidence: z.enum(['high', 'medium', 'low']),
  procedure: z.enum(PROCEDURE_KINDS).nullable(),
  affected_supis: z.array(z.string()),
  /** Subscribers who failed for it and are known only by a concealed SUCI. */
  affected_concealed: z.int(),
  since: z.number(),
  until: z.number(),
  /** It was over before the evidence ends. */
  healed: z.boolean(),
  /** Indexes into the evidence: the way from cause to effect, and everything else that it accounts for or rests on. */
  chain: z.array(z.int()),
  evidence: z.array(z.int()),
  citations: z.array(Citation),
  comparison: z.array(Side),
  rivals: z.array(Rival),
  collect: z.array(z.string()),
  remedy: Remedy,
});
export type RootCause = z.infer<typeof RootCause>;

export const Diagnosis = z.object({
  investigator: z.string(),
  root_cause: RootCause,
  /** Independent faults at the same time. */
  other_causes: z.array(RootCause),
  /** The leading cause of each earlier stretch of trouble, the latest first. */
  earlier_episodes: z.array(RootCause),
});
export type Diagnosis = z.infer<typeof Diagnosis>;
