// One spelling for the rules to read, whichever way a text escapes or dresses its characters.

const DISGUISES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours can stand between a name and its value.
  /%(?:25)?(?<percent>[2-7][0-9a-f])|\\u00(?<unicode>[2-7][0-9a-f])|\\(?<control>[nrt])|&(?<entity>quot|apos|amp|lt|gt|#[3-9]\d|#x[2-7][0-9a-f]);|(?:\x1b|\\u001b|\ufffd)\[[\d;]{0,20}m|[^\x01-\x7f]/giu;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
const ENTITIES: Readonly<Record<string, string>> = { quot: '"', apos: "'", amp: '&', lt: '<', gt: '>' };
const DIGIT = /\p{Nd}/u;
const LOOK_ALIKES: readonly (readonly [RegExp, string])[] = [
  [/[\p{Cf}\0]/u, ''],
  [/\p{Zs}/u, ' '],
  [/[\p{Pd}−·•]/u, '-'],
  [/[“”„«»]/u, '"'],
  [/[‘’]/u, "'"],
  [/⏎/u, '\n'],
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

function plainly({ 0: match, groups: { percent, unicode, control, entity } = {} }: RegExpExecArray): string {
  // Escaped, a space or an ampersand is part of a value, and must not end it.
  if (percent) return String.fromCharCode(Number.parseInt(percent, 16)).replace(/[ &]/, '+');
  if (unicode) return String.fromCharCode(Number.parseInt(unicode, 16));
  if (control) return CONTROLS[control] ?? match;
  if (entity) return ENTITIES[entity.toLowerCase()] ?? String.fromCharCode(Number(entity.replace('#', '0')));
  if (match.endsWith('m')) return '';
  if (DIGIT.test(match)) return `${valueOfDigit(match)}`;
  return LOOK_ALIKES.find(([kind]) => kind.test(match))?.[1] ?? match.normalize('NFKD').charAt(0);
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
