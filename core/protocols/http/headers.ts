/** The header fields that triage reads. In a connection joined midway any of them can be unknown. */
export class Headers {
  method: string | undefined;
  path: string | undefined;
  status: number | undefined;
  userAgent: string | undefined;
  location: string | undefined;
  contentEncoding: string | undefined;
  /** Only an SCP is told where to send a request on (TS 29.500, clause 5.2.3.2). */
  targetApiRoot: string | undefined;
  discoveryTarget: string | undefined;
  /** Some field could not be resolved, or the block was cut short. */
  partial = false;
  /** Every field that could be known. For HTTP/2, only from `decodeAgain`. */
  all: [name: string, value: string][] | undefined;
  /** For HTTP/2, from the `HeaderJournal`: where the block lies, and the newest entry of the table before it. */
  place = 0;
  length = 0;
  table = 0;
}

export type Setter = (headers: Headers, value: string) => void;

const STATUSES = new Map(Array.from({ length: 500 }, (_, at) => [`${100 + at}`, 100 + at]));

export const SETTERS: ReadonlyMap<string, Setter> = new Map<string, Setter>([
  // One function each, so that each stores to one field.
  [':method', (headers, value) => (headers.method = value)],
  [':path', (headers, value) => (headers.path = value)],
  [':status', (headers, value) => (headers.status = STATUSES.get(value))],
  ['user-agent', (headers, value) => (headers.userAgent = value)],
  ['location', (headers, value) => (headers.location = value)],
  ['content-encoding', (headers, value) => (headers.contentEncoding = value)],
  ['3gpp-sbi-target-apiroot', (headers, value) => (headers.targetApiRoot = value)],
  ['3gpp-sbi-discovery-target-nf-type', (headers, value) => (headers.discoveryTarget = value)],
]);
