// An entry as named fields: a line of JSON, an object in a log store's answer, or a row of a table. Stores and logging
// libraries agree on little but a handful of names.
import * as z from 'zod';
import { elementNamed } from './writers';

/** In lower case, and in the order in which they are preferred. */
export const MESSAGE_FIELDS: readonly string[] = ['_raw', 'log', 'line', 'message', 'msg', 'textpayload', 'body'];
const TIME_FIELDS = ['__realtime_timestamp', '_time', '@timestamp', 'timestamp', 'time', 'ts', 'tsns', '$date', 'date'];
const LEVEL_FIELDS = ['level', 'severity', 'severitytext', 'lvl', 'loglevel', 's'];
const WRITER_FIELDS = [
  ...['syslog_identifier', 'container_name', 'container', 'pod_name', 'pod', 'service_name', 'service', 'app'],
  ...['unit', 'source', 'filename', 'job'],
];
/** Fields that only describe their store or their source code. */
const ASIDE = new Set([
  ...MESSAGE_FIELDS,
  ...TIME_FIELDS,
  ...LEVEL_FIELDS,
  'caller',
  'stacktrace',
  'traceid',
  'spanid',
]);
/** Splunk's `result`, Fluent Bit's `kubernetes` and Grafana's `fields` lie one level down. */
const DEEPEST = 2;

const ISO = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?$/;
/** Seconds since 1970, or thousandths, millionths or billionths of them. */
const EPOCH = /^(\d{10})(?:\.(\d+)|((?:\d{3})*))$/;

/** journald writes a message that has colour codes as an array of bytes. */
const Message = z.union([z.string(), z.array(z.number()).transform((bytes) => Buffer.from(bytes).toString())]);

export interface LogRecord {
  readonly text: string;
  readonly stamp?: string;
  /** The container, pod or program. */
  readonly writer?: string;
  readonly level?: string;
  /** By their names in lower case, without those above. */
  readonly others: () => [name: string, value: string][];
}

export function recordIn(object: object): LogRecord | undefined {
  const fields = flattened(object, DEEPEST, new Map());
  const among = (names: readonly string[]): string[] =>
    names.flatMap((name) => (isPlain(fields.get(name)) ? `${fields.get(name)}` : []));
  const message = MESSAGE_FIELDS.map((name) => fields.get(name)).find(
    (each) => typeof each === 'string' || Array.isArray(each),
  );
  const text = typeof message === 'string' ? message : message && Message.safeParse(message).data;
  if (typeof text !== 'string') return undefined;
  const writers = among(WRITER_FIELDS);
  return {
    text: text.trimEnd(),
    stamp: among(TIME_FIELDS).map(stampOf).find(Boolean),
    writer: writers.find(elementNamed) ?? writers[0],
    level: among(LEVEL_FIELDS)[0],
    others: () =>
      [...fields].flatMap(([name, value]) => (isPlain(value) && !ASIDE.has(name) ? [[name, `${value}`]] : [])),
  };
}

/** Undefined unless the line is one JSON object with a message. */
export function recordInLine(line: string): LogRecord | undefined {
  if (!line.startsWith('{')) return undefined;
  try {
    return recordIn(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** The record as Docker Desktop would export it, which a wrapper reads. A level that the text lacks goes before it. */
export function linesFor({ text, stamp, writer, level }: LogRecord): string[] {
  const prefix = [stamp, writer && `${writer.replace(/[^\w.-]+/g, '_')} |`].filter(Boolean);
  const isTold = !level || /^\W*\d|^[{[]/.test(text) || text.toLowerCase().includes(level.toLowerCase().slice(0, 4));
  return (isTold ? text : `${level.toUpperCase()} ${text}`).split(/\r?\n/).map((line) => [...prefix, line].join(' '));
}

const isPlain = (value: unknown): boolean => typeof value === 'number' || (typeof value === 'string' && value !== '');

/** An outer field wins over an inner one of the same name. Of `kubernetes.pod_name`, the last part counts. */
function flattened(object: object, depth: number, fields: Map<string, unknown>): Map<string, unknown> {
  const inner: object[] = [];
  for (const [key, value] of Object.entries(object)) {
    const name = key.slice(key.lastIndexOf('.') + 1).toLowerCase();
    if (typeof value === 'object' && value && !Array.isArray(value)) inner.push(value);
    else if (!fields.has(name)) fields.set(name, value);
  }
  for (const each of depth > 0 ? inner : []) flattened(each, depth - 1, fields);
  return fields;
}

function stampOf(time: string): string | undefined {
  if (ISO.test(time)) return time;
  const [, seconds, decimals, smaller] = EPOCH.exec(time) ?? [];
  const fraction = (decimals ?? smaller ?? '').padEnd(3, '0').slice(0, 6);
  return seconds && `${new Date(Number(seconds) * 1000).toISOString().slice(0, 19)}.${fraction}Z`;
}
