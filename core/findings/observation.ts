// What can be observed of a network, from packets, logs, KPIs or a target alike, apart from when and to whom.

import * as z from 'zod';
import { CALL_FAILURES, HAPPENINGS } from '../flows/calls';
import { PROCEDURE_KINDS, STAGES } from '../flows/procedure';
import type { Signal } from '../flows/signal';
import { KEY_CHECKS } from '../keys/key-check';
import { Cause } from '../protocols/causes';
import { PLANES } from '../protocols/messages';
import { Slice } from '../protocols/slices';
import { MISCONFIGURED } from './configuration/observation';
import { Request } from './request';

export const SOURCES = ['pcap', 'log', 'kpi', 'live', 'config'] as const;

const text = z.string().optional();
const flag = z.literal(true).optional();

const Common = Request.extend({
  source: z.enum(SOURCES),
  /** The NF that made the call or wrote the line, and the NF that it is about. */
  reporter: z.string().nullable(),
  about: z.string().nullable(),
  /** Which instance of `about`, where it says. */
  address: text,
  port: z.int().optional(),
  plane: z.enum(PLANES).optional(),
  procedure: z.enum(PROCEDURE_KINDS).optional(),
  stage: z.enum(STAGES).optional(),
  cause: Cause.optional(),
  /** For a line: the container, pod or program that it is from, where no NF is known for that. */
  program: text,
  /** For a line: the same for all that are worded alike. */
  wording: text,
});

/** A request from one element to another that went wrong, as the packets show it. */
export const Call = z.object({
  failure: z.enum(CALL_FAILURES),
  /** Absent where the connection itself failed. */
  operation: text,
  /** The answer's own reason. */
  detail: text,
  /** The SCP or SEPP that answered on the other's behalf. */
  relay: text,
  /** It only tidies up or notifies: no procedure waits on it. */
  incidental: flag,
  /** It is the caller's registration with the NRF, or a heartbeat. */
  registers: flag,
  /** The NRF has accepted the caller since. */
  registered_since: flag,
  retried: flag,
  /** The process that left it unanswered went on writing to the connection. */
  heard: flag,
});
export type Call = z.infer<typeof Call>;

/**
 * Where a session's traffic is last seen, or what becomes of it.
 * - `n3`: on its way to the UPF. `unknown-tunnel`: an end answers that it has no such tunnel.
 * - `n3-refused`: an ICMP error comes back for the tunnel's packets. `n3-absent`: an end answers no ARP or Echo.
 * - `inside-upf`: out of the tunnel, and not routed on. `no-route`, `rejected`, `next-hop`: the UPF's host says why.
 * - `untranslated`: on N6 with an address that nothing returns to. `translated`: on N6 as it should be. `bounced`: a
 *   router beyond it sends it back.
 * - `nat-address`: the router on N6 cannot find the address that NAT gives.
 * - `returned-to-upf`: the answers come back on N6, and not down the tunnel. `downlink`: they do, and the phone gets none.
 * - `paged`: the phone sends, while the core takes it to be idle and pages it.
 * - `dns`: at a DNS server that never answers. `dns-stopped`: at one that did. `dns-fails`: at one that resolves nothing.
 * - `large-packets`, `tcp`, `ipv6`: only those are lost. `loss`: some of all. `outage`: all, for a while.
 */
// biome-ignore format: one name a line would say no more.
export const STOPS = [
  'n3', 'unknown-tunnel', 'n3-refused', 'n3-absent', 'inside-upf', 'no-route', 'rejected', 'next-hop', 'untranslated',
  'translated', 'nat-address', 'bounced', 'returned-to-upf', 'paged', 'downlink', 'dns', 'dns-stopped', 'dns-fails', 'large-packets', 'tcp', 'ipv6',
  'loss', 'outage', 'lost-up', 'lost-down',
] as const;
export type Stop = (typeof STOPS)[number];

const happening = z.enum(HAPPENINGS).optional();
const SuciKey = z.object({ scheme: z.int(), id: z.int() });
export type SuciKey = z.infer<typeof SuciKey>;
/** The numbers of NIA and NEA. */
const algorithms = { integrity: z.int().optional(), ciphering: z.int().optional() };
/** In the system's words, and as the error number that they stand for where that decides the fix. */
const systemError = {
  reason: text,
  errno: z.enum(['EADDRINUSE', 'EADDRNOTAVAIL', 'EBUSY', 'EEXIST', 'ENETUNREACH']).optional(),
};
const workload = { workload: z.string(), kind: z.string() };
const container = { ...workload, container: z.string() };

