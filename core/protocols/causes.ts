import * as z from 'zod';
import { memo } from './memo';
import { MM_CAUSES, SM, SM_CAUSES } from './nas/names';
import type { NasMessage } from './nas/nas';
import type { NgapCause } from './ngap/cause';
import { PFCP_CAUSES } from './pfcp/names';

const Coded = z.object({ protocol: z.enum(['5GMM', '5GSM', 'PFCP', 'HTTP']), code: z.int() });
type Coded = z.infer<typeof Coded>;

/** The reason that a message gives for a refusal. NGAP's is a name within a group. */
export const Cause = z.union([Coded, z.object({ protocol: z.literal('NGAP'), group: z.string(), name: z.string() })]);
export type Cause = z.infer<typeof Cause>;

const NAMES: Readonly<Partial<Record<Coded['protocol'], Readonly<Record<number, string>>>>> = {
  '5GMM': MM_CAUSES,
  '5GSM': SM_CAUSES,
  PFCP: PFCP_CAUSES,
};

const codedCauses = memo((protocol: Coded['protocol']) => memo((code: number): Cause => ({ protocol, code })));
const ngapCauses = memo((group: string) => memo((name: string): Cause => ({ protocol: 'NGAP', group, name })));

/** These three give the same object for equal causes. */
export function codedCause(protocol: Coded['protocol'], code: number | undefined): Cause | undefined {
  return code === undefined ? undefined : codedCauses(protocol)(code);
}

export function nasCause({ type, cause }: NasMessage): Cause | undefined {
  return codedCause(type >= SM.establishmentRequest ? '5GSM' : '5GMM', cause);
}

export function ngapCause(cause: NgapCause | undefined): Cause | undefined {
  return cause && ngapCauses(cause.group)(cause.name);
}

/** Undefined for a cause of another protocol. */
export function codeIn(cause: Cause | undefined, protocol: Coded['protocol']): number | undefined {
  return cause?.protocol === protocol ? cause.code : undefined;
}

export const isServerError = (cause: Cause | undefined): boolean => (codeIn(cause, 'HTTP') ?? 0) >= 500;

export function isCause(cause: Cause | undefined, protocol: Coded['protocol'], ...codes: readonly number[]): boolean {
  return codes.includes(codeIn(cause, protocol) ?? -1);
}

/** `5GMM 90` or `NGAP misc/unspecified`, as KPIs and episodes name it. */
export function causeLabel(cause: Cause): string {
  return cause.protocol === 'NGAP' ? `NGAP ${cause.group}/${cause.name}` : `${cause.protocol} ${cause.code}`;
}

export function describeCause(cause: Cause): string {
  if (cause.protocol === 'NGAP') return causeLabel(cause);
  const names = NAMES[cause.protocol];
  return names ? `${cause.protocol} cause ${cause.code} (${names[cause.code] ?? 'not defined'})` : causeLabel(cause);
}
