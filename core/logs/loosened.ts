// Releases change a message's case and spacing far more often than its words.
import { type AST, parseRegExpLiteral, visitRegExpAST } from '@eslint-community/regexpp';

/** It is taken whole and is bounded. Two free ones around `\S+` would take cubic time on a row of dashes. */
const GAP = String.raw`[\s_-]{0,16}(?![\s_-])`;
/** Neither end of a match may lie between two letters. */
const WORD_EDGE = '(?!(?<=[a-z])[a-z])';

const literalOf = (element: AST.Element | undefined): string =>
  element?.type === 'Character' ? String.fromCodePoint(element.value) : '';

/**
 * The pattern in any case and as whole words. A space, `_` or `-` in it stands for a few of those, or none. They
 * may also part the words of `CamelCase`, or come between a word and a bracket or a colon.
 */
export function loosened(pattern: RegExp): RegExp {
  const literal = parseRegExpLiteral(pattern);
  const edits: [start: number, end: number, text: string][] = [];
  visitRegExpAST(literal, {
    onAlternativeEnter({ elements }) {
      for (const [at, element] of elements.entries()) {
        const [before, here] = [literalOf(elements[at - 1]), literalOf(element)];
        if (/[ _-]/.test(here)) edits.push([element.start, element.end, /[ _-]/.test(before) ? '' : GAP]);
        else if (/^[a-z][A-Z]|^[a-zA-Z][[(:]/.test(before + here)) edits.push([element.start, element.start, GAP]);
      }
    },
  });
  const source = edits
    .sort((a, b) => b[0] - a[0])
    .reduce((text, [start, end, gap]) => text.slice(0, start) + gap + text.slice(end), `/${pattern.source}`);
  return new RegExp(`${WORD_EDGE}(?:${source.slice(1)})${WORD_EDGE}`, 'i');
}
