// One spelling for the rules to read, whichever way a text escapes or dresses its characters.
import { unescape as percentDecoded } from 'node:querystring';

const DISGUISES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours can stand between a name and its value.
  /(?<dress>(?:\x1b|\\u001b|\ufffd)\[[\d;]{0,20}m|<\/?(?:b|i|em|strong|mark|span|wbr)>)|%(?:25)?(?<percent>[2-7][0-9a-f])|(?<utf8>%(?:[cd][0-9a-f]|e[0-9a-f]%[89ab][0-9a-f])%[89ab][0-9a-f])|\\u(?!00[01])(?<hex>[0-9a-f]{4})|\\(?<control>[nrt])|&(?<entity>quot|apos|amp|lt|gt|nbsp|thinsp|ndash|shy|#[1-9]\d{1,4}|#x[0-9a-f]{2,4});|[^\x01-\x7f]/giu;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
const ENTITIES: Readonly<Record<string, string>> = {
  quot: '"',
  apos: "'",
  amp: '&',
  lt: '<',
  gt: '>',
  nbsp: ' ',
  thinsp: ' ',
  ndash: '-',
  shy: '',
};
const DIGIT = /\p{Nd}/u;
const LOOK_ALIKES: readonly (readonly [RegExp, string])[] = [
  [/[\p{Cf}\0]/u, ''],
  [/\p{Zs}/u, ' '],
  [/[\p{Pd}−·•]/u, '-'],
  [/[“”„«»]/u, '"'],
  [/[‘’]/u, "'"],
  [/⏎/u, '\n'],
  [/[→⇒➔➜]/u, '='],
];

export interface Spelling {
  readonly text: string;
  /** Where a position in `text` lies in the original. */
  originOf(position: number): number;
}

/** Unicode puts each script's digits in order, in runs of ten. */
function valueOfDigit(digit: string): number {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return (code - zero) % 10;
}

function plainCharacter(character: string): string {
  if (/^[ -~]$/.test(character)) return character;
  if (DIGIT.test(character)) return `${valueOfDigit(character)}`;
  return LOOK_ALIKES.find(([kind]) => kind.test(character))?.[1] ?? character.normalize('NFKD').charAt(0);
}

const numbered = (code: string): string => plainCharacter(String.fromCharCode(Number(code)));

function plainly({ 0: match, groups: { dress, percent, utf8, hex, control, entity } = {} }: RegExpExecArray): string {
  if (dress) return '';
  // Escaped, a space or an ampersand is part of a value, and must not end it.
  if (percent) return numbered(`0x${percent}`).replace(/[ &]/, '+');
  if (utf8) return plainCharacter(percentDecoded(utf8)).replace(' ', '+');
  if (hex) return numbered(`0x${hex}`);
  if (control) return CONTROLS[control] ?? match;
  if (entity) return ENTITIES[entity.toLowerCase()] ?? numbered(entity.replace('#', '0'));
  return plainCharacter(match);
}

export function plainSpelling(original: string): Spelling {
  if (original.search(DISGUISES) === -1) return { text: original, originOf: (position) => position };
  const origins = new Uint32Array(original.length + 1);
  let [text, from] = ['', 0];
  const append = (piece: string, origin: number): void => {
    for (let at = 0; at < piece.length; at++) origins[text.length + at] = origin + at;
    text += piece;
  };
  for (const match of original.matchAll(DISGUISES)) {
    append(original.slice(from, match.index), from);
    append(plainly(match), match.index);
    from = match.index + match[0].length;
  }
  append(original.slice(from), from);
  origins[text.length] = original.length;
  return { text, originOf: (position) => origins[position] ?? original.length };
}
