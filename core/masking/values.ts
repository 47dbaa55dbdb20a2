// Where a value ends, by the structure of JSON, YAML, a query, a shell's line or a log's fields.
import { matchAt } from './redaction';

export type Extent = readonly [start: number, end: number];

const LONGEST_QUOTED = 8000;
const OPENING_QUOTE = /"{3}|'{3}|\\{0,7}["'`]/y;
const AFTER_A_VALUE = /$|[\s,;)}\]]|\.(?!\S)|\\*"|\/?>/y;
const SCALAR = /(?:-?[\d.]+|true|false|null)(?=[,}\]\s]|$)/y;
const REST_OF_LINE = /[^\n]*/y;
const INDENT = /[ \t+-]*/y;
/** The end of the line, of a request's path or of a file's name, or the place in the source that Open5GS appends. */
const END = String.raw`[\r\n]| HTTP/\d| \(\.\./|\.(?:log|pcap|pcapng|txt|zip|tar|gz)(?=(?:\.\w{1,2})?(?:[\s:#/,;)"']|\.?$))|$`;
const FIELD = String.raw`[a-z_][\w.-]{0,40}=[^=\s]`;
/** Only where fields are written as `name=value` does the next one end a value, and only in a query after an `&`. */
const [END_IN_TEXT, END_IN_FIELDS, END_IN_QUERY] = [END, `${END}| ${FIELD}`, `${END}|[ &]${FIELD}`].map(
  (source) => new RegExp(source, 'gi'),
) as [RegExp, RegExp, RegExp];
const LONGEST_NAME = 100;
const HERE_DOCUMENT = /<<[-~]?["']?(\w{1,20})["']?\r?\n[\s\S]*?(?:\n\s{0,80}\1\b|$)/y;

/** A quote that has been escaped is closed by one escaped as often. */
function quoted(text: string, at: number): Extent | undefined {
  const quote = matchAt(OPENING_QUOTE, text, at);
  if (!quote) return undefined;
  const start = at + quote.length;
  const within = text.slice(start, start + LONGEST_QUOTED);
  for (let end = within.indexOf(quote); end !== -1; end = within.indexOf(quote, end + 1)) {
    const isEscaped = within[end - 1] === '\\' && (quote.length > 1 || within[end - 2] !== '\\');
    const isDoubled = within.startsWith(`${quote}${quote}`, end) || (end > 0 && within[end - 1] === quote);
    if (!isEscaped && !isDoubled && matchAt(AFTER_A_VALUE, text, start + end + quote.length) !== undefined)
      return [start, start + end];
  }
  return undefined;
}

/** One that is never closed has been cut short, and runs to the end of the text. */
function bracketed(text: string, start: number): Extent | undefined {
  if (!/[[{]/.test(text.charAt(start))) return undefined;
  let [depth, isQuoted] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"' || character === '\n') isQuoted = character === '"' && !isQuoted;
    else if (!isQuoted) depth += Number('[{'.includes(character)) - Number(']}'.includes(character));
    if (depth === 0) return [start, matchAt(AFTER_A_VALUE, text, at + 1) === undefined ? bareEnd(text, at) : at + 1];
  }
  return [start, text.length];
}

function bareEnd(text: string, start: number): number {
  const before = text.slice(Math.max(0, start - LONGEST_NAME), start);
  const inFields = /[?&][\w.-]+=$/.test(before) ? END_IN_QUERY : END_IN_FIELDS;
  const end = /\S=$/.test(before) ? inFields : END_IN_TEXT;
  end.lastIndex = start;
  return end.exec(text)?.index ?? text.length;
}

/** The value that begins there. With nothing to show where it ends, it takes the rest of the line. */
export function valueAt(text: string, start: number, isJson = false): Extent {
  const whole = matchAt(isJson ? SCALAR : HERE_DOCUMENT, text, start);
  if (whole) return [start, start + whole.length];
  return quoted(text, start) ?? bracketed(text, start) ?? [start, bareEnd(text, start)];
}

export function shellWordAt(text: string, start: number): Extent {
  const word = matchAt(/(?:\\.|\S)*/y, text, start) ?? '';
  return quoted(text, start) ?? [start, /["']/.test(word) ? bareEnd(text, start) : start + word.length];
}

/** The lines after this position's that are indented further than `indent`. A diff's signs count as indentation. */
export function blockAfter(text: string, position: number, indent: number): Extent[] {
  const lines: Extent[] = [];
  let end = position + (matchAt(/\r?/y, text, position)?.length ?? 0);
  while (text[end] === '\n') {
    const start = end + 1 + (matchAt(INDENT, text, end + 1)?.length ?? 0);
    const line = matchAt(REST_OF_LINE, text, start) ?? '';
    if (line.trim() !== '' && start - end - 1 <= indent) break;
    lines.push([start, start + line.trimEnd().length]);
    end = start + line.length;
  }
  return lines;
}
