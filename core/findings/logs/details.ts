// A phrase's named groups are text. This is where they become the typed fields of its signal.
import type { Signal } from '../../flows/signal';
import { type Groups, numberIn } from '../../logs/groups';

const flagIn = (group: string | undefined): true | undefined => group !== undefined || undefined;

/** `strerror`'s texts, which Go writes in lower case. */
const ERRNOS = {
  EADDRINUSE: /in ?use/i,
  EADDRNOTAVAIL: /cannot assign requested address/i,
  EBUSY: /busy/i,
  EEXIST: /file exists/i,
  ENETUNREACH: /network is unreachable/i,
} as const;
const errnoIn = (reason = ''): string | undefined => Object.entries(ERRNOS).find(([, text]) => text.test(reason))?.[0];

const DETAILS: Readonly<Partial<Record<Signal, (groups: Groups) => object>>> = {
  failed: ({ unanswered }) => ({ unanswered: flagIn(unanswered) }),
  completed: ({ early }) => ({ early: flagIn(early) }),
  undelivered: ({ unresolved }) => ({ unresolved: flagIn(unresolved) }),
  'tls-failed': ({ reason }) => ({ reason }),
  error: ({ misdirected }) => ({ misdirected: flagIn(misdirected) }),
  benign: ({ reason }) => ({ reason }),
  'key-mismatch': ({ resync }) => ({ resync: flagIn(resync) }),
  'algorithm-refused': ({ integrity }) => ({ integrity: numberIn(integrity) }),
  'area-unserved': ({ tac }) => ({ tac: numberIn(tac) }),
  // TS 23.003, clause 28.2: a domain name pads a two-digit MNC with a zero.
  'plmn-foreign': ({ mcc, mnc }) => ({ plmn: mcc && `${mcc}/${mnc?.replace(/^0(?=\d\d)/, '')}` }),
  'capacity-reached': ({ pool, context, reason }) => ({
    limit: pool ?? (context && `${context}s`),
    host_lacks: reason,
  }),
  started: ({ file }) => ({ file }),
  'suci-key-invalid': ({ file }) => ({ file }),
  'config-invalid': ({ file, line, key, outdated }) => ({
    file,
    line: numberIn(line),
    key,
    outdated: flagIn(outdated),
  }),
  'bind-failed': ({ reason, link, caught }) => ({ reason, errno: errnoIn(reason), link, caught: flagIn(caught) }),
  'device-failed': ({ reason, device, file }) => ({ reason, errno: errnoIn(reason), device, file }),
  'module-missing': ({ module }) => ({ module }),
  crash: ({ reason, unexplained, caught, unit }) => ({
    reason,
    errno: errnoIn(reason),
    unexplained: flagIn(unexplained),
    caught: flagIn(caught),
    unit,
  }),
  'startup-failed': ({ unit }) => ({ unit }),
};

export function detailsOf(signal: Signal, groups: Groups): object {
  return DETAILS[signal]?.(groups) ?? {};
}
