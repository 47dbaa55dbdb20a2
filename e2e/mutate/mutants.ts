// Small faults, of the kinds that a slip of the hand makes.
import { parseAst } from 'vitest/node';

interface Span {
  readonly start: number;
  readonly end: number;
}

/** The source from `start` to `end` becomes `text`. */
export interface Mutant extends Span {
  readonly file: string;
  readonly text: string;
  /** An expression that runs whenever the change would. */
  readonly witness: Span;
}

/** An ESTree node, with the fields that some kinds have. */
interface Node extends Span {
  readonly type: string;
  readonly operator?: string;
  readonly value?: unknown;
  readonly name?: string;
  readonly test?: Node;
  readonly left: Node;
  readonly right: Node;
  readonly argument: Node;
  readonly arguments: readonly Node[];
  readonly expression: Node;
  readonly callee: Node;
  readonly object: Node;
  readonly property?: Node;
}

const OPERATORS: Readonly<Record<string, readonly string[]>> = {
  '===': ['!=='],
  '!==': ['==='],
  '<': ['>='],
  '<=': ['>'],
  '>': ['<='],
  '>=': ['<'],
  '+': ['-'],
  '-': ['+'],
  '*': ['/'],
  '/': ['*'],
};
const PAIRS = [
  ['some', 'every'],
  ['min', 'max'],
];

/** A template literal is a sentence or a key, and the tests assert values. Types do not run. */
const isSkipped = ({ type }: Node): boolean => type === 'TemplateLiteral' || /^TS(Type|Interface)/.test(type);

function* nodesIn(value: unknown): Generator<Node> {
  if (typeof value !== 'object' || value === null) return;
  if ('type' in value) {
    if (isSkipped(value as Node)) return;
    yield value as Node;
  }
  for (const child of Object.values(value)) yield* nodesIn(child);
}

export function mutantsOf(file: string, source: string): Mutant[] {
  const textOf = ({ start, end }: Node): string => source.slice(start, end);
  const change = ({ start, end }: Node, ...texts: readonly string[]): Mutant[] =>
    texts.map((text) => ({ file, start, end, text, witness: { start, end } }));

  const changesToCall = (call: Node): Mutant[] => {
    const [{ object, property }, [first]] = [call.callee, call.arguments];
    if (!property || !first) return [];
    const others = PAIRS.find((pair) => pair.includes(property.name ?? ''))?.filter((each) => each !== property.name);
    const changes = property.name === 'filter' ? change(call, textOf(object)) : change(property, ...(others ?? []));
    // Brackets around the call itself would cut an optional chain short.
    const { start, end } = first.type === 'SpreadElement' ? first.argument : first;
    return changes.map((mutant) => ({ ...mutant, witness: { start, end } }));
  };

  const changesTo = (node: Node): Mutant[] => {
    const { type, operator = '', value, test, left, right, argument, expression } = node;
    switch (type) {
      case 'BinaryExpression':
        return change(
          node,
          ...(OPERATORS[operator] ?? []).map((other) => `(${textOf(left)}) ${other} (${textOf(right)})`),
        );
      case 'LogicalExpression':
        return operator === '??' ? [] : change(node, `(${textOf(left)})`, `(${textOf(right)})`);
      case 'IfStatement':
      case 'ConditionalExpression':
        return change(test as Node, 'true', 'false');
      case 'UnaryExpression':
        return operator === '!' ? change(node, `Boolean(${textOf(argument)})`) : [];
      case 'Literal':
        return typeof value === 'boolean' ? change(node, `${!value}`) : [];
      case 'ExpressionStatement':
        return textOf(expression).startsWith('super(') ? [] : change(expression, 'undefined');
      case 'CallExpression':
        return changesToCall(node);
      default:
        return [];
    }
  };
  return [...nodesIn(parseAst(source, { lang: 'ts' }))].flatMap(changesTo);
}

export const applied = (source: string, { start, end, text }: Mutant): string =>
  source.slice(0, start) + text + source.slice(end);

/** The source as it is, but that it calls `reach` with a mutant's place in `mutants` wherever that would run. */
export function instrumented(file: string, source: string, mutants: readonly Mutant[]): string {
  const insertions = mutants.flatMap(({ file: own, witness: { start, end } }, place) =>
    own === file
      ? [
          { at: start, length: end - start, text: `(globalThis.reach(${place}), ` },
          { at: end, length: 0, text: ')' },
        ]
      : [],
  );
  // From the end backwards, and of two that begin together the inner one first.
  return insertions
    .sort((a, b) => b.at - a.at || a.length - b.length)
    .reduce((code, { at, text }) => code.slice(0, at) + text + code.slice(at), source);
}

export function describeMutant(source: string, { file, start, end, text }: Mutant): string {
  const brief = (code: string): string => code.replace(/\s+/g, ' ').slice(0, 90);
  return `${file}:${source.slice(0, start).split('\n').length}  ${brief(source.slice(start, end))}  →  ${brief(text)}`;
}
