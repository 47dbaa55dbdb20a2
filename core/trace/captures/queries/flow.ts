// One subscriber's messages on all three planes, between NFs by name.
import * as z from 'zod';
import type { Cause } from '../../../protocols/causes';
import { PLANES } from '../../../protocols/messages';
import { isRefusal } from '../../../protocols/nas/names';
import { nasOf, rawBody } from '../../../protocols/sbi/body';
import { wordOf } from '../../dictionary';
import type { Row } from '../../table';
import { FLAG, type Instance, MARKS, MESSAGES, type MessageName, SILENCES, SUBSCRIBERS } from '../layout';
import type { PacketIndex } from '../packet-index';
import { bodyOf } from './frames';
import { keyOfInstance } from './instances';
import { partsIn, shownAs } from './parts';

/** One arrow of a call flow. */
export const Rung = z.object({
  file: z.string(),
  frame: z.int(),
  time: z.number(),
  plane: z.enum(PLANES),
  from: z.string(),
  to: z.string(),
  label: z.string(),
  mark: z.enum(MARKS),
  deciphered: z.literal(true).optional(),
});
export type Rung = z.infer<typeof Rung>;

/** `name` says in full what `label` has room for only part of. */
export interface FlowMessage extends Rung {
  readonly name: string;
}

type Message = Row<typeof MESSAGES.columns>;

/** In order of time. A call that an SCP is seen to pass on is there once, from its caller to the NF that it reached. */
export class Flow {
  private readonly rows: number[];
  /** With the first hops of the calls that were passed on. */
  private readonly all: number[];
  private lanes: ReadonlyMap<Instance, string> | undefined;
  readonly times: readonly number[];
  /** For each message of a call that was passed on, the party that first made the call. */
  private readonly callers = new Map<number, number>();
  private readonly silences: ReadonlySet<string>;

  constructor(
    private readonly index: PacketIndex,
    subscriber: number,
  ) {
    const messages = index.table(MESSAGES);
    const [{ firstMessage = 0, lastMessage = 0 } = {}] = index.table(SUBSCRIBERS).read([subscriber]);
    this.all = messages.rowsWith('alias', index.aliasesOf([subscriber]), firstMessage, lastMessage + 1);
    const shown = this.withoutRelays(this.all);
    const times = messages.pick('time', shown);
    const order = [...shown.keys()].sort((a, b) => (times[a] as number) - (times[b] as number));
    this.rows = order.map((at) => shown[at] as number);
    this.times = order.map((at) => times[at] as number);
    const silences = index.table(SILENCES);
    const own = silences.read(silences.rowsWith('subscriber', [subscriber]));
    this.silences = new Set(own.map(({ file, frame }) => `${file} ${frame}`));
  }

  get length(): number {
    return this.rows.length;
  }

  /** How many of its messages come before a time. */
  placeOf(time: number): number {
    return this.times.findLastIndex((each) => each < time) + 1;
  }

  /** The place of its first refusal or unanswered request, or -1. */
  firstTrouble(): number {
    const messages = this.index.table(MESSAGES);
    const [flags, files, frames] = (['flags', 'file', 'frame'] as const).map((name) => messages.pick(name, this.rows));
    return this.rows.findIndex(
      (_, at) => markOf(flags?.[at] ?? 0) === 'refusal' || this.silences.has(`${files?.[at]} ${frames?.[at]}`),
    );
  }

  page(from = 0, limit: number = this.length): FlowMessage[] {
    const rows = this.rows.slice(from, from + limit);
    const messages = this.index.table(MESSAGES).read(rows);
    return messages.map((message, at) => this.describe(message, this.callers.get(rows[at] as number)));
  }

  private withoutRelays(rows: readonly number[]): number[] {
    const messages = this.index.table(MESSAGES);
    const requests = messages.pick('request', rows);
    if (requests.every((request) => request === 0)) return [...rows];
    const [flags, from, to] = (['flags', 'from', 'to'] as const).map((name) => messages.pick(name, rows));
    const relayed = new Map<number, number>();
    const passedOn = new Set<number>();
    for (const [at, row] of rows.entries()) {
      const [request, isRequest] = [requests[at] as number, markOf(flags?.[at] ?? 0) === 'request'];
      const caller = isRequest ? relayed.get(request) : this.callers.get(request);
      if (caller !== undefined) this.callers.set(row, caller);
      if (caller !== undefined && isRequest) passedOn.add(request);
      if (isRequest && this.index.instanceOf(to?.[at] ?? 0)?.relays) relayed.set(row, caller ?? from?.[at] ?? 0);
    }
    const isAnswerToRelayed = (at: number): boolean =>
      passedOn.has(requests[at] as number) && markOf(flags?.[at] ?? 0) !== 'request';
    return rows.filter((row, at) => !passedOn.has(row) && !isAnswerToRelayed(at));
  }

