// The expressions of `conditions` and of a signature's `logic`: comparisons, and, or, not, and brackets.
import { Escalation, type Value } from './values';

const TOKEN = /\s*(\(|\)|[=!<>]=|[<>]|"[^"]*"|'[^']*'|-?\d+(?:\.\d+)?(?![\w.])|[A-Za-z_][\w.]*)/gy;
const OPERATORS = { '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' } as const;
const CONSTANTS: Readonly<Record<string, Value>> = { true: true, false: false, none: null, default: true };

type Expression = (named: (name: string) => Value) => Value;

const isNumeric = (value: Value): boolean =>
  typeof value === 'number' || (typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value));

export function compare(left: Value, operator: (typeof OPERATORS)[keyof typeof OPERATORS], right: Value): boolean {
  const areNumbers = isNumeric(left) && isNumeric(right);
  if (operator === 'eq' || operator === 'ne') {
    const hasBoolean = typeof left === 'boolean' || typeof right === 'boolean';
    const same = areNumbers
      ? Number(left) === Number(right)
      : hasBoolean
        ? String(left).toLowerCase() === String(right).toLowerCase()
        : left === right;
    return same === (operator === 'eq');
  }
  if (!areNumbers)
    throw new Escalation(`${JSON.stringify(left)} and ${JSON.stringify(right)} cannot be compared as numbers.`);
  const [a, b] = [Number(left), Number(right)];
  return { lt: a < b, le: a <= b, gt: a > b, ge: a >= b }[operator];
}

/** Throws a `SyntaxError` for anything else. `and` and `or` stop as soon as they know, as in Python. */
export function parseExpression(source: string): Expression {
  const matches = [...source.trimEnd().matchAll(TOKEN)];
  const tokens = matches.map(([, token = '']) => token);
  const fail = (): never => {
    throw new SyntaxError(`${JSON.stringify(source)} is not a condition that can be read`);
  };
  const take = (word: string): boolean => tokens[0]?.toLowerCase() === word && tokens.shift() !== undefined;

  const operand = (): Expression => {
    if (take('(')) {
      const inner = either();
      return take(')') ? inner : fail();
    }
    const token = tokens.shift() ?? fail();
    if (/^["']/.test(token)) return () => token.slice(1, -1);
    if (/^-?\d/.test(token)) return () => Number(token);
    if (Object.hasOwn(CONSTANTS, token.toLowerCase())) return () => CONSTANTS[token.toLowerCase()] ?? null;
    return /^\w/.test(token) ? (named) => named(token) : fail();
  };
  const comparison = (left: Expression): Expression => {
    const operator = Object.entries(OPERATORS).find(([symbol]) => take(symbol))?.[1];
    if (!operator) return left;
    const right = operand();
    const rest = comparison(right);
    return (named) => compare(left(named), operator, right(named)) && (rest === right || rest(named));
  };
  const negation = (): Expression => {
    if (!take('not')) return comparison(operand());
    const inner = negation();
    return (named) => !inner(named);
  };
  const chain = (word: string, part: () => Expression, holds: 'every' | 'some'): Expression => {
    const parts = [part()];
    while (take(word)) parts.push(part());
    return parts.length === 1 ? (parts[0] as Expression) : (named) => parts[holds]((each) => each(named));
  };
  const either = (): Expression => chain('or', () => chain('and', negation, 'every'), 'some');

  const expression = either();
  return tokens.length > 0 || matches.map(([whole]) => whole).join('') !== source.trimEnd() ? fail() : expression;
}
