import type { Origin } from '../capture/packet';
import type { Cause } from '../protocols/causes';
import type { Plane } from '../protocols/messages';
import type { SuciKey } from '../protocols/nas/identity';
import type { Slice } from '../protocols/slices';
import type { Party, Servers, Site } from './peers';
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
  paging: { label: 'Paging', timer: 2 },
  deregistration: { label: 'Deregistration', timer: 15 },
} as const;

/** A working core takes each step well within this, though the phone would wait many times as long. */
export const OVERDUE_SECONDS = 2;

export type ProcedureKind = keyof typeof PROCEDURES;
export const SESSION = 'pdu_session_establishment';
export const PROCEDURE_KINDS = Object.keys(PROCEDURES) as [ProcedureKind, ...ProcedureKind[]];

/** How far a registration got: the step that was under way when it ended. */
export const STAGES = ['identification', 'authentication', 'security', 'subscription'] as const;
export type Stage = (typeof STAGES)[number];

/** `abandoned`: its own side gave it up early, as when the radio link drops. `hidden`: the capture cannot show. */
export type Outcome = 'open' | 'completed' | 'rejected' | 'unanswered' | 'abandoned' | 'hidden';

/** What a procedure's messages said of it. */
export interface Details {
  /** What the UE said against the network's challenge. */
  challenge: Cause | undefined;
  stage: Stage | undefined;
  /** Its start is ciphered or was not captured, so it has no latency. */
  headless: boolean;
  /** Most likely another plane's view of a procedure that is already counted, under an identity that does not join. */
  echo: boolean;
  /** It was given up only after `OVERDUE_SECONDS`. */
  wasOverdue: boolean;
  /** The subscriber's own PLMN. */
  home: string | undefined;
  suciKey: SuciKey | undefined;
  /** The numbers of NIA and NEA. */
  integrity: number | undefined;
  ciphering: number | undefined;
  /** A registration asks for several slices, and a session for one. */
  requested: readonly Slice[] | undefined;
  slice: Slice | undefined;
  dnn: string | undefined;
}

/** All that a procedure is, but for when, where and whose. Very many share the same. */
export interface Traits extends Readonly<Details> {
  readonly kind: ProcedureKind;
  readonly plane: Plane;
  readonly outcome: Outcome;
  /** The element whose turn it is, or that ended it. */
  readonly turn: string;
  /** The message that ended it. */
  readonly ending: string | undefined;
  readonly cause: Cause | undefined;
}

export const hasFailed = ({ outcome }: Pick<Traits, 'outcome'>): boolean =>
  outcome === 'rejected' || outcome === 'unanswered';

/** Only N2 sees a procedure from end to end. */
export const isTimed = ({ outcome, headless, plane }: Traits): boolean =>
  outcome === 'completed' && !headless && plane === 'n2';

/** An echo is left out, unless it is the only word of a named subscriber's failure. */
export const isListed = (traits: Traits, hasSupi: boolean): boolean => !traits.echo || (hasFailed(traits) && hasSupi);

/** How long it goes on mattering after its latest message: one with no answer lasts as long as its timer. */
export function lingering({ kind, outcome }: Pick<Traits, 'kind' | 'outcome'>): number {
  return outcome === 'unanswered' || outcome === 'open' || outcome === 'hidden' ? PROCEDURES[kind].timer : 0;
}

export interface ProcedureKeeper {
  changed(procedure: Procedure): void;
}

/** A procedure that is being followed. Its keeper holds it as a row, so change it only through its methods. */
export class Procedure implements Traits {
  outcome: Outcome = 'open';
  /** Its latest message. */
  last: Origin;
  ending: string | undefined;
  cause: Cause | undefined;
  readonly challenge: Cause | undefined;
  stage: Stage | undefined;
  readonly headless: boolean = false;
  readonly echo: boolean = false;
  readonly wasOverdue: boolean = false;
  readonly home: string | undefined;
  readonly suciKey: SuciKey | undefined;
  readonly integrity: number | undefined;
  readonly ciphering: number | undefined;
  readonly requested: readonly Slice[] | undefined;
  readonly slice: Slice | undefined;
  readonly dnn: string | undefined;
  /** When the AMF asked the gNB for a session's resources, or 0. */
  setupTime = 0;
  /** Its row is out of date. */
  isUnsaved = false;

