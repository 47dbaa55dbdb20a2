// Evidence given by hand, which stands in for a specialist that has nothing to read.
import * as z from 'zod';
import { lowerCase, readJson } from '../documents';
import { Citation } from '../evidence/citation';
import { type Evidence, SOURCES } from '../evidence/evidence';
import type { Facts } from '../evidence/facts';
import { printable } from '../wording';
import { Time } from './event';

const Scalar = z.union([z.string(), z.number()]).transform(String);

const StubItem = z.object({
  source: z.preprocess(lowerCase, z.enum(SOURCES)),
  kind: z.string(),
  ts: Time.nullable(),
  entry: z.string(),
  keys: z
    .union([z.record(z.string(), Scalar.nullable()), z.array(z.object({ key: z.string(), value: Scalar }))])
    .default({}),
  citation: z.union([Citation, z.string()]).nullish(),
  cause: Scalar.nullish(),
  endpoints: z.json().optional(),
  line: z.union([z.string(), z.number()]).nullish(),
});
type StubItem = z.output<typeof StubItem>;

export const Stub = z.object({ evidence: z.array(StubItem) });
export type Stub = z.output<typeof Stub>;

export function readStub(path: string): Stub {
  return readJson(path, Stub, 'a stub ({"evidence": [...]})');
}

/** A specialist that ran replaces the stub items of its own source. The rest stay, marked, and prove nothing. */
export function withStub(facts: Facts, { evidence }: Stub): Facts {
  const kinds = new Set(facts.sources.map(({ kind }) => kind));
  const ran = { pcap: kinds.has('capture'), kpi: kinds.has('capture'), log: kinds.has('log'), live: false };
  const remaining = evidence.filter(({ source }) => !ran[source]);
  const placeholders = remaining.flatMap(placeholderOf);
  return {
    ...facts,
    evidence: [...facts.evidence, ...placeholders],
    dropped: facts.dropped + remaining.length - placeholders.length,
  };
}

function placeholderOf({ source, kind, ts, entry, keys, citation, cause, endpoints, line }: StubItem): Evidence[] {
  if (!citation) return [];
  const pairs = (
    Array.isArray(keys)
      ? keys
      : Object.entries(keys).flatMap(([key, value]) => (value === null ? [] : [{ key, value }]))
  ).map(({ key, value }) => ({ key: printable(key.toLowerCase()), value: printable(value) }));
  const isSubscriber = ({ key }: { key: string }): boolean => key === 'supi' || key === 'imsi';
  const subscribers = pairs.filter(isSubscriber).map(({ value }) => (/^\d+$/.test(value) ? `imsi-${value}` : value));
  const time = ts ?? 0;
  return [
    {
      source,
      signal: 'placeholder',
      entry: printable(entry),
      alarm: false,
      time,
      start: time,
      end: time,
      count: 1,
      reporter: null,
      about: null,
      cause: cause ?? undefined,
      values: {
        kind: printable(kind),
        ...(endpoints !== undefined && { endpoints: JSON.stringify(endpoints) }),
        ...(line != null && { line: printable(`${line}`) }),
      },
      subscribers,
      spans: subscribers.map(() => [time, time]),
      keys: pairs.filter((pair) => !isSubscriber(pair)),
      citations: [typeof citation === 'string' ? { command: 'stub', text: citation } : citation],
      during: [],
      placeholder: true,
    },
  ];
}
