// Made-up identities and secrets, in generated spellings.
import * as fc from 'fast-check';

export interface Plant {
  readonly text: string;
  /** The digits of an identity, or a secret as it is. */
  readonly core: string;
}

const oneOf = fc.constantFrom;
/** A generator's liking for edge cases would give runs of zeros, which any output holds. */
const random = (alphabet: string, length: number): fc.Arbitrary<string> =>
  fc.noBias(fc.string({ unit: oneOf(...alphabet), minLength: length, maxLength: length }));
const digits = (length: number): fc.Arbitrary<string> => random('0123456789', length);
const joined = (...parts: fc.Arbitrary<string>[]): fc.Arbitrary<string> =>
  fc.tuple(...parts).map((all) => all.join(''));

const number = fc.oneof(
  joined(oneOf('99970', '00101', '310410'), digits(9), digits(1)).map((imsi) => imsi.slice(0, 15)),
  joined(oneOf('447', '491', '07', '0033', '86'), digits(9)),
  joined(oneOf('2', '4', '6', '9'), digits(9)),
  joined(oneOf('35'), digits(14)),
  joined(oneOf('8944'), digits(15)),
);

const inGroups = (whole: string, sizes: readonly number[], gap: string): string => {
  let from = 0;
  const groups = sizes.map((size) => {
    from += size;
    return whole.slice(from - size, from);
  });
  return [...groups, whole.slice(from)].filter(Boolean).join(gap);
};

const identity = (labels: readonly string[], gaps: readonly string[]): fc.Arbitrary<Plant> =>
  fc
    .tuple(oneOf(...labels), number, fc.array(fc.integer({ min: 2, max: 5 }), { maxLength: 5 }), oneOf(...gaps))
    .map(([label, core, sizes, gap]) => ({ text: label + inGroups(core, sizes, gap), core }));

const NAMES = 'password passwd pwd pass passphrase secret token api-key psk credentials community'.split(' ');
const STYLES: readonly ((words: string) => string)[] = [
  (words) => words,
  (words) => words.toUpperCase().replaceAll('-', '_'),
  (words) => words.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
  (words) => words.replaceAll('-', '.'),
];

export const secretName: fc.Arbitrary<string> = fc
  .tuple(oneOf('', 'db-', 'mysql-root-', 'x-nrf-'), oneOf(...NAMES), oneOf(...STYLES))
  .map(([owner, name, style]) => style(owner + name));

/** Letters alone have no form to be known by, so only their name or their place can give them away. */
const word = random('ghjkmnpqrstvwxyz', 10);
const withDigit = joined(word, digits(1), oneOf('Q', 'z'));

type Setting = (name: string, value: string) => string;

const SETTINGS: readonly Setting[] = [
  (name, value) => `${name}=${value}`,
  (name, value) => `${name}: ${value}`,
  (name, value) => `- ${name} ........: ${value}`,
  (name, value) => `${name} = "${value}";`,
  (name, value) => `'${name}' => '${value}',`,
  (name, value) => `--${name} '${value}'`,
  (name, value) => `<${name}>${value}</${name}>`,
  (name, value) => JSON.stringify({ user: 'a', [name]: value }),
  (name, value) => JSON.stringify({ [name]: [value] }),
  (name, value) => JSON.stringify({ body: JSON.stringify({ [name]: value }) }),
  (name, value) => JSON.stringify({ name, value }),
  (name, value) => `GET /x?${name}=${encodeURIComponent(value)}&a=b`,
  (name, value) => `GET /x?q=${encodeURIComponent(JSON.stringify({ [name]: value }))}`,
  (name, value) =>
    JSON.stringify([
      { value: 1, name: 'a' },
      { value, name },
    ]),
  (name, value) => `<name>${name}</name><value>${value}</value>`,
  (_, value) => `the password is ${value}`,
  (_, value) => `neighbor 192.0.2.2 password encrypted ${value}`,
  (_, value) => `mongodb://admin:${value.replaceAll(' ', '%20')}@db:27017/open5gs`,
  (_, value) => `mongosh --host db -u root -p '${value}'`,
];
const BLOCKS: readonly Setting[] = [
  (name, value) => `${name}: |\n  ${value}`,
  (name, value) => `${name}:\n  - ${value}`,
  (name, value) => `- name: ${name}\n  value: ${value}`,
  (name, value) => `user,${name}\nroot,"${value}"`,
];

const secret = (settings: readonly Setting[]): fc.Arbitrary<Plant> =>
  fc
    .tuple(secretName, oneOf('', 'two ', 'p@', 'a/b,', '#;', '$!'), fc.oneof(word, withDigit), oneOf(...settings))
    .map(([name, start, core, setting]) => ({ text: setting(name, start + core), core }));

const key = fc
  .tuple(oneOf('', 'K ', 'opc=', 'got '), random('0123456789abcdef', 28), oneOf(2, 4, 8, 32), oneOf(' ', '-'))
  .map(([label, hex, size, gap]) => ({ text: label + inGroups(`4b${hex}e7`, Array(16).fill(size), gap), core: hex }));

const IN_PROSE = identity(
  ['', '+', 'customer ', 'IMSI ', 'msisdn-', 'tel:+', '"imei":"', 'ICCID=', 'sub', 'line ', 'supi%3D'],
  ['', ' ', '-', '.', '/', '_', ' - ', '\u00a0', '\u2011', '%20', ';', "'", '&nbsp;', '&#160;', '\\u00a0', '%C2%A0'],
);

/** Fits in one line. */
export const inLine: fc.Arbitrary<Plant> = fc.oneof(IN_PROSE, secret(SETTINGS), secret(SETTINGS), key);
export const inText: fc.Arbitrary<Plant> = fc.oneof(inLine, inLine, secret(BLOCKS));
/** Fits in the name of a file, an incident or a target. */
export const inName: fc.Arbitrary<Plant> = fc.oneof(
  identity(['', 'msisdn_', 'imsi-', 'ticket-', 'ue'], ['', '-', '_', '.']),
  fc.tuple(oneOf('password-', 'db_pass_', 'token.'), withDigit).map(([name, core]) => ({ text: name + core, core })),
);
export const asNumber: fc.Arbitrary<Plant> = joined(oneOf('447', '4917', '99970'), digits(9)).map((core) => ({
  text: core,
  core,
}));
export const asValue: fc.Arbitrary<Plant> = word.map((core) => ({ text: core, core }));

/** Those of which the end is still there, however it is grouped or escaped. The start of an IMSI is its network's. */
export function survivors(output: string, plants: readonly Plant[]): string[] {
  const squeezed = output.replace(/%20|%C2%A0|&(?:amp;)?(?:nbsp|#160);|\\u00a0|[^a-z\d]/gi, '');
  return plants.filter(({ core }) => squeezed.includes(core.slice(-9))).map(({ text }) => text);
}
