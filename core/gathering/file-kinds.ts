import { isCapture } from '../capture/capture-set';
import { isConfiguration } from '../configuration/recognition';
import { type KeyFileKind, keyFileKindOf } from '../keys/key-files';
import { containerOf, HEAD_BYTES, headLines } from '../logs/containers';
import { LineParser } from '../logs/line-parser';
import { readAt, textOf } from '../logs/lines';
import { readLine } from '../logs/reading';
import { UNKNOWN } from '../logs/vocabulary/levels';
import { COMPRESSIONS, type Compression } from './compression';

const CAPTURE_NAME = /\.(pcap|pcapng|cap)\d*(\.(gz|zst|xz|bz2|lz4))?$/i;
const LOG_NAME = /\.log\b/i;
/** Found beside the evidence in a folder, and no part of it, unless its contents say otherwise. */
const DOCUMENT_NAME = /\.(json|ya?ml|md|html?|xml|csv|conf|cfg|ini|toml|env|sh|py|js|ts|key|pem|crt|svg)$/i;
const NOTE_NAME = /(^|[/_-])(notes?|todo|ticket|summary)\b[^/]*$/i;
/** A project's own pages, and the copies that editors leave. Whatever they quote is not what happened. */
const ASIDE_NAME = /(^|\/)(readme|changelog|licen[cs]e|contributing)\b[^/]*$|(\.(bak|orig|swp)|~)$/i;
const MANUAL_NAME = /(^|\/)(docs?\/.*|[^/]*(troubleshooting|faq|install|guide|tutorial|how-?to)[^/]*)\.(md|rst|adoc)$/i;
/** Source code, diagrams and what builds them. They hold the words of errors that have not happened. */
const SOURCE_NAME =
  /\.(go|c|cc|cpp|h|hpp|java|rs|rb|lua|proto|hcl|tf|mk|cmake|lock|mmd|puml|tex|css|patch|diff)$|(^|\/)(Dockerfile[^/]*|Makefile|CMakeLists\.txt|Pipfile|Vagrantfile|Jenkinsfile)$/;
/** A script, or the counters that Prometheus scrapes, whose labels name errors whether or not any was counted. */
const NO_ENTRIES = /^#!\/|^# (HELP|TYPE) \w+ |^\w+\{\w+="[^\n]*\} [\d.e+-]+$/m;
/** Files that are not text, and are not made by recording a network. */
const OTHER_NAME = /\.(png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|der|p12|so|o|pyc|db|sqlite3?|bson)$|thumbs\.db$/i;

const UNREAD_ARCHIVES: readonly (readonly [name: string, magic: string])[] = [
  ['a 7z archive. Unpack it first', '7z\xbc\xaf'],
  ['a rar archive. Unpack it first', 'Rar!'],
  ["one of journald's own files. Save it as text with journalctl --file", 'LPKSHHRH'],
];

/** A time of day and then a level: what an entry looks like from outside, in whatever it is embedded. */
const LOOKS_LOGGED = /\d\d:\d\d:\d\d.{0,80}?\b(?:info|warn|warning|erro|error|fatal)\b/gi;
/** A document that quotes fewer entries than this, in under half of its lines, only talks about a log. */
const MANY_ENTRIES = 10;
const COMMON_WORDS = /\b(?:the|an?|and|but|we|i|it|is|was|were|that|this|when|after|please)\b/gi;
/** Of a person's words, about a quarter are such. Of a log's, hardly any. */
const PROSE_SHARE = 0.15;

export type Packing = Compression | 'zip' | 'tar';

/** `lost` marks a file that may be evidence, so that the rest cannot be called healthy without it. */
export type FileKind =
  | { readonly kind: 'capture' | 'log' | 'configuration' | 'note' | 'document' }
  | { readonly kind: 'keys'; readonly form: KeyFileKind }
  | { readonly kind: 'packed'; readonly packing: Packing }
  | { readonly kind: 'unreadable'; readonly cause: string; readonly lost: boolean };

/** Whether a file is left out beside other evidence, whatever it holds. A page that the analyst named may be their own. */
export const isAside = (name: string, isNamed: boolean): boolean =>
  ASIDE_NAME.test(name) || (!isNamed && MANUAL_NAME.test(name));

