// What Docker, Compose, Kubernetes, journald and syslog put around a program's own line.
import * as z from 'zod';

export interface Unwrapped {
  readonly text: string;
  /** The container, pod or program. */
  readonly writer?: string;
  readonly stamp?: string;
}

const ISO = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
const SYSLOG = String.raw`[A-Za-z]{3} +\d\d? \d\d:\d\d:\d\d(?:\.\d+)?`;

const PREFIXES: readonly RegExp[] = [
  // docker compose logs, and Docker Desktop's export of them
  new RegExp(String.raw`^(?:(?<stamp>${ISO}) )?(?<writer>[\w.-]+) +\|(?: |$)`),
  // journalctl and syslog
  new RegExp(String.raw`^(?:<\d+>)?(?<stamp>${SYSLOG}|${ISO}) [\w.-]+ (?<writer>[\w@./-]+?)(?:\[\d+\])?:(?: |$)`),
  // kubectl logs --prefix
  /^\[pod\/(?<writer>[^\]]+)\](?: |$)/,
  // --timestamps, and the files of a Kubernetes node
  new RegExp(`^(?<stamp>${ISO})(?: std(?:out|err) [FP])?(?: |$)`),
];

const JsonLine = z.union([
  z
    .object({ log: z.string(), time: z.string().optional() })
    .transform(({ log, time }): Unwrapped => ({ text: log.trimEnd(), stamp: time })),
  z
    .object({
      // journald writes a message that has colour codes as an array of bytes.
      MESSAGE: z.union([z.string(), z.array(z.number()).transform((bytes) => Buffer.from(bytes).toString())]),
      __REALTIME_TIMESTAMP: z.coerce.number().min(0).max(4e15),
      SYSLOG_IDENTIFIER: z.string().optional(),
    })
    .transform(
      (entry): Unwrapped => ({
        text: entry.MESSAGE,
        writer: entry.SYSLOG_IDENTIFIER,
        stamp: new Date(entry.__REALTIME_TIMESTAMP / 1000).toISOString(),
      }),
    ),
]);

/** Takes off one layer. Undefined if the line has none. */
export function unwrap(line: string): Unwrapped | undefined {
  if (line.startsWith('{"')) return unwrapJson(line);
  for (const prefix of PREFIXES) {
    const match = prefix.exec(line);
    if (match) return { text: line.slice(match[0].length), writer: match.groups?.writer, stamp: match.groups?.stamp };
  }
  return undefined;
}

function unwrapJson(line: string): Unwrapped | undefined {
  if (!line.includes('"log"') && !line.includes('"MESSAGE"')) return undefined;
  try {
    return JsonLine.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}
