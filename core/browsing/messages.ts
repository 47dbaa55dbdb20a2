// Every message of a trace that a filter leaves, in the order of the captures.
import * as z from 'zod';
import { describeCause } from '../protocols/causes';
import { PLANES, type Plane } from '../protocols/messages';
import { FLAG, MARKS, type Mark, MESSAGES, PROCEDURES, SILENCES, VIEWS } from '../trace/captures/layout';
import type { FramePlace } from '../trace/captures/queries/frames';
import { identitiesOf, nameAmong } from '../trace/captures/queries/identities';
import { wordOf } from '../trace/dictionary';
import { marksAt, marksUpToHighest } from '../trace/search';
import { unique } from '../wording';
import { NO_ANSWER, NO_CAUSE, proceduresMeeting } from './facets';
import { isGiven, TraceFilter } from './filter';
import type { OpenTrace } from './open-trace';
import { codesWhere, Selection } from './selection';

export const MessagesRequest = z.object({
  filter: TraceFilter,
  from: z.int().nonnegative(),
  limit: z.int().min(0).max(1000),
});
export type MessagesRequest = z.infer<typeof MessagesRequest>;

export interface ListedMessage extends FramePlace {
  readonly time: number;
  readonly plane: Plane;
  /** The keys of the instances. */
  readonly from: string;
  readonly to: string;
  readonly name: string;
  /** The part of its name that matters most. */
  readonly label: string;
  /** For an HTTP answer, whose name is only its status: the label of its request. */
  readonly answers: string | undefined;
  readonly mark: Mark;
  readonly cause: string | undefined;
  readonly subscriber: { readonly handle: string; readonly name: string } | undefined;
}

export interface Page<Item> {
  readonly total: number;
  readonly items: readonly Item[];
}

const [REQUEST, REFUSAL, UNANSWERED] = (['request', 'refusal', 'unanswered'] as const).map((each) =>
  MARKS.indexOf(each),
);

/** By row, a place in `MARKS`. Only the end of the recording tells which requests got no answer. */
export function marksOf(trace: OpenTrace): Uint8Array {
  return trace.latest('marks', null, () => {
    const flags = trace.column(MESSAGES, 'flags');
    const marks = new Uint8Array(flags.length);
    for (let row = 1; row < flags.length; row++) marks[row] = ((flags[row] as number) & FLAG.mark) >> FLAG.markShift;
    if (trace.column(SILENCES, 'frame').length > 1) markUnanswered(trace, marks);
    return marks;
  });
}

function markUnanswered(trace: OpenTrace, marks: Uint8Array): void {
  const [silentFiles, silentFrames] = [trace.column(SILENCES, 'file'), trace.column(SILENCES, 'frame')];
  const placeOf = (file: number | undefined, frame: number | undefined): number => (file ?? 0) * 2 ** 32 + (frame ?? 0);
  const silent = new Set(Array.from(silentFrames, (frame, at) => placeOf(silentFiles[at], frame)));
  const maybe = marksUpToHighest(silentFrames);
  const [files, frames] = [trace.column(MESSAGES, 'file'), trace.column(MESSAGES, 'frame')];
  const [requests, flags] = [trace.column(MESSAGES, 'request'), trace.column(MESSAGES, 'flags')];
  const n4 = PLANES.indexOf('n4');
  for (let row = 1; row < marks.length; row++) {
    if (marks[row] !== REQUEST) continue;
    const isRepeat = ((flags[row] as number) & FLAG.plane) === n4 && marks[requests[row] as number] === UNANSWERED;
    if (isRepeat || (maybe[frames[row] as number] === 1 && silent.has(placeOf(files[row], frames[row]))))
      marks[row] = UNANSWERED as number;
  }
}

