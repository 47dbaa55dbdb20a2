/**
 * What a message or a log line can mean, whichever core sent or wrote it. The specialists translate into these, and the
 * fault families reason over nothing else.
 * - `symptom`: raises an incident by itself, unless it is shown to have done no harm.
 * - `clue`: explains a symptom. `context`: says what was normal, and is evidence only beside a symptom.
 */
export const SIGNALS = {
  // Procedures
  failed: 'symptom',
  completed: 'context',
  requested: 'context',
  'low-success': 'clue',
  slow: 'symptom',
  // One element as another sees it
  unanswered: 'symptom',
  undelivered: 'symptom',
  refused: 'symptom',
  'tls-failed': 'symptom',
  'not-discovered': 'symptom',
  'not-registered': 'symptom',
  dropped: 'symptom',
  restarted: 'symptom',
  /** Its session was on an element that has lost it, and nobody told the phone. */
  stranded: 'symptom',
  'no-upf': 'symptom',
  'error-response': 'clue',
  left: 'clue',
  'association-ended': 'clue',
  /** Its heartbeats give the time of day as its PFCP Recovery Time Stamp. Many peers overlook that. */
  'running-stamp': 'context',
  alive: 'context',
  discovered: 'context',
  // Subscribers and what they may use
  'subscriber-unknown': 'symptom',
  'subscriber-incomplete': 'symptom',
  'key-mismatch': 'symptom',
  'sqn-stuck': 'symptom',
  'suci-undecodable': 'symptom',
  'suci-key-invalid': 'symptom',
  'algorithm-refused': 'symptom',
  'slice-refused': 'symptom',
  'slice-unserved': 'symptom',
  'dnn-refused': 'symptom',
  'no-subnet': 'symptom',
  'pool-exhausted': 'symptom',
  'capacity-reached': 'symptom',
  'area-unserved': 'symptom',
  'plmn-foreign': 'symptom',
  'no-cell': 'symptom',
  'user-plane': 'symptom',
  'ue-protocol': 'clue',
  /** A refused challenge, held against the subscriber's keys. */
  'keys-checked': 'clue',
  subscription: 'context',
  offer: 'context',
  // Subscribers' own traffic
  'no-data': 'symptom',
  carried: 'context',
  /** What a person's own commands printed, in a paste. */
  'ping-lost': 'symptom',
  'ping-answered': 'context',
  'forwarding-off': 'clue',
  // An element's own life
  'config-invalid': 'symptom',
  'bind-failed': 'symptom',
  /** The kernel refuses to send from the address that it listens on. */
  'cannot-send': 'symptom',
  'device-failed': 'symptom',
  'module-missing': 'symptom',
  'database-unreachable': 'symptom',
  'startup-failed': 'symptom',
  crash: 'symptom',
  /** A gNB's host does not keep up with the radio. */
  overrun: 'symptom',
  started: 'context',
  ready: 'context',
  listening: 'context',
  /** The last word of any NF, in a capture that goes on. */
  'all-silent': 'context',
  // What a target says of itself
  stopped: 'symptom',
  'scaled-to-zero': 'symptom',
  'config-missing': 'symptom',
  'bad-image': 'symptom',
  'out-of-memory': 'symptom',
  'crash-loop': 'symptom',
  'policy-blocks': 'symptom',
  state: 'context',
  /** Two settings that should agree do not, or one that is seen to be wrong is found in its file. */
  misconfigured: 'clue',
  // The rest
  error: 'clue',
  benign: 'clue',
  /** A model pointed to it. No fault family reads it. */
  extracted: 'context',
  placeholder: 'context',
} as const;

export type Signal = keyof typeof SIGNALS;