const HEAD = Buffer.allocUnsafe(HEAD_BYTES);

/** What a file holds, by its first bytes. Its name matters only where those do not tell. */
export function kindOf(path: string, name: string): FileKind {
  const head = readAt(path, 0, HEAD);
  const promised = CAPTURE_NAME.test(name);
  const starts = (magic: string, at = 0): boolean => head.toString('latin1', at, at + magic.length) === magic;
  if (head.length === 0) return { kind: 'unreadable', cause: 'the file is empty', lost: promised };
  if (head.length >= 4 && isCapture(head)) return { kind: 'capture' };
  const compression = COMPRESSIONS.find(({ magic }) => starts(magic));
  if (compression) return { kind: 'packed', packing: compression };
  if (starts('PK\x03\x04') || starts('PK\x05\x06')) return { kind: 'packed', packing: 'zip' };
  if (starts('ustar', 257)) return { kind: 'packed', packing: 'tar' };
  const [archive] = UNREAD_ARCHIVES.find(([, magic]) => starts(magic)) ?? [];
  if (archive) return { kind: 'unreadable', cause: `it is ${archive}`, lost: true };

  const lines = headLines(head);
  // A log that was truncated while its program held it open begins with zeros.
  const text = lines.join('\n').replace(LOG_NAME.test(name) ? /^\0+/ : /^/, '');
  const isText =
    (text.match(/[^\P{Cc}\s]|\ufffd/gu)?.length ?? 0) <= text.length / 5 &&
    (LOG_NAME.test(name) || !text.includes('\0'));
  if (promised) {
    const cause =
      head.length < 4
        ? 'it is truncated inside its header'
        : `not a pcap or pcapng capture: it ${isText ? 'holds text' : 'does not begin like one'}`;
    return { kind: 'unreadable', cause, lost: true };
  }
  if (isText) return kindOfText(lines, name);
  const isOther = OTHER_NAME.test(name) || starts('\x7fELF');
  return { kind: 'unreadable', cause: 'not a capture (pcap or pcapng) or a text log', lost: !isOther };
}

function kindOfText(lines: readonly string[], name: string): FileKind {
  const form = keyFileKindOf(lines.map(textOf));
  if (form && !isConfiguration(lines.join('\n'), name)) return { kind: 'keys', form };
  if (LOG_NAME.test(name)) return { kind: 'log' };
  if (SOURCE_NAME.test(name)) return { kind: 'document' };
  if (holdsEntries(lines)) return { kind: 'log' };
  const text = lines.join('\n');
  if (isConfiguration(text, name)) return { kind: 'configuration' };
  const entries = text.match(LOOKS_LOGGED)?.length ?? 0;
  if (entries === 0 && NO_ENTRIES.test(lines.slice(0, 5).join('\n'))) return { kind: 'document' };
  if (!DOCUMENT_NAME.test(name))
    return { kind: entries === 0 && (NOTE_NAME.test(name) || isProse(text)) ? 'note' : 'log' };
  if (entries === 0 || entries < Math.min(MANY_ENTRIES, lines.length / 2)) return { kind: 'document' };
  const cause = 'it seems to hold a log, in a layout that Dispatch cannot read. Save the lines as plain text';
  return { kind: 'unreadable', cause, lost: true };
}

/** Whether any line is a known program's, or is stamped by a wrapper. What a container holds needs less to count. */
function holdsEntries(head: readonly string[]): boolean {
  const [parser, container] = [new LineParser(), containerOf(head)];
  for (const line of container?.linesOf(head) ?? head) {
    const { parsed, stamp, meaning } = readLine(textOf(line), parser);
    if (parsed.entry || (parsed.stamp !== undefined && parsed.writer !== undefined)) return true;
    if (container && (stamp !== undefined || (meaning && meaning.phrase !== UNKNOWN.suspect))) return true;
  }
  return false;
}

function isProse(text: string): boolean {
  return (text.match(COMMON_WORDS)?.length ?? 0) > PROSE_SHARE * text.split(/\s+/).length;
}
