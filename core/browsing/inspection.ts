// A frame as the inspector shows it: decoded, with its causes explained and its bodies whole.
import { type Cause, nasCause } from '../protocols/causes';
import { type Explanation, explainCause } from '../protocols/explanations';
import { jsonOf, nasOf, rawBody } from '../protocols/sbi/body';
import { MESSAGES } from '../trace/captures/layout';
import { bodyOf, type DecodedFrame, decodeFrames, type FramePlace } from '../trace/captures/queries/frames';
import { wordOf } from '../trace/dictionary';
import type { OpenTrace } from './open-trace';

export interface Inspection extends DecodedFrame {
  readonly causes?: readonly Explanation[];
  /** The handle of the subscriber whom it is about. */
  readonly subscriber?: string;
}

/** Null for a frame that the trace does not keep. */
export function inspect(trace: OpenTrace, place: FramePlace): Inspection | null {
  const { packets } = trace;
  const [frame] = packets ? decodeFrames(packets, [place]) : [];
  if (!packets || !frame) return null;
  const table = packets.table(MESSAGES);
  const messages = table
    .read(table.rowsWith('frame', [place.frame]))
    .filter(({ file }) => file === packets.fileNamed(place.file));
  const bodies = messages.map((each) =>
    rawBody({ body: bodyOf(packets, each), headers: { contentEncoding: undefined } }),
  );
  const causes = [
    ...messages.map(({ cause }) => wordOf(packets.manifest.causes, cause)),
    ...bodies.flatMap((body) => nasOf(body).map(nasCause)),
  ].filter((cause): cause is Cause => cause !== undefined);
  // A layer's own body is cut to a length that an excerpt can store.
  const whole = bodies.flatMap((body) => JSON.stringify(jsonOf(body), null, 2) ?? []);
  const [owner] = messages.flatMap(({ alias }) => packets.subscribers[alias] || []);
  return {
    ...frame,
    layers: frame.layers.map(({ body, ...layer }) => ({
      ...layer,
      body: body && (whole.find((each) => each.startsWith(body)) ?? body),
    })),
    causes: [...new Map(causes.map(explainCause).map((each) => [each.title, each])).values()],
    subscriber: owner === undefined ? undefined : `ue-${owner}`,
  };
}
