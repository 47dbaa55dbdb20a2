// What the window asks of a trace. Each reads whole columns, so a worker answers it.
import * as z from 'zod';
import { breakdownOf, lineTalliesOf } from '../../browsing/breakdown';
import { dossierOf } from '../../browsing/dossier';
import { TraceFilter } from '../../browsing/filter';
import { openIndexes } from '../../browsing/indexes';
import { inspect } from '../../browsing/inspection';
import { MessagesRequest, messagePage, placeOfFrame } from '../../browsing/messages';
import { networkOf } from '../../browsing/network';
import { type OpenTrace, openTrace } from '../../browsing/open-trace';
import { outlineOf } from '../../browsing/outline';
import { FlowRequest, flowPage } from '../../browsing/pages';
import { listedOf, RosterRequest, rosterPage } from '../../browsing/roster';
import { Subscribers } from '../../browsing/subscribers';
import { TimelineRequest, timelineOf } from '../../browsing/timeline';
import { FramePlace } from '../../trace/captures/queries/frames';
import type { Query } from '../../work/standing';

const MOST_ELSEWHERE = 5;

interface TraceQuery<Shape extends z.ZodRawShape, Result>
  extends Query<{ trace: string; asked: z.output<z.ZodObject<Shape>> }, Result> {
  /** The request of the window's channel, which names a trace or an incident. */
  readonly channel: z.ZodObject<Shape & { id: z.ZodString }>;
}

function onTrace<Shape extends z.ZodRawShape, Result>(
  name: string,
  shape: Shape,
  answer: (trace: OpenTrace, asked: z.output<z.ZodObject<Shape>>) => Result,
): TraceQuery<Shape, Result> {
  return {
    name,
    channel: z.object({ ...shape, id: z.string() }),
    request: z.object({ trace: z.string(), asked: z.object(shape) }) as TraceQuery<Shape, Result>['request'],
    answer({ trace, asked }) {
      // Going back to a view asks what it asked before.
      const open = openTrace(trace);
      return open.latest(`answer ${name}`, asked, () => answer(open, asked));
    },
  };
}

/** A subscriber is looked at in a worker of its own, since an overview of millions of procedures takes most of a second. */
const inOwnLane = <Own extends Pick<Query, 'name'>>(query: Own): Own => ({ ...query, lane: 'subscribers' });

const Filtered = { filter: TraceFilter };

/** By the name of their channel. */
export const TRACE_QUERIES = {
  outline: onTrace('outline', {}, outlineOf),
  timeline: onTrace('timeline', TimelineRequest.shape, timelineOf),
  breakdown: onTrace('breakdown', Filtered, (trace, { filter }) => breakdownOf(trace, filter)),
  lineTallies: onTrace('lineTallies', Filtered, (trace, { filter }) => lineTalliesOf(trace, filter)),
  network: onTrace('network', { ...Filtered, apart: z.array(z.string()) }, (trace, { filter, apart }) =>
    networkOf(trace, filter, apart),
  ),
  subscribers: inOwnLane(onTrace('subscribers', RosterRequest.shape, rosterPage)),
  dossier: inOwnLane(
    onTrace('dossier', { subscriber: FlowRequest.shape.subscriber }, (trace, { subscriber }) =>
      dossierOf(trace, subscriber),
    ),
  ),
  flow: inOwnLane(onTrace('flow', FlowRequest.shape, flowPage)),
  messages: onTrace('messages', MessagesRequest.shape, messagePage),
  placeOfFrame: onTrace('placeOfFrame', { ...Filtered, place: FramePlace }, (trace, { filter, place }) =>
    placeOfFrame(trace, filter, place),
  ),
  frame: inOwnLane(onTrace('frame', FramePlace.shape, inspect)),
} as const;
export type TraceQueries = typeof TRACE_QUERIES;

function prepareOverviews(trace: string): void {
  const { timeline, breakdown, network } = TRACE_QUERIES;
  const filter = {};
  timeline.answer({ trace, asked: { of: openTrace(trace).packets ? 'procedures' : 'lines', filter } });
  breakdown.answer({ trace, asked: { filter } });
  network.answer({ trace, asked: { filter, apart: [] } });
}

function prepareSubscribers(trace: string): void {
  const { subscribers, dossier, flow } = TRACE_QUERIES;
  const { items } = subscribers.answer({ trace, asked: { filter: {}, find: '', from: 0, limit: 1 } });
  for (const { handle: subscriber } of items) {
    dossier.answer({ trace, asked: { subscriber } });
    flow.answer({ trace, asked: { subscriber, withLines: true } });
  }
}

/** They read what the views open with, while the analyst is still reading the answer. */
export const PREPARATIONS: readonly Query<string, void>[] = [
  { name: 'prepare overviews', request: z.string(), answer: prepareOverviews },
  inOwnLane({ name: 'prepare subscribers', request: z.string(), answer: prepareSubscribers }),
];

const Lookup = z.object({ trace: z.string(), find: z.string() });

/** The first few whom a text finds, in a trace that is not being browsed and should not take the place of one that is. */
export const LOOK_UP: Query<z.infer<typeof Lookup>, ReturnType<typeof listedOf>[]> = {
  name: 'look-up',
  request: Lookup,
  answer({ trace, find }) {
    for (const page of new Subscribers(openIndexes(trace)).find(find, MOST_ELSEWHERE))
      if (page.length > 0) return page.slice(0, MOST_ELSEWHERE).map(listedOf);
    return [];
  },
};
