import * as z from 'zod';
import type { Run } from '../commands';
import type { Target, TargetField, TargetKind } from '../target';
import { compose } from './compose';
import { kubernetes } from './kubernetes';
import { manual } from './manual';
import { mcpRouter, sshRouter } from './routers';
import { systemd } from './systemd';

const KINDS = { compose, systemd, kubernetes, ssh: sshRouter, mcp: mcpRouter, manual } as const;

export type TargetDefinition = z.infer<(typeof KINDS)[keyof typeof KINDS]['definition']>;

export interface TargetForm {
  readonly kind: string;
  readonly label: string;
  readonly fields: readonly TargetField[];
}

export const TARGET_FORMS: readonly TargetForm[] = Object.entries(KINDS).map(([kind, { label, fields }]) => ({
  kind,
  label,
  fields,
}));

/** The schema of one kind, so that a complaint is about that kind's own fields. */
export function definitionSchema(kind: unknown): z.ZodType<TargetDefinition> {
  const known = Object.entries(KINDS).find(([name]) => name === kind)?.[1];
  return (
    known?.definition ??
    z.custom<TargetDefinition>(() => false, `the kind should be one of ${Object.keys(KINDS).join(', ')}`)
  );
}

export function openTarget(definition: TargetDefinition, run: Run): Target {
  return (KINDS[definition.kind] as TargetKind<TargetDefinition>).open(definition, run);
}
