// Whatever follows a name that sounds secret, to the end of its value.
import { isConfigPath, isDistinctive, isNoSecret, type Meaning, meaningOf } from './names';
import { claimOn, matchAt, matchesOf } from './redaction';
import { blockAfter, type Extent, shellWordAt, valueAt } from './values';

export interface Secrets {
  readonly values: Extent[];
  /** Lines of a block, which say nothing of being secret when they are quoted alone. */
  readonly lines: Extent[];
}

const NAME = /pass (?:word|phrase|code)\b|[a-z](?:[\w.-]*\w)?/gi;
const WHOSE = String.raw`(?: ?\([^()\n]{1,30}\)|\[[\d:]{1,4}\](?= {0,3}[:=[])| (?:for|of|on)(?: (?:[a-z_'\x22@.-]{1,60}|\S{1,40}@[^\s:]{1,60})){1,4}?| (?:value|code|hex|string|hash|used|given))??`;
const ASSIGNMENT = new RegExp(
  String.raw`\*{0,2}(?:\\{0,7}["'\x60]\]?)?${WHOSE}[ \t.]{0,80}(?:=>|:=|->|==?|:(?!:)|(?<=["']),(?= ?["'][^\n]{0,200}["']\)))(?:\*\* )?[ \t]*|(?:\[[\d:]{1,4}\])? {0,3}(?=\[)`,
  'iy',
);
const LINK = new RegExp(
  String.raw`["'\x60*]{0,2}${WHOSE}(?:[ \t]+(?:is|was|are|to|as|now|still|set|reset|changed|has been|should be|--?)(?=[\s:])){1,6}:?[ \t]*|[ \t]+(?=\S)|\((?=["']|[^\s)]{4,200}\))`,
  'iy',
);
/** The words that make a sentence about a secret, where any other word is taken for the secret itself. */
const PROSE =
  /(?:a|an|the|and|or|at|in|on|of|for|by|with|that|which|but|if|when|not|no|has|have|had|does|did|do|must|should|may|will|can|cannot|could|be|been|being|it|its|wrong|right|correct(?! [a-z])|invalid|incorrect|valid|missing|empty|expired|expires|required|needed|rejected|refused|accepted|failed|failure|error|mismatch|differs?|unknown|changed|reset|rotated|stored|kept|used|authentication|verification|validation|request|response|file)(?=[\s,.:;)]|$)|[|(]|\d{1,10}:\d{1,5}(?!\S)/iy;
/** With a router's number for the kind of encryption, and any further groups of hex. */
const KEY_LIKE =
  /(?:\d{1,3} )?(?:(?:md5|sha\d*) )?(?:\d )?(?=[^\s\d]{0,60}\d)[^\s,;()]{4,}(?: [0-9a-f]{2,8}\b){0,64}/iy;
const PAIRED_VALUE = /\\{0,7}["']?,?[\s\ufffd+-]{0,80}\\{0,7}["']?value\\{0,7}["']?\s{0,8}[:=][ \t]*/iy;
const PAIRED_ELEMENT = /<\/(?:name|key)>\s{0,80}<(?:value|string)>[^<]*/iy;
/** The same pair with its value first. A dash or a brace between them would begin another pair. */
const VALUE_BEFORE =
  /\bvalue\\*["']? ?[:=] ?(?<value>(?:(?!\bvalue\b)[^\n]){1,200}?),?\s{0,80}\\*["']?name\\*["']? ?[:=] ?\\*["']?$/di;
const LONGEST_PAIR = 300;
/** MySQL says whether there was a password, Kubernetes names a Secret, BGP passes communities on, and a step fails. */
const NO_VALUE =
  /(?<=using password): (?:YES|NO)\)|(?<=\bsecrets?) \\?"[a-z\d.-]{1,253}\\?" not found|(?<=\bsend-community) |(?<=\b(?:auth|login)): (?:failed|cannot|unable) /iy;
/** One word that ends its clause. "The password is malformed" does not give it. */
const LONE_WORD = String.raw`(?<value>[^\s,;"'()[\]{}]{4,200})(?<!(?:ed|ing|able)\.?)(?=[,;)]|(?<=\.) |[ \t]*(?:[\r\n]|$))`;
/** As in "the password in the vault is …", `[password] …` and "the password's …". */
const STATED = new RegExp(
  String.raw`(?:\b(?:is|was|be|word|(?:changed|set|reset|updated) to) |: |(?<=\w), |^(?:'s |(?![.,;] )[^\w\s/]{1,4} ?))${LONE_WORD}`,
  'gi',
);
const GLUED =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|api[-_]?key)[-_.+/](?:is[-_+])?(?<value>[^\s/"'.:=,]{1,200})/gi;
const KUBERNETES_SECRET = /\bkind\\{0,7}"?: ?\\{0,7}"?Secret\b/;
const SENTENCE = /[^\n]{0,80}/y;
/** As under a prompt. */
const WORD_ON_NEXT_LINE = /[ \t]{0,80}\r?\n[ \t]{0,80}(?=[^\s:=-]{1,200}\r?(?:\n|$))/y;
/** "The key is malformed" does not give it. */
const LAST_WORD = /[^\s,;]{1,200}(?<!(?:ed|ing|able)\.?)(?=[,;]|[ \t]*(?:[\r\n]|$))/y;
const ELEMENT = /(?: [^<>]{0,200})?>(?:<!\[CDATA\[)?[^<]*/y;
const ATTRIBUTE_THEN_CONTENT = /["']>[^<\n]{1,500}(?=<\/)/y;
const BLOCK_SIGN = /^(?:[|>][+-]?\d?)?$/;
const FURTHEST_INDENT = 200;

/** How far the name at `start` is indented, and whether it is the first thing on its line. */
function placeOf(text: string, start: number): { indent: number; isFirst: boolean } {
  const before = text.slice(Math.max(0, start - FURTHEST_INDENT), start);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const indent = /^[ \t+-]*/.exec(line)?.[0].length ?? 0;
  return { indent, isFirst: indent === line.length };
}

function assigned(text: string, nameStart: number, start: number, isJson: boolean): Secrets {
  const value = valueAt(text, start, isJson);
  const isBlock = value[0] === start && BLOCK_SIGN.test(text.slice(...value).trim());
  const { indent, isFirst } = placeOf(text, nameStart);
  const lines = isBlock || isFirst ? blockAfter(text, value[1], indent) : [];
  if (!isBlock) return { values: [value], lines };
  return { values: [[value[1], value[1]]], lines: lines.length > 0 ? lines : wordBelow(text, value[1]) };
}

function wordBelow(text: string, position: number): Extent[] {
  const gap = matchAt(WORD_ON_NEXT_LINE, text, position);
  return gap ? [shellWordAt(text, position + gap.length)] : [];
}

function statedWordsAfter(text: string, start: number): Extent[] {
  return matchesOf(STATED, matchAt(SENTENCE, text, start) ?? '')
    .map((match) => start + claimOn(match).start)
    .filter((at) => matchAt(PROSE, text, at) === undefined)
    .map((at) => shellWordAt(text, at));
}

/** Where a sentence does not show which word is the secret, all that could be one go. */
function oddWordsAfter(text: string, start: number): Extent[] {
  return matchesOf(/[^\s,;|]+/g, matchAt(SENTENCE, text, start) ?? '')
    .filter(([word]) => word.split(/[-_./:]/).some(isDistinctive))
    .map(({ index }) => shellWordAt(text, start + index))
    .concat(statedWordsAfter(text, start));
}

function valueBefore(text: string, nameStart: number): Extent[] {
  const from = Math.max(0, nameStart - LONGEST_PAIR);
  const { groups, indices } = VALUE_BEFORE.exec(text.slice(from, nameStart)) ?? {};
  const start = indices?.groups?.value?.[0];
  return start === undefined || groups?.value?.endsWith('{') ? [] : [valueAt(text, from + start)];
}

/** In a sentence, or in a router's configuration. */
function spoken(text: string, nameEnd: number, secret: Meaning['secret']): Extent[] {
  const link = matchAt(LINK, text, nameEnd);
  if (link === undefined) {
    if (secret !== 'password') return [];
    return /[,;|]/.test(text.charAt(nameEnd))
      ? oddWordsAfter(text, nameEnd)
      : [...statedWordsAfter(text, nameEnd), ...wordBelow(text, nameEnd)];
  }
  const start = nameEnd + link.length;
  const isProse = matchAt(PROSE, text, start) !== undefined;
  if (secret === 'password') return isProse ? oddWordsAfter(text, start) : [valueAt(text, start)];
  if (/["']/.test(text.charAt(start)) && link !== ' ') return [valueAt(text, start)];
  const isStated = !isProse && /key (?:is|was) $/i.test(text.slice(Math.max(0, nameEnd - 3), start));
  const stated = isStated ? matchAt(LAST_WORD, text, start) : undefined;
  return [[start, start + ((matchAt(KEY_LIKE, text, start) ?? stated)?.length ?? 0)]];
}

function after(text: string, start: number, name: string, secret: Meaning['secret']): Secrets {
  const end = start + name.length;
  const only = (...values: Extent[]): Secrets => ({ values, lines: [] });
  // The end of a path, as in `POST /oauth2/token: 400`.
  if (text[start - 1] === '/' && /^(?:token|auth|login)$/.test(name) && text[end] !== '=') return only();
  if (matchAt(NO_VALUE, text, end)) return only();
  const paired = matchAt(PAIRED_VALUE, text, end);
  if (paired) {
    const { values, lines } = assigned(text, end + paired.search(/value/i), end + paired.length, false);
    return { values, lines: paired.includes('\n') ? [...values, ...lines] : lines };
  }

  const pairedElement = matchAt(PAIRED_ELEMENT, text, end);
  if (pairedElement) return only([end + pairedElement.lastIndexOf('>') + 1, end + pairedElement.length]);

  const isTag = /<(?:\w{1,20}:)?$/.test(text.slice(Math.max(0, start - 22), start));
  const element = matchAt(isTag ? ELEMENT : ATTRIBUTE_THEN_CONTENT, text, end);
  if (element) return only([end + element.indexOf('>') + 1, end + element.length]);

  const isOption = /(?<![\w-])--?$/.test(text.slice(Math.max(0, start - 3), start)) && name.length > 1;
  const gap = isOption && matchAt(/\s+(?=[^\s-])/y, text, end);
  if (gap) return only(shellWordAt(text, end + gap.length));

  const assignment = matchAt(ASSIGNMENT, text, end);
  // Only a password's name reaches over further words, as in `Password for root:`.
  if (assignment !== undefined && (secret === 'password' || !/^\S* (?:for|of|on) /i.test(assignment))) {
    const found = assigned(text, start, end + assignment.length, /["']/.test(assignment));
    const [from, to] = found.values[0] ?? [end, end];
    const isSetting =
      name.toLowerCase() === 'key' &&
      (isConfigPath(matchAt(/[^\s"',\\]{0,200}/y, text, from) ?? '') || matchAt(PAIRED_VALUE, text, to) !== undefined);
    return isSetting ? only() : found;
  }
  return only(...spoken(text, end, secret));
}

/** "API key" and "db pass" say more than their last word does. */
function secretNamedAt(text: string, start: number, name: string): Meaning['secret'] {
  const { secret } = meaningOf(name);
  if (secret !== 'key') return secret;
  const owner = /(?:\buser(?=(?:name)? \S{1,30} $)|\b[a-z]+(?= $))/i.exec(text.slice(Math.max(0, start - 50), start));
  return owner && meaningOf(`${owner[0]} ${name}`).secret === 'password' ? 'password' : secret;
}

export function namedSecretsIn(text: string): Secrets {
  const found: Secrets = { values: [], lines: [] };
  const isSecretObject = KUBERNETES_SECRET.test(text);
  let from = 0;
  for (const { 0: name, index } of matchesOf(NAME, text)) {
    const secret = isSecretObject && /^(?:string)?data$/i.test(name) ? 'key' : secretNamedAt(text, index, name);
    if (!secret || index < from) continue;
    const { values, lines } = after(text, index, name, secret);
    for (const value of [...valueBefore(text, index), ...values])
      if (!isNoSecret(text.slice(...value).trim())) found.values.push(value);
    for (const line of lines) if (!isNoSecret(text.slice(...line))) found.lines.push(line);
    from = (lines.at(-1) ?? values.at(-1))?.[1] ?? from;
  }
  // A file's name or an id has no sign between a name and its value.
  for (const { 0: match, index, groups: { value = '' } = {} } of matchesOf(GLUED, text))
    if (/\d.*[a-z]|[a-z].*\d|^\d{4}|[^\w-]/i.test(value) && !/^[a-z]+5g/i.test(value))
      found.values.push([index + match.length - value.length, index + match.length]);
  return found;
}
