// A second reading of the captures, now that it is known which frames and subscribers matter.
import { type CaptureFile, readCaptures } from '../capture/capture-set';
import type { Origin } from '../capture/packet';
import type { Flows } from '../flows/flows';
import { decodeCaptures } from '../protocols/decoder';
import { httpLayers, type Layer, ngapLayers, pfcpLayers, transportLayers } from '../protocols/fields';
import { unique } from '../wording';
import type { Exhibits, FrameExhibit } from './exhibits';
import type { Facts } from './facts';
import { Ladders } from './ladders';

const LONGEST_PACKET = 16 * 1024;

class Enough extends Error {}

const keyOf = ({ file, frame }: Pick<Origin, 'file' | 'frame'>): string => `${frame} ${file}`;

export function exhibitFrames(
  files: readonly CaptureFile[],
  flows: Flows | undefined,
  facts: Facts,
): Omit<Exhibits, 'lines'> {
  if (!flows) return { frames: [], ladders: [], sbi_ports: [] };
  const citations = [...facts.evidence, ...facts.folded]
    .flatMap(({ citations }) => citations)
    .filter((each) => 'frame' in each);
  const layers = new Map<string, Layer[]>(citations.map((citation) => [keyOf(citation), []]));
  const numbers = new Set(citations.map(({ frame }) => frame));
  const ladders = new Ladders(flows, facts);
  let ordinal = 0;

  const visit = (origin: Origin, climb: (ordinal: number) => boolean, describe: () => Layer[]): void => {
    const onLadder = climb(ordinal++);
    if (!onLadder && !(numbers.has(origin.frame) && layers.has(keyOf(origin)))) return;
    numbers.add(origin.frame);
    layers.set(keyOf(origin), [...(layers.get(keyOf(origin)) ?? []), ...describe()]);
  };
  decodeCaptures(
    files,
    {
      ngap: (message) =>
        visit(
          message,
          (at) => ladders.ngap(at, message),
          () => ngapLayers(message.pdu),
        ),
      pfcp: (message) =>
        visit(
          message,
          (at) => ladders.pfcp(at, message),
          () => pfcpLayers(message.pdu),
        ),
      request: (request) =>
        visit(
          request,
          (at) => ladders.request(at, request),
          () => httpLayers(request, 'HTTP request'),
        ),
      response: (response) =>
        visit(
          response,
          (at) => ladders.response(at, response),
          () => httpLayers(response, 'HTTP response'),
        ),
      associationEnded: () => {},
      abort: () => {},
      connectFailed: () => {},
    },
    { keepAllHeaders: true },
  );

  const frames: FrameExhibit[] = [];
  try {
    readCaptures(files, (packet) => {
      const own = numbers.has(packet.frame) ? layers.get(keyOf(packet)) : undefined;
      if (!own) return;
      const { file, frame, time, linkType, bytes, start, end, snapped } = packet;
      const kept = bytes.toString('base64', start, Math.min(end, start + LONGEST_PACKET));
      frames.push({
        file,
        frame,
        time,
        link_type: linkType,
        length: end - start + snapped,
        bytes: kept,
        layers: [...transportLayers(packet), ...own],
      });
      if (frames.length === layers.size) throw new Enough();
    });
  } catch (error) {
    if (!(error instanceof Enough)) throw error;
  }
  const sbi_ports = unique(
    flows.peers
      .all()
      .filter(({ plane, lastAnswer }) => plane === 'sbi' && lastAnswer)
      .map(({ endpoint }) => endpoint.port),
  );
  return { frames, ladders: ladders.finish(), sbi_ports };
}
