import type { Endpoint } from '../capture/address';
import type { Origin } from '../capture/packet';
import type { Plane } from '../protocols/messages';
import type { Peer } from './peers';
import type { Cause } from './procedure';
import type { Step } from './sbi-call';
import type { Subscriber } from './subscribers';

/**
 * - `error`: it answered, with a refusal. `not-discovered`: the NRF knew no instance of it.
 * - `unanswered`: it took the request and said nothing. `undelivered`: its host never took the request.
 * - `refused`: it reset the connection, or nothing listens there.
 */
export type CallFailure = 'error' | 'not-discovered' | 'unanswered' | 'undelivered' | 'refused';

/** A request between two elements that went wrong. The ones that went well are only counted. */
export interface FailedCall {
  readonly plane: Plane;
  readonly failure: CallFailure;
  readonly client: Endpoint;
  readonly server: Peer;
  readonly request: Origin;
  /** The response, reset or cancellation, if there was one. */
  readonly end: Origin | undefined;
  /** Without what varies by subscriber. Absent when the connection itself failed. */
  readonly operation?: string;
  readonly path?: string;
  readonly step?: Step;
  caller?: string;
  /** The NF that it was meant for, which an SCP in between does not change. */
  callee?: string;
  readonly subscriber?: Subscriber;
  readonly cause?: Cause;
  readonly detail?: string;
  readonly slice?: string;
  readonly dnn?: string;
  readonly keys?: Readonly<Record<string, string>>;
  /** It only tidies up or notifies: no procedure waits on it. */
  readonly incidental?: boolean;
  /** The same call on its way to the SCP. */
  via?: Origin;
}

/** Something that an element did, or that was said about it, outside any call. */
export interface Happening {
  readonly kind:
    | 'restarted'
    | 'registered-anew'
    | 'dropped-by-nrf'
    | 'left-nrf'
    | 'heartbeats-stopped'
    | 'association-ended'
    | 'error-indication'
    | 'resynchronised'
    | 'limited-session'
    | 'released-by-network';
  readonly origin: Origin;
  readonly nf: string | undefined;
  readonly address?: string;
  readonly peer?: Peer;
  readonly subscriber?: Subscriber;
  readonly cause?: Cause;
}
