// Files whose lines are not their bytes. A trace keeps such a file as it is, and the text taken out of it in its index.
import { readAt } from '../lines';
import type { Container } from './container';
import { csv } from './csv';
import { json } from './json';
import { markdown } from './markdown';
import { decoded, encodingOf, hasLoneReturns, linesOf } from './text';

export const HEAD_BYTES = 64 * 1024;

const CONTAINERS: readonly Container[] = [json, csv, markdown];

/** The first lines of a file, whatever its encoding and its line ends. */
export function headLines(head: Buffer): string[] {
  const text = new TextDecoder(encodingOf(head)).decode(head);
  return [...linesOf([text], hasLoneReturns(text))];
}

export function containerOf(head: readonly string[]): Container | undefined {
  return CONTAINERS.find((container) => container.holds(head));
}

/** A log's lines, each where it stands in its file. Undefined for plain UTF-8, whose bytes serve as they are. */
export function containedLines(path: string): Iterable<string> | undefined {
  const head = readAt(path, 0, Buffer.allocUnsafe(HEAD_BYTES));
  const [encoding, container] = [encodingOf(head), containerOf(headLines(head))];
  const endsInReturns = hasLoneReturns(new TextDecoder(encoding).decode(head));
  if (encoding === 'utf-8' && !endsInReturns && !container) return undefined;
  const lines = linesOf(decoded(path, encoding), endsInReturns);
  return container ? container.linesOf(lines) : lines;
}
