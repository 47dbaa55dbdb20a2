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

const set =
  (field: Exclude<keyof Headers, 'status' | 'partial' | 'all' | 'place' | 'length' | 'table'>): Setter =>
  (headers, value) => {
    headers[field] = value;
  };

export const SETTERS: ReadonlyMap<string, Setter> = new Map<string, Setter>([
  [':method', set('method')],
  [':path', set('path')],
  ['user-agent', set('userAgent')],
  ['location', set('location')],
  ['content-encoding', set('contentEncoding')],
  ['3gpp-sbi-target-apiroot', set('targetApiRoot')],
  ['3gpp-sbi-discovery-target-nf-type', set('discoveryTarget')],
  [
    ':status',
    (headers, value) => {
      headers.status = /^[1-5]\d\d$/.test(value) ? Number(value) : undefined;
    },
  ],
]);