function variant<const Signals extends readonly [Signal, ...Signal[]], Fields extends z.ZodRawShape>(
  signals: Signals,
  fields: Fields,
) {
  return Common.extend({ signal: z.enum(signals), ...fields });
}

export const Observation = z.discriminatedUnion('signal', [
  variant(['failed'], {
    unanswered: flag,
    /** The message that ended it. */
    ending: text,
    /** What the UE said against the network's challenge. */
    challenge: Cause.optional(),
    /** A registration's slices, and the PLMN of its subscriber. */
    requested: z.array(Slice).optional(),
    home: text,
    suci_key: SuciKey.optional(),
    ...algorithms,
    /** Whose NG Setup it was. */
    gnb: text,
  }),
  /** `early`: it is logged before the last step, which may yet fail. */
  variant(['completed'], { suci_key: SuciKey.optional(), early: flag }),
  variant(['low-success'], { attempts: z.int(), failures: z.int(), baseline: z.number().nullable() }),
  variant(['slow'], { leg: text, statistic: z.enum(['median_ms', 'p95_ms']), ms: z.number(), baseline_ms: z.number() }),

  variant(
    [
      'unanswered',
      'undelivered',
      'refused',
      'not-discovered',
      'not-registered',
      'error-response',
      'subscriber-unknown',
      'slice-unserved',
      'suci-undecodable',
    ],
    /**
     * `relayed`: it went through an SCP, so either that or `about` may be what failed. `unresolved`: `address` is a
     * name, for which the caller found no address.
     */
    { call: Call.optional(), relayed: flag, unresolved: flag, happening },
  ),
  variant(['restarted', 'running-stamp', 'dropped', 'left', 'association-ended'], { happening }),
  /** `misdirected`: its reporter got a request that only `about` serves. */
  variant(['error'], { happening, misdirected: flag }),
  variant(['benign'], { happening, reason: z.string() }),
  /** Its first or latest answer, or its latest word to anyone. A log's sign of life has no `how`. */
  variant(['alive'], { how: z.enum(['first', 'answered', 'active']).optional() }),

  /** `callers_own`: it is the caller whose scheme or certificate is wrong. `mute`: nothing says why. */
  variant(['tls-failed'], { reason: text, callers_own: flag, mute: flag }),
  /** `expected` is where the packets should have gone, by contrast. `handed_out`: the SMF gave phones that DNS server. */
  variant(['no-data'], {
    stop: z.enum(STOPS),
    expected: text,
    handed_out: flag,
    /** Where the fault lies in no element of the core, the one that the packets were sent to. */
    via: text,
    /** The capture points do not tell `about` from its neighbours. */
    unplaced: flag,
    /** Only one far host was tried, and nothing else was answered. It may be down. */
    one_host: flag,
    /** Nothing names the phone, and its address is answered in a later recording. */
    answered_since: flag,
    /** Two captures of N3 both have the packets. */
    crossed: flag,
    /** What speaks against a wrong address for the DNS server: its host answers otherwise, or others are as silent. */
    server_cleared: flag,
    /** The packets of all the sessions that stop in this way, at each capture point. */
    points: z.array(z.object({ name: z.string(), up: z.int(), down: z.int() })).optional(),
    /** Those sessions all have one gNB, UPF or DNN: how many with it are `hit`, `of` all, and how many `others` work. */
    scope: z
      .object({ by: z.enum(['gNB', 'UPF', 'DNN']), value: z.string(), hit: z.int(), of: z.int(), others: z.int() })
      .optional(),
  }),

  variant(['key-mismatch'], { resync: flag }),
  variant(['keys-checked'], { result: z.enum(KEY_CHECKS) }),
  variant(['algorithm-refused'], algorithms),
  variant(['slice-refused'], {
    requested: z.array(Slice).optional(),
    subscribed: z.array(Slice).optional(),
    served: z.array(Slice).optional(),
  }),
  variant(['area-unserved'], { tac: z.int().optional() }),
  variant(['plmn-foreign'], { plmn: text }),
  /** `sessions` is absent where only the slices were seen. */
  variant(['subscription'], { slices: z.array(Slice), sessions: z.array(Request).optional() }),
  variant(['offer'], { plmns: z.array(z.string()), tacs: z.array(z.int()), slices: z.array(Slice), accepted: flag }),
  /** One of a limit that is configured, or what the host has run out of. */
  variant(['capacity-reached'], { limit: text, host_lacks: text }),

  variant(['started', 'suci-key-invalid'], { file: text }),
  /** `outdated`: the file lacks what this release demands. */
  variant(['config-invalid'], { file: text, line: z.int().optional(), key: text, outdated: flag }),
  variant(['bind-failed'], { ...systemError, link: text, caught: flag }),
  variant(['device-failed'], { ...systemError, device: text, file: text }),
  variant(['module-missing'], { module: text }),
  /** `unexplained`: a fatal line that no phrase knows. `caught`: only one request died of it. */
  variant(['crash'], { ...systemError, unexplained: flag, caught: flag, unit: text }),
  /** `unit` is the service or container that a manager's line is about. */
  variant(['startup-failed'], { unit: text }),

  /** `what` is the container or the unit. */
  variant(['stopped'], { what: z.string(), state: z.string() }),
  variant(['scaled-to-zero'], workload),
  /** `revision` is an earlier one that does without it, and `pointer` where the reference stands in the object. */
  variant(['config-missing'], { ...workload, configmap: z.string(), revision: z.int().optional(), pointer: text }),
  variant(['bad-image'], { ...container, image: z.string(), before: text }),
  variant(['out-of-memory'], { ...container, limit: text }),
  variant(['crash-loop'], { ...container, revision: z.int().optional() }),
  /** `policy` is the one without which the calls would pass. */
  variant(['policy-blocks'], { path: z.string(), peers: z.array(z.string()), policy: text, has_scp: flag }),
  /** `step` is the workflow's that read it. */
  variant(['state'], { step: text }),

  variant(['misconfigured'], MISCONFIGURED),

  /** What a stub gives besides its entry. */
  variant(['placeholder'], {
    placeholder: z.literal(true),
    kind: z.string(),
    label: text,
    endpoints: z.json().optional(),
    line: text,
  }),
  variant(
    [
      'requested',
      'stranded',
      'carried',
      'discovered',
      'no-upf',
      'subscriber-incomplete',
      'sqn-stuck',
      'dnn-refused',
      'no-subnet',
      'pool-exhausted',
      'no-cell',
      'user-plane',
      'overrun',
      'cannot-send',
      'ping-lost',
      'ping-answered',
      'forwarding-off',
      'ue-protocol',
      'database-unreachable',
      'ready',
      'listening',
      'all-silent',
      'extracted',
    ],
    {},
  ),
]);
export type Observation = z.infer<typeof Observation>;

