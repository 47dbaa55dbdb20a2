// From any identity to its subscribers, and back.
import { readFileSync } from 'node:fs';
import { isIPv4, isIPv6, SocketAddress } from 'node:net';
import { join } from 'node:path';
import { numberOfIpv4 } from '../../../capture/address';
import { isConcealed, isSupi, subscriberKey, tmsiOf } from '../../../protocols/identities';
import { unique } from '../../../wording';
import { indexFolder } from '../../lines';
import { IDENTITIES, IDENTITY_TEXTS, SESSIONS, TUNNELS } from '../layout';
import { type PacketIndex, readRange } from '../packet-index';

const CHUNK_BYTES = 1 << 20;
const LONGEST_IDENTITY = 1024;
/** The name of a subscriber who showed no identity at all. */
const UNNAMED = /^ue-(\d{1,9})$/;

export interface Identity {
  readonly identity: string;
  /** When it was first seen. */
  readonly time: number;
}

const textsPath = ({ trace }: PacketIndex): string => join(indexFolder(trace), IDENTITY_TEXTS);

/** Each subscriber's identities, in the order in which it had them. */
export function identitiesOf(
  index: PacketIndex,
  subscribers: readonly number[],
  aliases: readonly number[] = index.aliasesOf(subscribers),
): Map<number, Identity[]> {
  const found = new Map(subscribers.map((subscriber) => [subscriber, new Map<string, Identity>()]));
  const [path, table] = [textsPath(index), index.table(IDENTITIES)];
  for (const { alias, text, time } of table.read(table.rowsWith('alias', aliases))) {
    const bytes = index.read(path, text, LONGEST_IDENTITY);
    const identity = bytes.toString('latin1', 0, bytes.includes(0x0a) ? bytes.indexOf(0x0a) : bytes.length);
    const own = found.get(index.subscribers[alias] as number);
    if (!own?.has(identity)) own?.set(identity, { identity, time });
  }
  return new Map([...found].map(([subscriber, own]) => [subscriber, [...own.values()]]));
}

/** By their rows of `IDENTITIES`. */
export function allIdentities(index: PacketIndex): string[] {
  return readFileSync(textsPath(index), 'latin1').split('\n');
}

/** What a subscriber goes by: the SUPI, else the most lasting identity that it has, else its number in the trace. */
export function nameAmong(identities: readonly Identity[], subscriber: number): string {
  const all = identities.map(({ identity }) => identity);
  const lasting = all.find(isSupi) ?? all.find((each) => isConcealed(each) || each.startsWith('nai-'));
  return lasting ?? all.find((each) => each.startsWith('tmsi-')) ?? `ue-${subscriber}`;
}

/** The subscribers who had exactly this identity, UE address or TEID, in any of the ways that people write them. */
export function subscribersKnownAs(index: PacketIndex, given: string): number[] {
  const text = given.trim();
  const [, unnamed] = UNNAMED.exec(text) ?? [];
  if (unnamed) return index.subscribers.includes(Number(unnamed), 1) ? [Number(unnamed)] : [];
  const named = unique(spellingsOf(text)).flatMap((identity) => [...withText(index, `\n${identity}\n`)]);
  const aliases = index.table(SESSIONS).pick('alias', sessionsWith(index, text));
  return unique([...named, ...Array.from(aliases, (alias) => index.subscribers[alias] as number)]);
}

/** By each of some SUPIs and SUCIs, the subscriber who has it. One pass finds them all. */
export function subscribersNamed(index: PacketIndex, names: readonly string[]): Map<string, number> {
  const found = new Map<string, number>();
  const pattern = new RegExp(`\\n(${names.map((name) => name.replace(/[^\w-]/g, '\\$&')).join('|')})(?=\\n)`, 'g');
  for (const [offset, chunk] of chunksOf(index, LONGEST_IDENTITY)) {
    for (const { 1: name = '', index: at } of chunk.toString('latin1').matchAll(pattern))
      found.set(name, subscriberAt(index, offset + at + 1));
    if (found.size === names.length) break;
  }
  return found;
}

