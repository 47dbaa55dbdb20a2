import type { Setting } from '../configuration/change';
import { dependsOn, EPC_NODES, PLUMBING, RESTARTABLE } from '../flows/nf';
import { PROCEDURE_KINDS, type ProcedureKind, SESSION } from '../flows/procedure';
import type { Remedy, Side } from './diagnosis';
import type { Ground, Rival } from './grounds';
import type { Item, Scene } from './scene';
import type { Subscribers } from './subscribers';

/** One fault that may be the cause. A family offers one for each fault, however many subscribers it hits. */
export interface Hypothesis {
  readonly nf: string | null;
  readonly category: string;
  readonly title: string;
  readonly summary: string;
  readonly grounds: readonly Ground[];
  /** The categories that it is the deeper account of, where both claim the same symptom. */
  readonly supersedes?: readonly string[];
  /** The findings of the fault itself, the deepest first. */
  readonly causes: readonly Item[];
  /** Other symptoms that it accounts for. */
  readonly explains?: readonly Item[];
  /** Findings that tell it from its rivals, besides those that its grounds cite. */
  readonly support?: readonly Item[];
  /** The procedures that it can break. */
  readonly breaks: readonly ProcedureKind[];
  /** It breaks them for any subscriber, and not only for those that `causes` name. */
  readonly forEveryone?: boolean;
  readonly remedy: Remedy;
  /** The fault itself has ended. It has healed only if those whom it hit are seen to work again too. */
  readonly over?: boolean;
  /** Seconds after it ended in which a failure that only a log shows may still be its doing. */
  readonly lingers?: number;
  /** The element whose own fault set this one off. */
  readonly follows?: string;
  /** Only the configuration tells these. */
  readonly setting?: Setting;
  readonly address?: string;
  readonly comparison?: readonly Side[];
  readonly rivals?: readonly Rival[];
  readonly collect?: readonly string[];
}

export type Family = (scene: Scene) => Hypothesis[];

/** The categories that say that an element is away, and not why. */
export const OUTAGES: readonly string[] = ['silent-peer', 'dead-peer', 'unreachable-peer', 'missing-nf', 'lost-n2'];
/** Those that say that it stopped, and not what made it. */
export const EXITS: readonly string[] = ['crash', 'start-up-failure', 'crash-loop'];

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
  if (EPC_NODES.includes(nf ?? '')) return [];
  if (nf === 'ausf') return ['registration'];
  if (nf === 'nssf' || nf === 'bsf' || nf === 'chf') return [SESSION];
  if (nf === 'smf' || nf === 'upf') return SESSION_WORK;
  if (nf === null || nf === 'amf' || nf === 'gnb' || nf === 'ue') return PROCEDURE_KINDS;
  return PLUMBING.includes(nf) || dependsOn('amf', nf) ? ['registration', SESSION, 'deregistration'] : ['registration'];
}

export function manual(...steps: readonly string[]): Remedy {
  return { kind: 'manual', steps: [...steps] };
}

export function act(action: string, args: Record<string, string>, reason: string): Remedy {
  return { kind: 'action', action, args, reason };
}

export function reconfigure(nf: string | null, ...steps: readonly string[]): Remedy {
  return nf !== null && RESTARTABLE.includes(nf) ? { kind: 'config', nf, steps: [...steps] } : manual(...steps);
}

const WHOLE_SUPI = /^imsi-\d{14,15}$/;

/** With nobody known by a whole SUPI there is no record to write, and `otherwise` is left to a person. */
export function reseed(
  { count, sample }: Subscribers,
  record: { before: string; after: string },
  otherwise: string,
): Remedy {
  const isKnown = sample.some((supi) => WHOLE_SUPI.test(supi));
  return isKnown ? { kind: 'reseed', count, supis: sample, ...record } : manual(otherwise);
}

export const RECOVERED: Remedy = manual(
  'It has already recovered, so change nothing now. Find out why it happened, before it does again.',
);
