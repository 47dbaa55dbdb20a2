// Entries anywhere in a JSON document: Loki's answer, Grafana's download, an Elasticsearch result, `journalctl -o json-pretty`.
// One entry to a line needs no container: that is a wrapper.
import { JSONParser } from '@streamparser/json';
import { type LogRecord, linesFor, MESSAGE_FIELDS, recordIn, recordInLine } from '../records';
import { type Container, Numbering } from './container';

const OPENING = /^\s*(?:\{\s*(?:"|$)|\[\s*(?:\{|$))/;
const NANOSECONDS = /^\d{19}$/;

/** Loki gives `[nanoseconds, line]` pairs under `values`, beside the labels of their `stream`. */
function lokiRecord(pair: readonly unknown[], holder: unknown): LogRecord | undefined {
  const [timestamp, line] = pair;
  if (typeof timestamp !== 'string' || !NANOSECONDS.test(timestamp)) return undefined;
  return recordIn({ ...(holder as { stream?: object } | undefined)?.stream, timestamp, line });
}

/** From where it stops being JSON, as when a terminal's prompt follows it, the file is taken as it is. */
function* entriesIn(lines: Iterable<string>): Generator<[line: number, texts: string[], isRecord: boolean]> {
  const parser = new JSONParser({ separator: '' });
  const messageLines = new WeakMap<object, number>();
  const found: [number, string[], boolean][] = [];
  let [number, isJson] = [0, true];
  parser.onError = () => {
    isJson = false;
  };
  parser.onValue = ({ value, key, parent, stack }) => {
    if (typeof value === 'string' && parent && (key === 1 || MESSAGE_FIELDS.includes(`${key}`.toLowerCase())))
      messageLines.set(parent, number);
    const line = typeof value === 'object' && value ? messageLines.get(value) : undefined;
    if (line === undefined) return;
    const record = Array.isArray(value) ? lokiRecord(value, stack.at(-1)?.value) : recordIn(value as object);
    if (!record?.stamp) return;
    found.push([line, [linesFor(record).join(' ')], true]);
    if (parent && key !== undefined) Reflect.deleteProperty(parent, key);
  };
  for (const line of lines) {
    number++;
    if (isJson) parser.write(`${line}\n`);
    yield* found.splice(0);
    if (!isJson) yield [number, [line], false];
  }
}

export const json: Container = {
  holds(head) {
    const first = head.find((line) => line.trim() !== '') ?? '';
    return OPENING.test(first) && !recordInLine(first) && entriesIn(head).next().value?.[2] === true;
  },
  *linesOf(lines) {
    const numbering = new Numbering();
    for (const [line, texts] of entriesIn(lines)) yield* numbering.at(line, texts);
  },
};
