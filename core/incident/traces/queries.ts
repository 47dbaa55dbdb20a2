// What the window asks of a trace. Each reads whole columns, so a worker answers it.
import * as z from 'zod';
import { openIndexes } from '../../browsing/indexes';
import { type FlowPage, FlowRequest, flowPage, type SubscriberPage, subscriberPage } from '../../browsing/pages';
import { PacketIndex } from '../../trace/captures/packet-index';
import { type DecodedFrame, decodeFrames, FramePlace } from '../../trace/captures/queries/frames';
import type { Query } from '../../work/standing';

const InTrace = z.object({ trace: z.string() });
type InTrace = z.infer<typeof InTrace>;

export const SUBSCRIBERS: Query<InTrace & { find: string }, SubscriberPage> = {
  name: 'subscribers',
  request: InTrace.extend({ find: z.string() }),
  answer: ({ trace, find }) => subscriberPage(openIndexes(trace), find),
};

export const FLOW: Query<InTrace & FlowRequest, FlowPage> = {
  name: 'flow',
  request: InTrace.extend(FlowRequest.shape),
  answer: ({ trace, ...request }) => flowPage(openIndexes(trace), request),
};

/** Null for a frame that the trace does not keep. */
export const FRAME: Query<InTrace & FramePlace, DecodedFrame | null> = {
  name: 'frame',
  request: InTrace.extend(FramePlace.shape),
  answer({ trace, ...place }) {
    const packets = PacketIndex.open(trace);
    return (packets && decodeFrames(packets, [place])[0]) ?? null;
  },
};