/** Those of `Of` that have one of the signals, with those signals' fields. */
export type Signalling<Of, Signals extends Signal> = Of & { readonly signal: Signals };

export function is<Of extends { readonly signal: Signal }, Signals extends Signal>(
  observation: Of,
  ...signals: readonly Signals[]
): observation is Signalling<Of, Signals> {
  return signals.some((signal) => signal === observation.signal);
}

export function callOf(observation: Observation): Call | undefined {
  return 'call' in observation ? observation.call : undefined;
}

/** A connection that was already up broke under a request. One that is refused from the start has no operation. */
export function wasReset(observation: Observation): boolean {
  return observation.signal === 'refused' && observation.call?.operation !== undefined;
}

/** An element's latest answer in the packets, which shows that it has recovered however much later it comes. */
export function isLatestAnswer(observation: Observation): boolean {
  return observation.signal === 'alive' && observation.source === 'pcap' && observation.how === 'answered';
}

/** Another kind of element says that it listens just where this one could not. */
export function isOthersEndpoint(bind: Observation, { signal, about, address, port }: Observation): boolean {
  return signal === 'listening' && about !== bind.about && address === bind.address && port === bind.port;
}

/** A log tells of a gNB's going only if it stays away, while the AMF serves others. */
export const isLostGnb = ({ source, signal, about }: Observation): boolean =>
  source === 'log' && signal === 'association-ended' && about === 'gnb';
