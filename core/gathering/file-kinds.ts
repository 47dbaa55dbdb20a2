import { closeSync, openSync, readSync } from 'node:fs';
import { isCapture } from '../capture/capture-set';
import { encodingOf } from '../logs/lines';
import { unwrap } from '../logs/wrappers';

const HEAD_BYTES = 8192;
const CAPTURE_NAME = /\.(pcap|pcapng|cap)\d*(\.gz)?$/i;
const LOG_NAME = /\.log\b/i;
/** Found beside the evidence in a folder, and no part of it. */
const DOCUMENT_NAME = /\.(json|ya?ml|md|html?|xml|csv|conf|cfg|ini|toml|env|sh|py|js|ts|key|pem|crt|svg)$/i;

const OTHER_ARCHIVES: readonly (readonly [name: string, magic: string])[] = [
  ['xz', '\xfd7zXZ'],
  ['bzip2', 'BZh'],
  ['zstd', '\x28\xb5\x2f\xfd'],
  ['7z', '7z\xbc\xaf'],
  ['rar', 'Rar!'],
];

/** `lost` marks a file that was meant as evidence, so that the rest cannot be called healthy without it. */
export type FileKind =
  | { readonly kind: 'capture' | 'gzip' | 'zip' | 'tar' | 'text' | 'document' }
  | { readonly kind: 'unreadable'; readonly cause: string; readonly lost: boolean };

/** What a file holds, by its first bytes. Its name matters only for what to say when they are not what it promises. */
export function kindOf(path: string, name: string): FileKind {
  const head = readHead(path);
  const promised = CAPTURE_NAME.test(name);
  const starts = (magic: string, at = 0): boolean => head.toString('latin1', at, at + magic.length) === magic;
  if (head.length === 0) return { kind: 'unreadable', cause: 'the file is empty', lost: promised };
  if (head.length >= 4 && isCapture(head)) return { kind: 'capture' };
  if (starts('\x1f\x8b')) return { kind: 'gzip' };
  if (starts('PK\x03\x04') || starts('PK\x05\x06')) return { kind: 'zip' };
  if (starts('ustar', 257)) return { kind: 'tar' };
  const [archive] = OTHER_ARCHIVES.find(([, magic]) => starts(magic)) ?? [];
  if (archive)
    return {
      kind: 'unreadable',
      cause: `it is a ${archive} archive, and only gzip, zip and tar are read. Unpack it first`,
      lost: true,
    };

  // A log that was truncated while its program held it open begins with zeros.
  const text = new TextDecoder(encodingOf(head)).decode(head).replace(LOG_NAME.test(name) ? /^\0+/ : /^/, '');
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
  if (!isText)
    return { kind: 'unreadable', cause: 'not a capture (pcap or pcapng) or a text log', lost: LOG_NAME.test(name) };
  const isJsonLog = text.startsWith('{"') && unwrap(text.split('\n', 1)[0] ?? '') !== undefined;
  return { kind: DOCUMENT_NAME.test(name) && !isJsonLog ? 'document' : 'text' };
}

function readHead(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}