  constructor(
    private readonly keeper: ProcedureKeeper,
    readonly row: number,
    readonly kind: ProcedureKind,
    readonly plane: Plane,
    readonly subscriber: Subscriber,
    readonly start: Origin,
    public turn: string,
    public site: Site | undefined,
    public servers: Servers,
  ) {
    this.last = start;
  }

  get failed(): boolean {
    return hasFailed(this);
  }

  /** When it stopped mattering. */
  get until(): number {
    return this.last.time + lingering(this);
  }

  traits(): Traits {
    const { kind, plane, outcome, turn, ending, cause, challenge, stage, headless, echo, home, suciKey } = this;
    const { integrity, ciphering, wasOverdue, requested, slice, dnn } = this;
    // biome-ignore format: one field a line would say no more.
    return {
      kind, plane, outcome, turn, ending, cause, challenge, stage, headless, echo, home, suciKey, integrity, ciphering,
      wasOverdue, requested, slice, dnn,
    };
  }

  note(details: Partial<Details>): void {
    Object.assign(this, details);
    this.keeper.changed(this);
  }

  reach(stage: Stage): void {
    this.stage = stage;
    this.keeper.changed(this);
  }

  servedBy(party: Party): void {
    this.servers = this.servers.with(party);
    this.keeper.changed(this);
  }

  step(origin: Origin, turn: string): void {
    this.last = origin;
    this.turn = turn;
    this.keeper.changed(this);
  }

  /** The session's part on N2 is over only once the gNB has answered, whatever the NAS inside the request says. */
  awaitResources(origin: Origin): void {
    this.outcome = 'open';
    this.setupTime = origin.time;
    this.step(origin, 'gnb');
  }

  /** What seemed to be its end is still waiting for an answer. */
  reopen(turn: string): void {
    this.outcome = 'open';
    this.step(this.last, turn);
  }

  complete(origin: Origin): void {
    if (this.outcome !== 'open') return;
    this.last = origin;
    this.conclude('completed');
  }

  reject(origin: Origin, by: string, ending: string, cause: Cause | undefined): void {
    this.ending = ending;
    this.cause = cause;
    this.step(origin, by);
    this.conclude('rejected');
  }

  /** Takes the ending that another plane's view of it had. */
  endLike({ outcome, last, turn, ending, cause }: Procedure): void {
    this.ending = ending;
    this.cause = cause;
    this.step(last, turn);
    this.conclude(outcome);
  }

  /** Ends a procedure that is still open at `time`. Two thirds of the timer allows for the sender's own clock. */
  giveUp(time: number): void {
    if (this.outcome !== 'open') return;
    const waited = time - this.last.time;
    const isLate = waited >= PROCEDURES[this.kind].timer * (2 / 3);
    if (!isLate && waited >= OVERDUE_SECONDS) this.note({ wasOverdue: true });
    this.conclude(isLate ? 'unanswered' : 'abandoned');
  }

  /** The recording is known to have run until `time`. It `wouldShow` an answer unless it drops packets. */
  expire(time: number, wouldShow: boolean): void {
    if (this.outcome !== 'open' || time - this.last.time < PROCEDURES[this.kind].timer) return;
    // What the UE made of its challenge shows only on N2.
    const isOutOfView = this.plane === 'sbi' && this.kind === 'registration';
    this.conclude(wouldShow && !isOutOfView ? 'unanswered' : 'hidden');
  }

  conclude(outcome: Outcome): void {
    this.outcome = outcome;
    this.keeper.changed(this);
  }
}
