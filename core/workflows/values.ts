// A workflow's variables, and how they enter commands, patterns and messages.
import { isIP } from 'node:net';
import type { Variable } from './format';

export type Value = string | number | boolean | null;
export type Variables = Record<string, Value>;

/** The workflow cannot go on, and a person has to. */
export class Escalation extends Error {}

export const PLACEHOLDER = /\{\{\s*([A-Za-z_][\w.]*)\s*\}\}/g;
/** One word with nothing in it that a router's command line treats specially. */
const WORD = /^\w[\w.:/@-]{0,127}$/;

const quoted = (value: Value): string => JSON.stringify(String(value).slice(0, 80));

export function lookUp(variables: Variables, name: string): Value {
  if (!Object.hasOwn(variables, name)) throw new Escalation(`The variable ${name} is not bound.`);
  return variables[name] ?? null;
}

export function typed(value: Value, { name, type }: Pick<Variable, 'name' | 'type'>): Value {
  const text = String(value).trim();
  if (value === null || type === 'string') return value === null || typeof value === 'boolean' ? value : String(value);
  if (type === 'boolean' && /^(true|false)$/i.test(text)) return /^t/i.test(text);
  if (type !== 'boolean' && (type === 'integer' ? /^[-+]?\d{1,15}$/ : /^[-+]?\d+(\.\d+)?$/).test(text))
    return Number(text);
  throw new Escalation(`The variable ${name} should be of the type ${type}, and is ${quoted(value)}.`);
}

function present(variables: Variables, name: string): string {
  const value = lookUp(variables, name);
  if (value === null) throw new Escalation(`The variable ${name} has no value.`);
  return String(value);
}

export function wordOf(variables: Variables, name: string): string {
  const value = present(variables, name);
  // In the place of an address, a word such as `all` would widen the command.
  const isAddress = /(^|[_.])ip(v[46])?$/.test(name);
  if (typeof variables[name] === 'number' || (WORD.test(value) && (!isAddress || isIP(value) !== 0))) return value;
  throw new Escalation(
    `The variable ${name} is ${quoted(value)}, which is not ${isAddress ? 'an address' : 'one plain word'}, so it was not sent to the router.`,
  );
}

export const inCommand = (template: string, variables: Variables): string =>
  template.replace(PLACEHOLDER, (_, name) => wordOf(variables, name));

export const inPattern = (template: string, variables: Variables): string =>
  template.replace(PLACEHOLDER, (_, name) => present(variables, name).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));

/** An ending's message is worth more with a gap in it than not at all. */
export const inMessage = (template: string, variables: Variables): string =>
  template
    .replace(PLACEHOLDER, (_, name) => String((Object.hasOwn(variables, name) ? variables[name] : null) ?? 'unknown'))
    .replace(/\s+/g, ' ')
    .trim();
