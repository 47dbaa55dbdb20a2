// SBI bodies: JSON, or multipart/related with N1 and N2 parts after it (TS 29.500, clause 6.1).
import { gunzipSync } from 'node:zlib';
import { LIMITS } from '../../capture/limits';
import type { Headers } from '../http/headers';
import { Malformed } from '../malformed';
import type { Encoded } from '../messages';
import { SM } from '../nas/names';
import { decodeNas, type NasCarrier, NasMessage } from '../nas/nas';

export interface Part {
  readonly contentType: string;
  /** One character a byte. */
  readonly content: string;
}

export interface WithBody {
  readonly headers: Pick<Headers, 'contentEncoding'>;
  readonly body: Encoded | undefined;
}

/** The body with one character a byte, which is the cheapest form to search. */
export function rawBody({ body, headers }: WithBody): string {
  if (!body) return '';
  if (headers.contentEncoding !== 'gzip') return body.bytes.toString('latin1', body.start, body.end);
  try {
    return gunzipSync(body.bytes.subarray(body.start, body.end), { maxOutputLength: LIMITS.messageBytes }).toString(
      'latin1',
    );
  } catch {
    return '';
  }
}

/** JSON begins with neither a boundary's dash nor the line break that may come before it. */
export function isMultipart({ bytes, start }: Encoded): boolean {
  return bytes[start] === 0x2d || bytes[start] === 0x0d;
}

const CONTENT_TYPE = /content-type: *([^\s;]+)/i;

/** The boundary is taken from the body's first line, since Content-Type is often lost in a connection joined midway. */
function partsOf(raw: string): Part[] {
  const boundary = /^(?:\r\n)?(--[^\r\n]{1,70})\r\n/.exec(raw)?.[1];
  if (!boundary) return raw === '' ? [] : [{ contentType: 'application/json', content: raw }];
  const parts: Part[] = [];
  for (let start = raw.indexOf(boundary) + boundary.length; start <= raw.length; ) {
    const next = raw.indexOf(`\r\n${boundary}`, start);
    const end = next === -1 ? raw.length : next;
    const blank = raw.indexOf('\r\n\r\n', start);
    const contentType = blank === -1 || blank + 4 > end ? undefined : CONTENT_TYPE.exec(raw.slice(start, blank))?.[1];
    if (contentType) parts.push({ contentType: contentType.toLowerCase(), content: raw.slice(blank + 4, end) });
    start = end + 2 + boundary.length;
  }
  return parts;
}

export function jsonOf(raw: string): unknown {
  const part = partsOf(raw).find(({ contentType }) => contentType.includes('json'));
  try {
    return part && JSON.parse(Buffer.from(part.content, 'latin1').toString());
  } catch {
    return undefined;
  }
}

/** N1 parts travel in the clear between NFs, whatever ciphering the radio leg has. */
export function nasOf(raw: string): readonly NasMessage[] {
  const found: NasCarrier = { nas: [] };
  if (!raw.includes('5gnas')) return found.nas;
  for (const { contentType, content } of partsOf(raw)) {
    if (contentType !== 'application/vnd.3gpp.5gnas') continue;
    // Between a visited and a home SMF the part has no header, and starts at the type (TS 29.502, clause 6.1.6.4.4).
    const first = content.charCodeAt(0);
    if (first >= SM.establishmentRequest && first <= SM.status) {
      found.nas = [...found.nas, new NasMessage(first, 0)];
      continue;
    }
    try {
      decodeNas(Buffer.from(content, 'latin1'), 0, content.length, 'unknown', found);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
    }
  }
  return found.nas;
}

export interface Problem {
  readonly status: number | undefined;
  /** Its cause, title and detail. */
  readonly text: string;
}

const LONGEST_PROBLEM = 300;

/** ProblemDetails (TS 29.571, clause 5.2.4.1), bare or as the `error` of a service's own error type. */
export function problemOf(raw: string): Problem | undefined {
  const json = jsonOf(raw);
  const details = memberOf(json, 'error') ?? json;
  const status = memberOf(details, 'status');
  const words = ['cause', 'title', 'detail']
    .map((name) => memberOf(details, name))
    .filter((word) => typeof word === 'string' && word !== '');
  const isError = typeof status === 'number' && Number.isInteger(status) && status >= 400 && status <= 599;
  if (!isError && words.length === 0) return undefined;
  return { status: isError ? status : undefined, text: [...new Set(words)].join(': ').slice(0, LONGEST_PROBLEM) };
}

/** Steps into JSON that came off the wire, where nothing about its shape can be assumed. */
export function memberOf(json: unknown, ...names: readonly string[]): unknown {
  let value = json;
  for (const name of names) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, name)) return undefined;
    value = Reflect.get(value, name);
  }
  return value;
}

/** The members of a JSON array or object. */
export function itemsOf(json: unknown): unknown[] {
  return typeof json === 'object' && json !== null ? Object.values(json) : [];
}

export function textOf(json: unknown, ...names: readonly string[]): string | undefined {
  const value = memberOf(json, ...names);
  return typeof value === 'string' ? value : undefined;
}
