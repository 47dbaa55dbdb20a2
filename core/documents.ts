// The small files that people write: events, stubs, baselines and runbooks.
import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type * as z from 'zod';
import { formatBytes, LIMITS } from './capture/limits';
import { DispatchError, messageOf, unreadable } from './errors';

export function readDocument(path: string): string {
  try {
    const stats = statSync(path);
    if (stats.size > LIMITS.documentBytes)
      throw new Error(`it is larger than the limit of ${formatBytes(LIMITS.documentBytes)}`);
    return legacyHookDecode(readFileSync(path));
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
  return checked(json, schema, `${path}: not ${what}`);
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
