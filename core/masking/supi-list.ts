// SUPIs of fifteen digits, one a line. An outage can hit millions, so none of them becomes a string of its own.
import { numberIn, type Pseudonyms, write } from './pseudonyms';

const DIGITS = 15;
const [FIRST_DIGIT, LINE] = ['imsi-'.length, 'imsi-'.length + DIGITS + 1];
const OTHER_LINE = /(?:^|\n)(?!imsi-\d{15}(?:\n|$))/;
const ZERO = 0x30;

export const isSupiList = (lines: string): boolean => !OTHER_LINE.test(lines);

/** An MSIN's key is its digits after a 1, which keeps its leading zeros. */
export const keyOfMsin = (msin: string): number => Number(`1${msin}`);

/** Their keys, in order. */
export function msinsIn(lines: string, pseudonyms: Pseudonyms): Float64Array {
  return numbersIn(lines, (digits) => numberIn(digits, pseudonyms.msinStart(digits), DIGITS, 10, 1)).sort();
}

/** In order. */
export function maskedList(lines: string, pseudonyms: Pseudonyms): string {
  const imsis = numbersIn(lines, (digits) => {
    pseudonyms.permute(digits, pseudonyms.msinStart(digits), 10);
    return numberIn(digits, 0, DIGITS, 10);
  }).sort();
  const bytes = Buffer.from(lines, 'latin1');
  for (let line = 0, at = FIRST_DIGIT; line < imsis.length; line++, at += LINE)
    write(imsis[line] as number, bytes, at, at + DIGITS, 10, ZERO);
  return bytes.toString('latin1');
}

function numbersIn(lines: string, numberFor: (digits: Uint8Array) => number): Float64Array {
  const [numbers, digits] = [new Float64Array((lines.length + 1) / LINE), new Uint8Array(DIGITS)];
  for (let line = 0; line < numbers.length; line++) {
    for (let at = 0; at < DIGITS; at++) digits[at] = lines.charCodeAt(line * LINE + FIRST_DIGIT + at) - ZERO;
    numbers[line] = numberFor(digits);
  }
  return numbers;
}

export function isAmong(sorted: Float64Array, key: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) < key) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === key;
}