/** The subscribers who have an identity that holds some text, each once. */
export function* subscribersLike(index: PacketIndex, given: string): Generator<number> {
  const [text, found] = [given.trim().toLowerCase(), new Set<number>()];
  for (const subscriber of text === '' || text.includes('\n') ? [] : withText(index, text)) {
    if (!found.has(subscriber)) yield subscriber;
    found.add(subscriber);
  }
}

/** The forms under which a trace may know an identity that somebody typed. */
export function spellingsOf(text: string): string[] {
  const lower = text.toLowerCase();
  // A 5G-GUTI and a 5G-S-TMSI both end in the 5G-TMSI.
  const [, tmsi] = /^(?:0x|tmsi-(?:0x)?|5g-guti-[0-9a-f]{11,12}(?=.{8}$)|(?=.{8}$))([0-9a-f]{1,8})$/.exec(lower) ?? [];
  if (tmsi) return [tmsiOf(Number.parseInt(tmsi, 16))];
  if (/^\+\d+$/.test(text)) return [`msisdn-${text.slice(1)}`];
  if (!/^\d+$/.test(text)) return [text.startsWith('nai-') ? text : subscriberKey(lower)];
  // Logs print a TMSI in decimal.
  if (text.length <= 10) return Number(text) < 2 ** 32 && text[0] !== '0' ? [tmsiOf(Number(text))] : [];
  return [`${text.length === 16 ? 'imeisv' : 'imsi'}-${text}`];
}

function* withText(index: PacketIndex, text: string): Generator<number> {
  const needle = Buffer.from(text);
  for (const [offset, chunk] of chunksOf(index, needle.length - 1)) {
    for (let at = chunk.indexOf(needle); at !== -1; at = chunk.indexOf(needle, at + 1))
      yield subscriberAt(index, offset + at + needle.length - 1);
  }
}

/** The identities' text, with where each chunk begins. Each is overwritten by the next, which repeats its last bytes. */
function* chunksOf(index: PacketIndex, overlap: number): Generator<[offset: number, chunk: Buffer]> {
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES + overlap);
  for (let offset = 0, isWhole = true; isWhole; offset += CHUNK_BYTES) {
    const chunk = readRange(textsPath(index), offset, buffer.length, buffer);
    isWhole = chunk.length === buffer.length;
    yield [offset, chunk];
  }
}

/** Whose identity has the byte at an offset of the text. */
function subscriberAt(index: PacketIndex, offset: number): number {
  const identities = index.paged(IDENTITIES);
  const row = identities.lastUpTo('text', offset, 1, index.table(IDENTITIES).rows);
  return index.subscribers[identities.get('alias', row)] as number;
}

function sessionsWith(index: PacketIndex, text: string): number[] {
  const [sessions, tunnels] = [index.table(SESSIONS), index.table(TUNNELS)];
  if (isIPv4(text)) {
    const address = numberOfIpv4(text);
    return address === 0 ? [] : sessions.rowsWith('address', [address]);
  }
  if (isIPv6(text)) {
    // A UE is given a /64, and picks the rest of its address itself (TS 23.501, clause 5.8.2.2.3).
    const codes = index.manifest.addresses.flatMap((each, at) =>
      isIPv6(each) && prefixOf(each) === prefixOf(text) ? at + 1 : [],
    );
    return sessions.rowsWith('ipv6Address', codes);
  }
  return [...tunnels.pick('session', tunnels.rowsWith('teid', teidsIn(text)))];
}

function prefixOf(address: string): string {
  const [head = '', tail = ''] = new SocketAddress({ address, family: 'ipv6' }).address.split('::');
  const [before, after] = [head, tail].map((part) => part.split(':').filter(Boolean)) as [string[], string[]];
  return [...before, ...Array(8 - before.length - after.length).fill('0'), ...after].slice(0, 4).join(':');
}

/** Wireshark writes a TEID in hex with all eight digits, and logs write it in decimal. */
function teidsIn(text: string): number[] {
  const [, hex] = /^(?:0x|(?=.{8}$))([0-9a-f]{1,8})$/i.exec(text) ?? [];
  const readings = [hex && Number.parseInt(hex, 16), /^[1-9]\d{0,9}$/.test(text) && Number(text)];
  return unique(readings.filter((teid): teid is number => typeof teid === 'number' && teid > 0));
}
