import type { Origin } from '../capture/packet';
import type { Plane } from '../protocols/messages';
import { MM_CAUSES, SM_CAUSES } from '../protocols/nas/names';
import { PFCP_CAUSES } from '../protocols/pfcp/names';
import type { Subscriber } from './subscribers';

/** `timer` is how long the side that started it waits, in seconds: TS 24.501 tables 10.2.1 and 10.3.1, or usual practice. */
export const PROCEDURES = {
  ng_setup: { label: 'NG Setup', timer: 5 },
  registration: { label: 'Registration', timer: 15 },
  service_request: { label: 'Service request', timer: 15 },
  pdu_session_establishment: { label: 'PDU session establishment', timer: 16 },
  pdu_session_modification: { label: 'PDU session modification', timer: 16 },
  pdu_session_release: { label: 'PDU session release', timer: 16 },
  handover: { label: 'Handover', timer: 2 },
  path_switch: { label: 'Path switch', timer: 2 },
  deregistration: { label: 'Deregistration', timer: 15 },
} as const;

export type ProcedureKind = keyof typeof PROCEDURES;
export const PROCEDURE_KINDS = Object.keys(PROCEDURES) as [ProcedureKind, ...ProcedureKind[]];

/** How far a registration got: the step that was under way when it ended. */
export const STAGES = ['identification', 'authentication', 'security', 'subscription'] as const;
export type Stage = (typeof STAGES)[number];

/** `abandoned`: its own side gave it up early, as when the radio link drops. `hidden`: the capture cannot show. */
export type Outcome = 'open' | 'completed' | 'rejected' | 'unanswered' | 'abandoned' | 'hidden';

/** Such as `5GMM 90`, `5GSM 38`, `PFCP 72`, `HTTP 404` or `NGAP misc/unspecified`. */
export type Cause = `${'5GMM' | '5GSM' | 'PFCP' | 'HTTP' | 'NGAP'} ${string}`;

const CAUSE_NAMES: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  '5GMM': MM_CAUSES,
  '5GSM': SM_CAUSES,
  PFCP: PFCP_CAUSES,
};

export function describeCause(cause: string): string {
  const [protocol = '', code] = cause.split(' ');
  const names = CAUSE_NAMES[protocol];
  return names ? `${protocol} cause ${code} (${names[Number(code)] ?? 'not defined'})` : cause;
}

/** The moments of a session establishment on each plane, from which the legs between planes are timed. */
export interface Marks {
  sbiRequest?: number;
  n4Request?: number;
  n4Response?: number;
  n2Setup?: number;
}

export class Procedure {
  outcome: Outcome = 'open';
  /** Its latest message. */
  last: Origin;
  /** The element whose turn it is, or that ended it. */
  turn: string;
  /** The message that ended it. */
  ending: string | undefined;
  cause: Cause | undefined;
  /** What the UE said against the network's challenge. */
  challengeCause: Cause | undefined;
  stage: Stage | undefined;
  dnn: string | undefined;
  slice: string | undefined;
  /** Other values that it carried, such as a PLMN or an algorithm. */
  values: Record<string, string> | undefined;
  marks: Marks | undefined;
  /** Its start is ciphered or was not captured, so it has no latency. */
  headless = false;
  /** Most likely another plane's view of a procedure that is already counted, under an identity that does not join. */
  echo = false;

  constructor(
    readonly kind: ProcedureKind,
    readonly plane: Plane,
    readonly subscriber: Subscriber | undefined,
    readonly start: Origin,
    turn: string,
  ) {
    this.last = start;
    this.turn = turn;
  }

  get failed(): boolean {
    return this.outcome === 'rejected' || this.outcome === 'unanswered';
  }

  /** When it stopped mattering: an unanswered one lasts as long as its timer. */
  get until(): number {
    const waits = this.outcome === 'unanswered' || this.outcome === 'open' || this.outcome === 'hidden';
    return this.last.time + (waits ? PROCEDURES[this.kind].timer : 0);
  }

  step(origin: Origin, turn: string): void {
    this.last = origin;
    this.turn = turn;
  }

  complete(origin: Origin): void {
    if (this.outcome !== 'open') return;
    this.outcome = 'completed';
    this.last = origin;
  }

  reject(origin: Origin, by: string, ending: string, cause: Cause | undefined): void {
    this.outcome = 'rejected';
    this.step(origin, by);
    this.ending = ending;
    this.cause = cause;
  }

  /** Ends a procedure that is still open at `time`. Two thirds of the timer allows for the sender's own clock. */
  giveUp(time: number): void {
    if (this.outcome !== 'open') return;
    this.outcome = time - this.last.time >= PROCEDURES[this.kind].timer * (2 / 3) ? 'unanswered' : 'abandoned';
  }

  /** The capture ends at `time`. */
  expire(time: number): void {
    if (this.outcome === 'open' && time - this.last.time >= PROCEDURES[this.kind].timer) this.outcome = 'unanswered';
  }
}
