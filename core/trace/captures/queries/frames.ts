// Frames decoded on demand, from the kept files and the places that the index has for their messages.

import { join } from 'node:path';
import * as z from 'zod';
import { packetsFrom } from '../../../capture/capture-set';
import type { Framing } from '../../../capture/packet';
import { withKeysBlanked } from '../../../keys/blanking';
import { httpLayers, type Layer, ngapLayers, pfcpLayers, transportLayers } from '../../../protocols/fields';
import { Headers, SETTERS } from '../../../protocols/http/headers';
import { decodeAgain, type EarlierEntry } from '../../../protocols/http/hpack';
import { type Encoded, PLANES } from '../../../protocols/messages';
import { decodeNgap, readNas } from '../../../protocols/ngap/ngap';
import { decodePfcp } from '../../../protocols/pfcp/pfcp';
import { userPlaneLayers } from '../../../protocols/user-plane-fields';
import { wordOf } from '../../dictionary';
import type { Row } from '../../table';
import { readHeaders } from '../headers';
import { FLAG, HEADER_ENTRIES, HTTP, MARKS, MESSAGES, STRETCHES } from '../layout';
import type { PacketIndex } from '../packet-index';

const LONGEST_PACKET = 16 * 1024;

const Fields = z.array(z.tuple([z.string(), z.string()]));

export const FramePlace = z.object({ file: z.string(), frame: z.int() });
export type FramePlace = z.infer<typeof FramePlace>;

export const DecodedFrame = FramePlace.extend({
  time: z.number(),
  link_type: z.int(),
  /** On the wire. */
  length: z.int(),
  /** In base64. Absent from a masked export. */
  bytes: z.string().optional(),
  /** The packet itself, and then each message that it completes. */
  layers: z.array(z.object({ name: z.string(), fields: Fields, body: z.string().optional() })),
});
export type DecodedFrame = z.infer<typeof DecodedFrame>;

type Message = Row<typeof MESSAGES.columns>;

/** In order of time, and without those that are not kept. */
export function decodeFrames(index: PacketIndex, places: readonly FramePlace[]): DecodedFrame[] {
  const messages = messagesIn(index, places);
  const decoded: DecodedFrame[] = [];
  for (const [name, own] of Map.groupBy(places, ({ file }) => file)) {
    const frames = [...new Set(own.map(({ frame }) => frame))].sort((a, b) => a - b);
    for (const [stretch, wanted] of Map.groupBy(frames, (frame) => stretchOf(index, { file: name, frame }))) {
      if (stretch === undefined) {
        decoded.push(...headersAt(index, name, wanted));
        continue;
      }
      for (const frame of framesOf(index, name, stretch, wanted)) {
        const inside = messages.get(`${index.fileNamed(name)} ${frame.frame}`) ?? [];
        decoded.push({
          ...frame,
          layers: [...frame.layers, ...inside.flatMap((each) => marked(layersOf(index, each), each))],
        });
      }
    }
  }
  return decoded.sort((a, b) => a.time - b.time);
}

/** The number that Wireshark gives a frame in the kept file. */
export function keptFrameOf(index: PacketIndex, place: FramePlace): number | undefined {
  const [row, stretches] = [stretchOf(index, place), index.paged(STRETCHES)];
  return row === undefined ? undefined : place.frame - stretches.get('frame', row) + stretches.get('keptFrame', row);
}

export function bodyOf(index: PacketIndex, { http }: Message): Encoded | undefined {
  const table = index.paged(HTTP);
  const length = table.get('bodyLength', http);
  if (length === 0) return undefined;
  const bytes = index.bytesAt(table.get('body', http), length);
  return { bytes, start: 0, end: bytes.length };
}

function stretchOf(index: PacketIndex, { file, frame }: FramePlace): number | undefined {
  const { from = 0, to = 0 } = wordOf(index.manifest.files, index.fileNamed(file)) ?? {};
  if (from === to) return undefined;
  const stretches = index.paged(STRETCHES);
  const row = stretches.lastUpTo('frame', frame, from, to);
  const skipped = frame - stretches.get('frame', row);
  return skipped >= 0 && skipped < stretches.get('frames', row) ? row : undefined;
}

