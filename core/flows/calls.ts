import type { Origin } from '../capture/packet';
import type { Cause } from '../protocols/causes';
import type { Plane } from '../protocols/messages';
import type { Slice } from '../protocols/slices';
import type { Fields } from './occurrences';
import type { Peer } from './peers';
import type { Step } from './routes';
import type { Subscriber } from './subscribers';

/**
 * - `error`: it answered, with a refusal. `not-discovered`: the NRF knew no instance of it.
 * - `unanswered`: it took the request and said nothing. `undelivered`: its host never took the request.
 * - `refused`: it reset the connection, or nothing listens there.
 */
export const CALL_FAILURES = ['error', 'not-discovered', 'unanswered', 'undelivered', 'refused'] as const;
export type CallFailure = (typeof CALL_FAILURES)[number];

/** A request between two elements that went wrong. The ones that went well are only counted. */
export interface FailedCall {
  readonly plane: Plane;
  readonly failure: CallFailure;
  /** The caller's address. */
  readonly client: string;
  readonly server: Peer;
  readonly request: Origin;
  /** The response, reset or cancellation, if there was one. */
  readonly end: Origin | undefined;
  /** Without what varies by subscriber. Absent when the connection itself failed. */
  readonly operation?: string;
  readonly step?: Step;
  caller?: string;
  /** The NF that it was meant for, which an SCP in between does not change. */
  callee?: string;
  readonly subscriber: Subscriber;
  readonly cause?: Cause;
  readonly detail?: string;
  readonly slice?: Slice;
  readonly dnn?: string;
  /** It only tidies up or notifies: no procedure waits on it. */
  readonly incidental?: boolean;
  /** It got no answer from a process that went on writing to the connection. */
  readonly heard?: boolean;
  /** For SBI: its own number, and that of the earlier hop of the same call. */
  readonly hop?: number;
  readonly earlierHop?: number;
  /** The same call on its way to the SCP. */
  via?: Origin;
  /** What a person would look it up by: the client's port and stream, or the session or resource that it acts on. */
  readonly port?: number;
  readonly stream?: number;
  readonly handle?: string;
}

export const FAILED_CALL: Fields<FailedCall> = {
  // biome-ignore format: one name a line would say no more.
  shared: [
    'plane', 'failure', 'server', 'operation', 'step', 'caller', 'callee', 'cause', 'incidental', 'client', 'slice', 'dnn',
    'detail', 'heard',
  ],
  origins: ['request', 'end', 'via'],
  numbers: ['subscriber', 'hop', 'earlierHop', 'port', 'stream'],
  texts: ['handle'],
};

export const HAPPENINGS = [
  'restarted',
  'stamp-runs',
  'registered-anew',
  'dropped-by-nrf',
  'left-nrf',
  'heartbeats-stopped',
  'association-ended',
  'error-indication',
  'resynchronised',
  'limited-session',
  'released-by-network',
] as const;

/** Something that an element did, or that was said about it, outside any call. */
export interface Happening {
  readonly kind: (typeof HAPPENINGS)[number];
  readonly origin: Origin;
  readonly nf: string | undefined;
  readonly address?: string;
  readonly peer?: Peer;
  readonly subscriber?: Subscriber;
  readonly cause?: Cause;
}

export const HAPPENING: Fields<Happening> = {
  shared: ['kind', 'nf', 'cause', 'peer', 'address'],
  origins: ['origin'],
  numbers: ['subscriber'],
  texts: [],
};
