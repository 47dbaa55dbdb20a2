// The small files that people write: events, stubs, baselines, runbooks, workflows and knowledge-base pages.
import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isNode, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { formatBytes, LIMITS } from './capture/limits';
import { DispatchError, messageOf, unreadable } from './errors';

export function readDocument(path: string): string {
  try {
    const stats = statSync(path);
    if (stats.size > LIMITS.documentBytes)
      throw new Error(`it is larger than the limit of ${formatBytes(LIMITS.documentBytes)}`);
    return legacyHookDecode(readFileSync(path)).replace(/\r+\n?/g, '\n');
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** `what` is such as `an alarm event`. */
export function readJson<Schema extends z.ZodType>(path: string, schema: Schema, what: string): z.output<Schema> {
  const text = readDocument(path);
  if (text.trim() === '') throw new DispatchError('input', `${path}: the file is empty, and should hold ${what}.`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new DispatchError(
      'input',
      `${path}: not valid JSON (${messageOf(error).replace(/\s+/g, ' ')}). It should hold ${what}.`,
    );
  }
  return checked(withLowerCaseKeys(json), schema, `${path}: not ${what}`);
}

export function readYaml<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  return parseYaml(readDocument(path), schema, 'core', (line) => `${path}, line ${line}`);
}

/** Every value in the front matter stays text, so that an IMSI keeps its leading zeros. */
export function readFrontMatter<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  what: string,
): { fields: z.output<Schema>; body: string } {
  const [, before = '', yaml, body = ''] =
    /^(\s*---[ \t]*\n)(.*?\n)---[ \t]*(?:\n|$)(.*)/s.exec(readDocument(path)) ?? [];
  if (yaml === undefined)
    throw new DispatchError(
      'input',
      `${path}, line 1: ${what} begins with YAML front matter between two lines of ---.`,
    );
  return {
    fields: parseYaml(yaml, schema, 'failsafe', (line) => `${path}, line ${line + before.split('\n').length - 1}`),
    body: body.trim(),
  };
}

function parseYaml<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  types: 'core' | 'failsafe',
  place: (line: number) => string,
): z.output<Schema> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, schema: types, merge: types === 'core', prettyErrors: false });
  const fault = (offset: number, cause: string): DispatchError =>
    new DispatchError('input', `${place(lineCounter.linePos(offset).line)}: ${cause}.`);
  const [error] = document.errors;
  if (error) throw fault(error.pos[0], error.message);
  const parsed = schema.safeParse(withLowerCaseKeys(document.toJS()));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues as [z.core.$ZodIssue];
  const steps = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const nearest = steps.map((_, at) => document.getIn(steps.slice(0, at + 1), true)).findLast(isNode);
  throw fault(nearest?.range?.[0] ?? 0, describeIssue(issue));
}

/** Otherwise an optional field spelled `Target` or `Severity` would be passed over without a word. */
function withLowerCaseKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key.toLowerCase(), each]));
}

export function checked<Schema extends z.ZodType>(value: unknown, schema: Schema, context: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new DispatchError('input', `${context}: ${result.error.issues.slice(0, 5).map(describeIssue).join('; ')}.`);
}

export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  const problem = /received undefined$|^is missing$/.test(message)
    ? 'is missing'
    : message.replace(/^Invalid (?:input|option): /, '');
  return path.length > 0 ? `${path.join('.')}${problem === 'is missing' ? '' : ':'} ${problem}` : problem;
}

export const lowerCase = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);
