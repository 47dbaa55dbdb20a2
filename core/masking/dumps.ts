// Dumps hold identities and keys in every binary form, so none leaves.
import { type Claim, claimOn, matchesOf, REMOVED } from './redaction';

const BYTE = String.raw`(?:0x|\\x|f{6})?[\da-f]{1,2}`;
const TEXT_COLUMN = String.raw`(?:(?: {2}| \|)[^\n\0]*)?`;
const hasLetter = (dump: string): boolean => /[a-fx]/i.test(dump) && /\d/.test(dump);

const DUMPS: readonly (readonly [RegExp, (dump: string) => boolean])[] = [
  // After an offset, and with the same bytes as text beside them.
  [/(?<![\w.:/-])(?:0x)?0[\da-f]{2,6}0(?:: {1,4}| {2,4})[\da-f]{2,8}\b[^\n\0]*/gi, () => true],
  [
    new RegExp(String.raw`(?<![\w.])${BYTE}(?:(?:, ?|[ :.-]|(?=\\x))${BYTE}(?!\w)){3,4096}`, 'gi'),
    (dump) => hasLetter(dump) || dump.split(/\W+/).length > 10,
  ],
  [new RegExp(String.raw`(?<![\w.])[\da-f]{2}(?: {1,2}[\da-f]{2}(?!\w)){15,4096}${TEXT_COLUMN}`, 'gi'), () => true],
  [/(?<![\w.])\d{1,3}(?:(?:, ?| )\d{1,3}(?![\w.])){7,4096}/g, (dump) => /\d{3}/.test(dump)],
  [
    /(?<![a-z\d])[\da-f]{4,8}(?:[ :._-][\da-f]{2,8}(?![a-z\d])){1,4096}/gi,
    (dump) => hasLetter(dump) && dump.length > 16,
  ],
  // From sixteen digits on, hex is a key, a vector or a message.
  [/(?:0x)?[\da-f]{16,}/gi, (dump) => !/^[a-f]{0,3}\d{13,22}[a-f]?$/i.test(dump)],
];

export function dumpsIn(text: string): Claim[] {
  return DUMPS.flatMap(([form, isDump]) =>
    matchesOf(form, text)
      .filter(([dump]) => isDump(dump))
      .map((match) => claimOn(match, REMOVED)),
  );
}
