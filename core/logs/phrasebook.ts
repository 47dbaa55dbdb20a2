// Which phrases are worth trying on a line. One pass over its text tells, however many phrases there are.
import type { Level } from '../trace/lines';
import { anchorsOf, shortestOf } from './anchors';
import type { LogFormat } from './format';
import { FORMATS } from './formats';
import { loosened } from './loosened';
import type { Phrase } from './phrase';
import { VOCABULARY } from './vocabulary';
import { UNKNOWN } from './vocabulary/levels';

/** A phrase crosses from one thread to another as its place here. */
export const PHRASES: readonly Phrase[] = [
  ...new Set([...Object.values(UNKNOWN), ...VOCABULARY, ...FORMATS.flatMap(({ phrases }) => phrases)]),
];

/** Anchors and texts are compared without these, so lines that differ only in digits or spacing hold the same anchors. */
const SKIPPED = /[\d\s_-]/;
const IS_SKIPPED = Uint8Array.from({ length: 128 }, (_, code) => Number(SKIPPED.test(String.fromCharCode(code))));
const ALL_SKIPPED = new RegExp(SKIPPED, 'g');
const squeezed = (text: string): string => text.replace(ALL_SKIPPED, '').toLowerCase();
/** An anchor is looked up by a hash of its last characters. */
const KEY_LENGTH = 6;
const KEY_SHIFT = Math.ceil(32 / KEY_LENGTH);
const KEY_BITS = 16;

const roll = (key: number, code: number): number => (key << KEY_SHIFT) ^ (code | 32);
const slotOf = (key: number): number => Math.imul(key, 0x9e3779b1) >>> (32 - KEY_BITS);

/** A phrase, ready to be tried. */
export class Candidate {
  private static readonly known = new Map<Phrase, Candidate>();
  readonly anchors: readonly string[];
  private loose: RegExp | undefined;

  private constructor(readonly phrase: Phrase) {
    this.anchors = anchorsOf(phrase.match, /[ -~]/).map(squeezed);
  }

  static of(phrase: Phrase): Candidate {
    const candidate = Candidate.known.get(phrase) ?? new Candidate(phrase);
    Candidate.known.set(phrase, candidate);
    return candidate;
  }

  get pattern(): RegExp {
    this.loose ??= loosened(this.phrase.match);
    return this.loose;
  }
}

const NONE: readonly Candidate[] = [];

export class Phrasebook {
  private readonly candidates: readonly Candidate[];
  /** For each slot, 0 or a place in `listed`. */
  private readonly slots = new Uint16Array(1 << KEY_BITS);
  private readonly listed: number[][] = [[]];
  /** The phrases with an anchor that is too short to look up, and a test for any of those. */
  private readonly terse: number[] = [];
  private readonly anyTerse: RegExp;

  constructor(phrases: readonly Phrase[]) {
    this.candidates = phrases.map(Candidate.of);
    for (const [place, { anchors }] of this.candidates.entries()) {
      if (shortestOf(anchors) < KEY_LENGTH) this.terse.push(place);
      for (const anchor of anchors) if (anchor.length >= KEY_LENGTH) this.list(anchor, place);
    }
    const terse = this.candidates.flatMap(({ anchors }) => anchors).filter(({ length }) => length < KEY_LENGTH);
    const spelled = terse.map((anchor) =>
      [...anchor].map((each) => each.replace(/\W/, '\\$&')).join(`${SKIPPED.source}*`),
    );
    this.anyTerse = new RegExp(spelled.join('|') || '(?!)', 'i');
  }

  /** Every phrase that matches is among these, in its order. */
  candidatesFor(text: string): readonly Candidate[] {
    let places = this.anyTerse.test(text) ? this.terse : undefined;
    const { slots } = this;
    for (let at = 0, key = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code < IS_SKIPPED.length && IS_SKIPPED[code] === 1) continue;
      key = roll(key, code);
      const listed = slots[slotOf(key)] as number;
      if (listed !== 0) places = merged(places, this.listed[listed] as number[]);
    }
    return places?.map((place) => this.candidates[place] as Candidate) ?? NONE;
  }

  /** False if no phrase can match this text, nor any that differs from it only in digits. */
  mayKnow(text: string): boolean {
    const letters = squeezed(text);
    return this.candidatesFor(text).some(({ anchors }) => anchors.some((anchor) => letters.includes(anchor)));
  }

  private list(anchor: string, place: number): void {
    const slot = slotOf([...anchor].reduce((key, character) => roll(key, character.charCodeAt(0)), 0));
    this.slots[slot] ||= this.listed.push([]) - 1;
    const places = this.listed[this.slots[slot] as number] as number[];
    if (!places.includes(place)) places.push(place);
  }
}

function merged(some: number[] | undefined, more: number[]): number[] {
  if (!some) return more;
  const added = more.filter((place) => !some.includes(place));
  return added.length === 0 ? some : some.concat(added).sort((a, b) => a - b);
}

const books = {
  quiet: new Map<LogFormat | undefined, Phrasebook>(),
  all: new Map<LogFormat | undefined, Phrasebook>(),
};

/** A format's phrases, the shared vocabulary, and then the format's vague ones. At info level, only the quiet ones. */
export function phrasebookOf(format: LogFormat | undefined, level: Level | undefined): Phrasebook {
  const shelf = level === 'info' ? books.quiet : books.all;
  let book = shelf.get(format);
  if (!book) {
    const own = format?.phrases ?? [];
    const phrases = [...own.filter(({ vague }) => !vague), ...VOCABULARY, ...own.filter(({ vague }) => vague)];
    book = new Phrasebook(phrases.filter(({ quiet }) => quiet || level !== 'info'));
    shelf.set(format, book);
  }
  return book;
}
