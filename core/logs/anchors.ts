// Text that a pattern cannot match without. Looking for that is far quicker than running the pattern.
import { type AST, parseRegExpLiteral } from '@eslint-community/regexpp';

/**
 * Some texts of which every match holds at least one. Each is made of characters that are `usable`, and
 * is as long as can be. It is `['']` for a pattern that requires no such text.
 */
export function anchorsOf(pattern: RegExp, usable: RegExp): string[] {
  return ofAny(parseRegExpLiteral(pattern).pattern.alternatives, usable);
}

export const shortestOf = (anchors: readonly string[]): number => Math.min(...anchors.map(({ length }) => length));

function ofAny(alternatives: readonly AST.Alternative[], usable: RegExp): string[] {
  const anchors = alternatives.flatMap((alternative) => ofSequence(alternative, usable));
  return anchors.includes('') ? [''] : anchors;
}

function ofSequence({ elements }: AST.Alternative, usable: RegExp): string[] {
  let [best, literal] = [[''], ''];
  for (const element of elements) {
    const character = element.type === 'Character' ? String.fromCodePoint(element.value) : '';
    literal = usable.test(character) ? literal + character : '';
    const anchors = literal === '' ? ofGroup(element, usable) : [literal];
    if (shortestOf(anchors) > shortestOf(best)) best = anchors;
  }
  return best;
}

function ofGroup(element: AST.Element, usable: RegExp): string[] {
  if (element.type === 'Quantifier' && element.min > 0) return ofGroup(element.element, usable);
  // `(?i:…)` changes how its text is matched.
  if (element.type === 'Group' && element.modifiers) return [''];
  return element.type === 'Group' || element.type === 'CapturingGroup' ? ofAny(element.alternatives, usable) : [''];
}
