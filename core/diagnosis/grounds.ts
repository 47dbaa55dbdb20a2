// What a hypothesis rests on, and the one rule that turns that into a confidence.
import type { Item } from './scene';

/** The kinds of ground for a hypothesis, the firmest first. The first three are direct evidence. */
export const FOR = [
  /** The element says so itself. */
  'stated',
  /** It shows at the element, on the wire or in a peer's log. */
  'shown',
  /** The same works for others, or worked before. */
  'contrast',
  /** The evidence fits it best, without showing it. */
  'fits',
  /** A cause code, or where an error stands, and nothing more. */
  'position',
] as const;
/** `unseen`: what would settle it is not in the evidence. */
export const BASES = [...FOR, 'against', 'unseen'] as const;
export type Basis = (typeof BASES)[number];

export const BASIS_LABELS: Readonly<Record<Basis, string>> = {
  stated: 'Stated',
  shown: 'Shown',
  contrast: 'By contrast',
  fits: 'Fits',
  position: 'Hint',
  against: 'Against',
  unseen: 'Not seen',
};

export interface Ground {
  readonly basis: Basis;
  readonly text: string;
  readonly items: readonly Item[];
}

/** A ground that cites nothing is none, so a family can list one without first asking whether it holds. */
export function ground(
  basis: Exclude<Basis, 'unseen'>,
  text: string,
  items: Item | readonly Item[] | false | undefined,
): Ground[] {
  const cited = items ? [items].flat() : [];
  return cited.length > 0 ? [{ basis, text, items: cited }] : [];
}

/** What a program says of itself proves little while nothing tells which element it is. */
export function ownWord(nf: string | null, text: string, items: readonly Item[]): Ground[] {
  return nf === null
    ? [...ground('position', text, items), ...unseen('Which element wrote it.')]
    : ground('stated', text, items);
}

export function unseen(text: string, isSo = true): Ground[] {
  return isSo ? [{ basis: 'unseen', text, items: [] }] : [];
}

export interface Rival {
  readonly nf: string | null;
  readonly summary: string;
  readonly lost_because: string;
  /** With none, it is left open. */
  readonly refutedBy: readonly Item[];
}

export function rival(
  nf: string | null,
  summary: string,
  lost_because: string,
  refutedBy: readonly Item[] = [],
): Rival {
  return { nf, summary, lost_because, refutedBy };
}

const has = (grounds: readonly Ground[], ...bases: readonly Basis[]): boolean =>
  grounds.some(({ basis }) => bases.includes(basis));

/** The place in `FOR` of its firmest ground. One that has something against it, or nothing for it, comes after them all. */
export function firmnessOf(grounds: readonly Ground[]): number {
  const place = FOR.findIndex((basis) => has(grounds, basis));
  return place === -1 || has(grounds, 'against') ? FOR.length : place;
}

/** More than a position speaks for it, and nothing against it. */
export function isCredible(grounds: readonly Ground[]): boolean {
  return firmnessOf(grounds) < FOR.indexOf('position');
}

export function confidenceOf(grounds: readonly Ground[], rivals: readonly Rival[]): 'high' | 'medium' | 'low' {
  if (!isCredible(grounds)) return 'low';
  const isDirect = has(grounds, 'stated', 'shown', 'contrast') && !has(grounds, 'unseen');
  return isDirect && rivals.every(({ refutedBy }) => refutedBy.length > 0) ? 'high' : 'medium';
}
