import { dependsOn, PLUMBING } from '../flows/nf';
import { PROCEDURE_KINDS, type ProcedureKind } from '../flows/procedure';
import { counted } from '../wording';
import type { Remedy, Rival, Side } from './diagnosis';
import { type Item, type Scene, supisOf } from './scene';

/**
 * How strongly the evidence points to a hypothesis. A symptom goes to the hypothesis with the strongest claim on it, and
 * a claim that rests on dependency alone counts for 0.7 of one that rests on the same subscriber.
 */
export const WEIGHT = {
  /** The element says so itself. */
  stated: 0.97,
  /** Shown at the element, on the wire or in a peer's log. */
  shown: 0.9,
  /** Follows from a contrast: it works for others, or worked before. */
  inferred: 0.8,
  /** The evidence fits either of two ends, or a part of the path is out of view. */
  likely: 0.65,
  /** A cause code or an error's position, and nothing more. */
  hinted: 0.42,
  /** It would fit, but something better accounts for it. */
  excused: 0.2,
} as const;

export interface Hypothesis {
  readonly nf: string | null;
  readonly category: string;
  readonly title: string;
  readonly summary: string;
  readonly weight: number;
  /** The evidence of the fault itself, the deepest first. */
  readonly causes: readonly Item[];
  /** Other symptoms that it accounts for. */
  readonly explains?: readonly Item[];
  /** Evidence that tells it from its rivals. */
  readonly support?: readonly Item[];
  /** The procedures that it can break. */
  readonly breaks: readonly ProcedureKind[];
  /** It breaks them for any subscriber, and not only for those that `causes` name. */
  readonly forEveryone?: boolean;
  readonly remedy: Remedy;
  readonly healed?: boolean;
  /** Seconds after it healed in which a failure that only a log shows may still be its doing. */
  readonly lingers?: number;
  /** The element whose own fault set this one off. */
  readonly follows?: string;
  readonly comparison?: readonly Side[];
  readonly rivals?: readonly Rival[];
  readonly collect?: readonly string[];
  /** Why it is not the answer, if its own family can already tell. */
  readonly excuse?: string;
}

export type Family = (scene: Scene) => Hypothesis[];

export const SESSION = 'pdu_session_establishment';
const SESSION_WORK: readonly ProcedureKind[] = [
  SESSION,
  'pdu_session_modification',
  'pdu_session_release',
  'service_request',
  'handover',
  'path_switch',
  'deregistration',
];

/** The procedures that cannot finish without an element. */
export function needing(nf: string | null): readonly ProcedureKind[] {
  if (nf === 'ausf') return ['registration'];
  if (nf === 'nssf' || nf === 'bsf' || nf === 'chf') return [SESSION];
  if (nf === 'smf' || nf === 'upf') return SESSION_WORK;
  if (nf === null || nf === 'amf' || nf === 'gnb' || nf === 'ue') return PROCEDURE_KINDS;
  return PLUMBING.includes(nf) || dependsOn('amf', nf) ? ['registration', SESSION, 'deregistration'] : ['registration'];
}

/** `imsi-…`, or `3 subscribers`. */
export function whom(items: readonly Item[]): string {
  const supis = supisOf(items);
  return supis.length === 1 ? `${supis[0]}` : supis.length === 0 ? 'a subscriber' : counted(supis.length, 'subscriber');
}

export function manual(...steps: readonly string[]): Remedy {
  return { kind: 'manual', steps: [...steps] };
}

export function act(action: string, args: Record<string, string>, reason: string): Remedy {
  return { kind: 'action', action, args, reason };
}

export function reconfigure(nf: string | null, ...steps: readonly string[]): Remedy {
  return nf === null || nf === 'ue' ? manual(...steps) : { kind: 'config', nf, steps: [...steps] };
}

export function rival(nf: string | null, summary: string, lost_because: string): Rival {
  return { nf, summary, lost_because };
}