function headersAt(index: PacketIndex, file: string, wanted: readonly number[]): DecodedFrame[] {
  const kept = index.fileNamed(file) === 0 ? [] : readHeaders(join(index.trace, file));
  return kept
    .filter(({ frame }) => wanted.includes(frame))
    .map((each) => ({ file, ...each, layers: userPlaneLayers(each.link_type, Buffer.from(each.bytes, 'base64')) }));
}

/** `wanted` ascend. */
function* framesOf(
  index: PacketIndex,
  file: string,
  stretch: number,
  wanted: readonly number[],
): Generator<DecodedFrame> {
  const stretches = index.paged(STRETCHES);
  const framing = wordOf(index.manifest.framings, stretches.get('framing', stretch)) as Framing;
  const bookmark = { offset: stretches.get('keptOffset', stretch), framing };
  let [frame, next] = [stretches.get('frame', stretch), 0];
  for (const packet of packetsFrom({ name: file, path: join(index.trace, file) }, bookmark)) {
    if (frame === wanted[next]) {
      const { time, linkType, start, end, snapped } = packet;
      const text = packet.bytes.toString('latin1', start, Math.min(end, start + LONGEST_PACKET));
      const bytes = btoa(withKeysBlanked(text));
      yield {
        file,
        frame,
        time,
        link_type: linkType,
        length: end - start + snapped,
        bytes,
        layers: transportLayers(packet),
      };
      if (++next === wanted.length) return;
    }
    frame++;
  }
}

/** By the numbers of their file and frame. */
function messagesIn(index: PacketIndex, places: readonly FramePlace[]): Map<string, Message[]> {
  const [table, frames] = [index.table(MESSAGES), places.map(({ frame }) => frame)];
  const rows = table.rowsWith('frame', frames, 1);
  // Every file of a rotated set has a frame of each number.
  const files = new Set(places.map(({ file }) => index.fileNamed(file)));
  const fileOf = table.pick('file', rows);
  const messages = table.read(rows.filter((_, at) => files.has(fileOf[at] as number)));
  return Map.groupBy(messages, ({ file, frame }) => `${file} ${frame}`);
}

/** On N2 it is the NAS that was deciphered. */
function marked(layers: Layer[], { flags }: Message): Layer[] {
  if (!(flags & FLAG.deciphered)) return layers;
  const at = Math.min(layers.length - 1, PLANES[flags & FLAG.plane] === 'n2' ? 1 : 0);
  layers[at]?.fields.unshift(['Deciphered', 'yes, and its integrity is verified']);
  return layers;
}

function layersOf(index: PacketIndex, message: Message): Layer[] {
  const { flags } = message;
  const bytes = index.bytesAt(message.place, message.length);
  const plane = PLANES[flags & FLAG.plane];
  if (plane === 'n4') {
    const pdu = decodePfcp(bytes, 0, bytes.length);
    return pdu ? pfcpLayers(pdu) : [];
  }
  if (plane === 'n2') {
    const pdu = decodeNgap(bytes, 0, bytes.length, !(flags & FLAG.cut));
    if (pdu) readNas(pdu, flags & FLAG.ciphered ? 'ciphered' : 'null');
    return pdu ? ngapLayers(pdu) : [];
  }
  const http = index.paged(HTTP);
  const headers =
    flags & FLAG.http1 ? headersOf(bytes) : decodeAgain(bytes, tableBefore(index, http.get('table', message.http)));
  headers.partial ||= bytes.length === 0;
  const name = MARKS[(flags & FLAG.mark) >> FLAG.markShift] === 'request' ? 'HTTP request' : 'HTTP response';
  return httpLayers({ headers, stream: http.get('stream', message.http), body: bodyOf(index, message) }, name);
}

function headersOf(json: Buffer): Headers {
  const headers = new Headers();
  headers.all = Fields.parse(JSON.parse(json.toString()));
  for (const [name, value] of headers.all) SETTERS.get(name)?.(headers, value);
  return headers;
}

/** Follows an HPACK dynamic table back from its newest entry. */
function tableBefore(index: PacketIndex, newest: number): EarlierEntry {
  const [entries, rows] = [index.paged(HEADER_ENTRIES), [newest]];
  return (age) => {
    while (rows.length <= age && rows.at(-1)) rows.push(entries.get('previous', rows.at(-1) as number));
    const row = rows[age] ?? 0;
    const name = wordOf(index.manifest.headerNames, entries.get('name', row));
    return name === undefined
      ? undefined
      : { name, value: index.bytesAt(entries.get('place', row), entries.get('length', row)) };
  };
}