export function messagesMeeting(trace: OpenTrace, filter: TraceFilter): Uint32Array {
  return trace.latest('messages', filter, () => {
    const column = <Name extends keyof typeof MESSAGES.columns>(name: Name) => trace.column(MESSAGES, name);
    const { names = [], causes = [] } = trace.packets?.manifest ?? {};
    const { subscriber, cause, name, plane, time, gnb } = filter;
    const chosen = new Selection(column('flags').length);
    const withMarks = (...marks: (number | undefined)[]): void =>
      chosen.having(marksOf(trace), marksAt(marks as number[], MARKS.length));

    if (subscriber !== undefined) chosen.having(column('alias'), trace.aliasesOf(subscriber));
    if (filter.failed) withMarks(REFUSAL, UNANSWERED);
    if (cause === NO_ANSWER) withMarks(UNANSWERED);
    else if (cause === NO_CAUSE) {
      withMarks(REFUSAL);
      chosen.having(column('cause'), Uint8Array.of(1));
    } else if (cause !== undefined)
      chosen.having(
        column('cause'),
        codesWhere(causes, (each) => describeCause(each) === cause),
      );
    if (name !== undefined)
      chosen.having(
        column('name'),
        codesWhere(names, (each) => hasWords(each.name, name)),
      );
    if (plane)
      chosen.having(
        column('flags'),
        new Uint8Array(256).map((_, flags) => +(PLANES[flags & FLAG.plane] === plane)),
      );
    for (const key of [filter.element, filter.peer].filter((each) => each !== undefined))
      chosen.havingEither(column('from'), trace.partiesOf(key), column('to'), trace.partiesOf(key));
    if (time) chosen.during(column('time'), time);
    if (isGiven(filter, 'procedure', 'cell', 'tac', 'slice', 'dnn')) {
      const { procedure, cell, tac, slice, dnn } = filter;
      chosen.having(column('view'), viewsOf(trace, { procedure, cell, tac, slice, dnn }));
    }
    if (gnb !== undefined) keepAtGnb(trace, chosen, gnb);
    return chosen.rows;
  });
}

/** Those that it sent or got, and on the other planes those of the procedures that began at it. */
function keepAtGnb(trace: OpenTrace, chosen: Selection, gnb: string): void {
  const [parties, views] = [trace.partiesOf(gnb), viewsOf(trace, { gnb })];
  const [from, to, view] = (['from', 'to', 'view'] as const).map((name) =>
    trace.column(MESSAGES, name),
  ) as Uint32Array[];
  chosen.where((row) => Boolean(parties[from?.[row] ?? 0] || parties[to?.[row] ?? 0] || views[view?.[row] ?? 0]));
}

function viewsOf(trace: OpenTrace, filter: TraceFilter): Uint8Array {
  const wanted = marksAt(proceduresMeeting(trace, filter), trace.column(PROCEDURES, 'traits').length);
  const procedures = trace.column(VIEWS, 'procedure');
  const views = new Uint8Array(procedures.length);
  for (let view = 1; view < views.length; view++) views[view] = wanted[procedures[view] as number] as number;
  return views;
}

/** NGAP writes its names with no spaces, so those do not count. */
function hasWords(name: string, words: string): boolean {
  const squeezed = name.toLowerCase().replaceAll(' ', '');
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => squeezed.includes(word));
}

export function messagePage(trace: OpenTrace, { filter, from, limit }: MessagesRequest): Page<ListedMessage> {
  const { packets, partyKeys } = trace;
  if (!packets) return { total: 0, items: [] };
  const all = messagesMeeting(trace, filter);
  const rows = [...all.subarray(from, from + limit)];
  const [messages, marks] = [packets.table(MESSAGES).read(rows), marksOf(trace)];
  const owners = unique(messages.flatMap(({ alias }) => packets.subscribers[alias] || []));
  const identities = identitiesOf(packets, owners);
  const names = trace.column(MESSAGES, 'name');
  const isHttpAnswer = ({ flags }: { flags: number }): boolean =>
    PLANES[flags & FLAG.plane] === 'sbi' && (flags & FLAG.mark) >> FLAG.markShift !== REQUEST;
  const items = messages.map((message, at): ListedMessage => {
    const [owner = 0, cause] = [packets.subscribers[message.alias], wordOf(packets.manifest.causes, message.cause)];
    const { name = '', label = '' } = wordOf(packets.manifest.names, message.name) ?? {};
    return {
      file: packets.fileName(message.file),
      frame: message.frame,
      time: message.time,
      plane: PLANES[message.flags & FLAG.plane] as Plane,
      from: wordOf(partyKeys, message.from) ?? '',
      to: wordOf(partyKeys, message.to) ?? '',
      name,
      label,
      answers: isHttpAnswer(message)
        ? wordOf(packets.manifest.names, names[message.request] as number)?.label
        : undefined,
      mark: MARKS[marks[rows[at] as number] as number] as Mark,
      cause: cause && describeCause(cause),
      subscriber: owner ? { handle: `ue-${owner}`, name: nameAmong(identities.get(owner) ?? [], owner) } : undefined,
    };
  });
  return { total: all.length, items };
}

/** The place among the filter's messages of a frame's first one, or else of the next that it leaves. */
export function placeOfFrame(trace: OpenTrace, filter: TraceFilter, { file, frame }: FramePlace): number {
  const [files, frames, wanted] = [
    trace.column(MESSAGES, 'file'),
    trace.column(MESSAGES, 'frame'),
    trace.packets?.fileNamed(file),
  ];
  let row = frames.indexOf(frame);
  while (row !== -1 && files[row] !== wanted) row = frames.indexOf(frame, row + 1);
  return messagesMeeting(trace, filter).findLastIndex((each) => each < row) + 1;
}
