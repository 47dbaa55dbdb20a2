// Which of a shape's digits give the time of day, which the subscriber, and which can change how the line reads.
import { subscriberKey } from '../../protocols/identities';
import type { LogFormat } from '../format';
import { stir, stirAgain } from '../hash';
import { codeOf, SUCI } from '../identities';
import { heedsDigits, type Meaning } from '../meaning';
import type { Reading } from '../reading';

const ZERO = 48;
const TIME_OF_DAY = /(?<=[T ])\d\d:\d\d:\d\d(?:[.,](\d{1,15})(?!\d)|(?![.,]?\d))/;
/** Digits that are part of a word, as in `N2`, `upf1` and `0x`, and those that say what kind a SUCI is. */
const SPELLING = /(?<=[a-z])\d|\dx|suci-[\w-]+/gi;
const SUCIS = new RegExp(SUCI, 'gi');
/** The fields of a null-scheme SUCI that spell the IMSI: the MCC, the MNC and the MSIN. */
const IMSI_FIELDS = [2, 3, 7];
const SHORTEST_MSIN = 5;

export class Stencil {
  readonly hasSubscriber: boolean;
  private readonly fractionScale: number;

  private constructor(
    readonly format: LogFormat | undefined,
    /** The place of each word that holds a digit that matters, and then its mask. */
    private readonly words: Int32Array,
    /** -1 for a line with no stamp. */
    private readonly clock: number,
    private readonly fractionDigits: number,
    /** The places of the IMSI's digits, for each time that the line gives it. */
    private readonly imsis: readonly Int32Array[],
  ) {
    this.hasSubscriber = imsis.length > 0;
    this.fractionScale = Number(`1e${fractionDigits}`);
  }

  /** Undefined where the bytes do not spell out what was read, as when the stamp was given as a count of microseconds. */
  static of(line: Buffer, { parsed, entry, stamp, meaning, subscriber }: Reading): Stencil | undefined {
    const raw = line.toString('latin1');
    const matters = new Uint8Array(raw.length + 4);
    const mark = (text: string): number[] => {
      const [places, length] = [placesOf(line, text), Buffer.byteLength(text)];
      for (const at of places) matters.fill(1, at, at + length);
      return places;
    };
    for (const { 0: text, index } of raw.matchAll(SPELLING)) matters.fill(1, index, index + text.length);
    if (parsed.writer && mark(parsed.writer).length === 0) return undefined;
    if (heedsDigits(entry, parsed.format) && mark(entry.text).length === 0) matters.fill(1);
    const imsis = subscriber !== undefined && isOnlyAName(subscriber, meaning) ? imsisIn(line, raw, subscriber) : [];
    if (subscriber !== undefined && imsis.length === 0) matters.fill(1);

    let [clock, fractionDigits] = [-1, 0];
    if (stamp !== undefined) {
      const [[at, another], found] = [mark(stamp), TIME_OF_DAY.exec(stamp)];
      if (at === undefined || another !== undefined || !found) return undefined;
      [clock, fractionDigits] = [at + found.index, found[1]?.length ?? 0];
      matters.fill(0, clock, clock + found[0].length);
    }
    for (const places of imsis) for (const at of places) matters[at] = 0;
    return new Stencil(parsed.format, wordsOf(raw, matters), clock, fractionDigits, imsis);
  }

  /** Takes the digits that matter into both halves of a hash. */
  stirInto(hash: Int32Array, view: DataView, start: number): void {
    const { words } = this;
    let low = hash[0] as number;
    let high = hash[1] as number;
    for (let at = 0; at < words.length; at += 2) {
      const word = view.getInt32(start + (words[at] as number), true) & (words[at + 1] as number);
      low = stir(low, word);
      high = stirAgain(high, word);
    }
    hash[0] = low;
    hash[1] = high;
  }

  /** NaN for a line with no stamp. */
  timeAt(bytes: Buffer, start: number, midnight: number): number {
    if (this.clock === -1) return Number.NaN;
    const at = start + this.clock;
    const seconds = pairAt(bytes, at) * 3600 + pairAt(bytes, at + 3) * 60 + pairAt(bytes, at + 6);
    return midnight + seconds + numberAt(bytes, at + 9, this.fractionDigits) / this.fractionScale;
  }

  /** The IMSI's code, or 0 if the line gives two that differ. */
  subscriberAt(bytes: Buffer, start: number): number {
    let agreed = 0;
    for (const places of this.imsis) {
      let code = 1;
      for (let at = 0; at < places.length; at++)
        code = code * 10 + ((bytes[start + (places[at] as number)] as number) - ZERO);
      if (agreed !== 0 && code !== agreed) return 0;
      agreed = code;
    }
    return agreed;
  }
}

const pairAt = (bytes: Buffer, at: number): number =>
  ((bytes[at] as number) - ZERO) * 10 + (bytes[at + 1] as number) - ZERO;

function numberAt(bytes: Buffer, start: number, digits: number): number {
  let value = 0;
  for (let at = start; at < start + digits; at++) value = value * 10 + ((bytes[at] as number) - ZERO);
  return value;
}

function placesOf(line: Buffer, text: string): number[] {
  const places: number[] = [];
  for (let at = text === '' ? -1 : line.indexOf(text); at !== -1; at = line.indexOf(text, at + 1)) places.push(at);
  return places;
}

const placesFrom = (start: number, length: number): number[] => Array.from({ length }, (_, at) => start + at);

/** Whether it is an IMSI that is no part of anything else that was read, such as a file's name. */
function isOnlyAName(subscriber: string, meaning: Meaning | undefined): boolean {
  const msin = subscriber.slice(-SHORTEST_MSIN);
  return codeOf(subscriber) > 0 && !Object.values(meaning?.values ?? {}).some((value) => value?.includes(msin));
}

function imsisIn(line: Buffer, raw: string, supi: string): Int32Array[] {
  const digits = supi.slice('imsi-'.length);
  const whole = placesOf(line, digits).map((at) => placesFrom(at, digits.length));
  const inSucis = [...raw.matchAll(SUCIS)]
    .filter(([suci]) => subscriberKey(suci) === supi)
    .map(({ 0: suci, index }) =>
      [...suci.matchAll(/\w+/g)].flatMap((field, at) =>
        IMSI_FIELDS.includes(at) ? placesFrom(index + field.index, field[0].length) : [],
      ),
    );
  return [...whole, ...inSucis].map((places) => Int32Array.from(places));
}

function wordsOf(raw: string, matters: Uint8Array): Int32Array {
  const masks = new Map<number, number>();
  for (const { index } of raw.matchAll(/\d/g))
    if (matters[index]) masks.set(index & ~3, (masks.get(index & ~3) ?? 0) | (0xff << ((index & 3) * 8)));
  return Int32Array.from([...masks].flat());
}