  private describe(message: Message, caller: number | undefined): FlowMessage {
    const { index } = this;
    const { name, label } = wordOf(index.manifest.names, message.name) as MessageName;
    const [plane = 'n2', mark] = [PLANES[message.flags & FLAG.plane], markOf(message.flags)];
    const isRequest = mark === 'request';
    const isDeciphered = (message.flags & FLAG.deciphered) !== 0;
    const body = isRequest && message.flags & FLAG.multipart ? bodyOf(index, message) : undefined;
    const [nas] = nasOf(rawBody({ body, headers: { contentEncoding: undefined } }));
    const more = nas ? ` · ${nas.name}${coded(nas.cause)}` : causeSuffix(wordOf(index.manifest.causes, message.cause));
    return {
      file: index.fileName(message.file),
      frame: message.frame,
      time: message.time,
      plane,
      from: this.laneOf(isRequest ? (caller ?? message.from) : message.from),
      to: this.laneOf(isRequest ? message.to : (caller ?? message.to)),
      name: `${name}${more}${isDeciphered ? ' (deciphered)' : ''}`,
      ...(isDeciphered && { deciphered: true }),
      label: `${label}${more}`,
      mark: nas && isRefusal(nas) ? 'refusal' : isRequest && this.isUnanswered(message) ? 'unanswered' : mark,
    };
  }

  /** Every retransmission of a PFCP request that went unanswered did too. */
  private isUnanswered({ file, frame, request, flags, view }: Message): boolean {
    const plane = PLANES[flags & FLAG.plane];
    // SCTP bundles messages, and one that belongs to no procedure waits for nothing.
    if (plane === 'n2' && view === 0) return false;
    if (this.silences.has(`${file} ${frame}`)) return true;
    if (request === 0 || plane !== 'n4') return false;
    const messages = this.index.paged(MESSAGES);
    return this.silences.has(`${messages.get('file', request)} ${messages.get('frame', request)}`);
  }

  private laneOf(party: number): string {
    const instance = this.index.instanceOf(party);
    if (!instance?.nf) return instance?.addresses[0] ?? '';
    this.lanes ??= this.nameLanes();
    return this.lanes.get(instance) ?? instance.nf;
  }

  /** An instance goes by its role alone, unless this flow has several of that role, or it is one of several gNBs or UPFs. */
  private nameLanes(): Map<Instance, string> {
    const [{ manifest }, messages] = [this.index, this.index.table(MESSAGES)];
    const [from, to, flags] = (['from', 'to', 'flags'] as const).map((name) => messages.pick(name, this.all)) as [
      Uint32Array,
      Uint32Array,
      Uint8Array,
    ];
    const shown = shownAs(manifest, partsIn({ from, to, flags }, manifest.parties.length), false);
    const hasPeer = (own: Instance): boolean => {
      const others = own.nf === 'gnb' || own.nf === 'upf' ? manifest.elements.filter(({ alive }) => alive) : [];
      return [...shown.values(), ...others].some((other) => other.nf === own.nf && (shown.get(other) ?? other) !== own);
    };
    return new Map([...shown].flatMap(([instance, own]) => (hasPeer(own) ? [[instance, keyOfInstance(own)]] : [])));
  }
}

const markOf = (flags: number): Rung['mark'] => MARKS[(flags & FLAG.mark) >> FLAG.markShift] as Rung['mark'];
const coded = (code: number | undefined): string => (code === undefined ? '' : ` (cause ${code})`);

/** An HTTP status is the message's name already. */
function causeSuffix(cause: Cause | undefined): string {
  if (!cause || cause.protocol === 'HTTP') return '';
  return cause.protocol === 'NGAP' ? ` (${cause.name})` : coded(cause.code);
}
