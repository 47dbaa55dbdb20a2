import * as z from 'zod';
import type { Run } from '../commands';
import type { Target, TargetKind } from '../target';
import { compose } from './compose';
import { manualTarget } from './manual';

const byHand: TargetKind<{ kind: 'manual'; name: string }> = {
  definition: z.object({ kind: z.literal('manual'), name: z.string() }),
  open: ({ name }) => manualTarget(name),
};

const KINDS = { manual: byHand, compose } as const;

export const TARGET_KINDS: readonly string[] = Object.keys(KINDS);

export type TargetDefinition = z.infer<(typeof KINDS)[keyof typeof KINDS]['definition']>;

/** The schema of one kind, so that a complaint is about that kind's own fields. */
export function definitionSchema(kind: unknown): z.ZodType<TargetDefinition> {
  const known = Object.entries(KINDS).find(([name]) => name === kind)?.[1];
  return (
    known?.definition ?? z.custom<TargetDefinition>(() => false, `the kind should be one of ${TARGET_KINDS.join(', ')}`)
  );
}

export function openTarget(definition: TargetDefinition, run: Run): Target {
  return (KINDS[definition.kind] as TargetKind<TargetDefinition>).open(definition, run);
}
