// Which phrases are worth trying on a line. One pass over its text tells, however many phrases there are.
import type { Level } from '../trace/lines';
import { anchorsOf, shortestOf } from './anchors';
import type { LogFormat, Phrase } from './format';
import { FORMATS } from './formats';
import { SYSTEM_PHRASES } from './system-phrases';

export const UNKNOWN: Readonly<Record<'error' | 'fatal', Phrase>> = {
  error: { match: /./, signal: 'error' },
  fatal: { match: /./, signal: 'crash', about: 'self', values: { unexplained: 'yes' } },
};

/** A phrase crosses from one thread to another as its place here. */
export const PHRASES: readonly Phrase[] = [
  ...new Set([...Object.values(UNKNOWN), ...SYSTEM_PHRASES, ...FORMATS.flatMap(({ phrases }) => phrases)]),
];

/** Anchors hold no digit, so lines that differ only in their digits hold the same ones. */
const NOT_A_DIGIT = /[ -/:-~]/;
/** An anchor is looked up by a hash of its last characters. */
const KEY_LENGTH = 6;
const KEY_SHIFT = Math.ceil(32 / KEY_LENGTH);
const KEY_BITS = 14;
const NONE: readonly Phrase[] = [];

const roll = (key: number, code: number): number => (key << KEY_SHIFT) ^ (code | 32);
const slotOf = (key: number): number => Math.imul(key, 0x9e3779b1) >>> (32 - KEY_BITS);

export class Phrasebook {
  private readonly anchors: readonly string[];
  /** For each slot, 0 or a place in `listed`. */
  private readonly slots = new Uint16Array(1 << KEY_BITS);
  private readonly listed: number[][] = [[]];
  /** The phrases with an anchor that is too short to look up, and a test for any of those. */
  private readonly terse: number[] = [];
  private readonly anyTerse: RegExp;

  constructor(private readonly phrases: readonly Phrase[]) {
    const anchors = phrases.map(({ match }) => anchorsOf(match, NOT_A_DIGIT).map((anchor) => anchor.toLowerCase()));
    this.anchors = anchors.flat();
    for (const [place, own] of anchors.entries()) {
      if (shortestOf(own) < KEY_LENGTH) this.terse.push(place);
      for (const anchor of own) if (anchor.length >= KEY_LENGTH) this.list(anchor, place);
    }
    const terse = this.anchors.filter(({ length }) => length < KEY_LENGTH);
    this.anyTerse = new RegExp(terse.map((anchor) => anchor.replace(/\W/g, '\\$&')).join('|') || '(?!)', 'i');
  }

  /** Every phrase that matches is among these, in its order. */
  candidatesFor(text: string): readonly Phrase[] {
    let places = this.anyTerse.test(text) ? this.terse : undefined;
    const { slots } = this;
    for (let at = 0, key = 0; at < text.length; at++) {
      key = roll(key, text.charCodeAt(at));
      const listed = slots[slotOf(key)] as number;
      if (listed !== 0) places = merged(places, this.listed[listed] as number[]);
    }
    return places?.map((place) => this.phrases[place] as Phrase) ?? NONE;
  }

  /** False if no phrase can match this text, nor any that differs from it only in digits. */
  mayKnow(text: string): boolean {
    const lower = text.toLowerCase();
    return this.anchors.some((anchor) => lower.includes(anchor));
  }

  private list(anchor: string, place: number): void {
    const slot = slotOf([...anchor].reduce((key, character) => roll(key, character.charCodeAt(0)), 0));
    this.slots[slot] ||= this.listed.push([]) - 1;
    this.listed[this.slots[slot] as number]?.push(place);
  }
}

function merged(some: number[] | undefined, more: number[]): number[] {
  return some ? [...some, ...more].sort((a, b) => a - b) : more;
}

const books = {
  quiet: new Map<LogFormat | undefined, Phrasebook>(),
  all: new Map<LogFormat | undefined, Phrasebook>(),
};

/** A format's phrases and then the system's. At info level, only the quiet ones. */
export function phrasebookOf(format: LogFormat | undefined, level: Level): Phrasebook {
  const shelf = level === 'info' ? books.quiet : books.all;
  let book = shelf.get(format);
  if (!book) {
    const phrases = [...(format?.phrases ?? []), ...SYSTEM_PHRASES];
    book = new Phrasebook(phrases.filter(({ quiet }) => quiet || level !== 'info'));
    shelf.set(format, book);
  }
  return book;
}
