// A walk over any JSON that gives each value with the name that it goes by.
import { isConfigPath, meaningOf } from './names';

export interface Visitor {
  key(key: string): string;
  text(text: string, name: string): string;
  number(value: number, name: string): number;
  /** Any text under a name that sounds secret. */
  secret(text: string): string;
  /** Texts in a row, which may be the lines of one file or the words of one command. */
  row(texts: readonly string[]): readonly string[];
}

/** `{ name: 'DB_PASSWORD', value: '…' }` is one field, written as two. */
const PAIR_NAMES = ['key', 'name', 'variable', 'kpi', 'path'];
const PAIR_VALUES = new Set(['value', 'found', 'wanted']);

/** A smaller number says which key is meant, and is not one. */
const SMALLEST_SECRET = 256;

const isText = (value: unknown): value is string => typeof value === 'string';

function walkList(list: readonly unknown[], visitor: Visitor, name: string, isSecret: boolean): unknown[] {
  const [first, second] = list;
  if (!isSecret && list.length === 2 && isText(first) && isText(second) && /^[a-z:][\w' -]{0,60}$/i.test(first)) {
    const [field = first, value = second] = visitor.row([first, second]);
    return [visitor.text(field, name), walk(value, visitor, first, meaningOf(first).secret !== undefined)];
  }
  const items = !isSecret && list.length > 1 && list.every(isText) ? visitor.row(list) : list;
  return items.map((item) => walk(item, visitor, name, isSecret));
}

function walkObject(object: Readonly<Record<string, unknown>>, visitor: Visitor, isSecret: boolean): object {
  const isPair = Object.keys(object).some((key) => PAIR_VALUES.has(key));
  const pairName = isPair ? PAIR_NAMES.map((key) => object[key]).find(isText) : undefined;
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => {
      const name = PAIR_VALUES.has(key) ? (pairName ?? key) : key;
      const isAName = key === 'key' && isText(value) && (isPair || isConfigPath(value));
      const isAnIndex = typeof value === 'number' && value >= 0 && value < SMALLEST_SECRET;
      const isSecretData = object.kind === 'Secret' && /^(?:string)?data$/i.test(key);
      const holdsSecret =
        !isAnIndex && (isSecret || isSecretData || (!isAName && meaningOf(name).secret !== undefined));
      return [visitor.key(key), walk(value, visitor, name, holdsSecret)];
    }),
  );
}

/** Every value keeps its type, so that the result fits the schema of the original. */
export function walk(value: unknown, visitor: Visitor, name = '', isSecret = false): unknown {
  if (isText(value)) return isSecret ? visitor.secret(value) : visitor.text(value, name);
  if (typeof value === 'number') return isSecret ? 0 : visitor.number(value, name);
  if (typeof value !== 'object' || value === null) return value;
  return Array.isArray(value)
    ? walkList(value, visitor, name, isSecret)
    : walkObject(value as Record<string, unknown>, visitor, isSecret);
}
