// The slices and DNNs of each subscription, as they pass between UDR, UDM and AMF (TS 29.503, clause 6.1.6.2).
import type { Origin } from '../capture/packet';
import { itemsOf, jsonOf, memberOf, textOf } from '../protocols/sbi/body';
import type { Slice } from '../protocols/slices';
import { unique } from '../wording';
import { type Fields, Occurrences } from './occurrences';
import { sliceInJson } from './sbi-call';
import type { Subscriber, Subscribers } from './subscribers';

/** Most subscribers of a network have one of a few bodies. Where each has its own, remembering them gains nothing. */
const MOST_BODIES = 1024;

export interface Subscription {
  readonly slices: readonly Slice[];
  /** Undefined when only the slices were seen. */
  readonly dnns: ReadonlyMap<Slice, readonly string[]> | undefined;
  readonly origins: readonly Origin[];
}

type Part = Pick<Subscription, 'slices' | 'dnns'>;

interface Seen {
  readonly part: Part;
  readonly subscriber: Subscriber;
  readonly origin: Origin;
}

const SEEN: Fields<Seen> = { shared: ['part'], origins: ['origin'], numbers: ['subscriber'], texts: [] };

export class Subscriptions {
  private readonly seen = new Occurrences(SEEN);
  private readonly byBody = new Map<string, Part | undefined>();
  private readonly byContents = new Map<string, Part>();

  constructor(private readonly subscribers: Subscribers) {}

  add(subscriber: Subscriber, body: string, origin: Origin): void {
    if (this.byBody.size === MOST_BODIES) this.byBody.clear();
    if (!this.byBody.has(body)) this.byBody.set(body, this.shared(partIn(body)));
    const part = this.byBody.get(body);
    if (part) this.seen.add({ part, subscriber, origin });
  }

  /** The latest of each subscriber's. */
  *all(): Generator<[Subscriber, Subscription]> {
    const latest = new Map<Subscriber, [ofSlices?: number, ofDnns?: number]>();
    for (let index = 0; index < this.seen.size; index++) {
      const { part, subscriber } = this.seen.at(index);
      const own = latest.get(this.subscribers.rootOf(subscriber)) ?? [];
      own[part.dnns ? 1 : 0] = index;
      latest.set(this.subscribers.rootOf(subscriber), own);
    }
    for (const [subscriber, indexes] of latest) {
      const parts = indexes.flatMap((index) => (index === undefined ? [] : this.seen.at(index)));
      const [slices = [], dnns] = [parts[0]?.part.slices, parts.at(-1)?.part.dnns];
      yield [subscriber, { slices, dnns, origins: parts.map(({ origin }) => origin) }];
    }
  }

  private shared(part: Part | undefined): Part | undefined {
    if (!part) return undefined;
    const key = JSON.stringify([part.slices, part.dnns && [...part.dnns.values()]]);
    if (!this.byContents.has(key)) this.byContents.set(key, part);
    return this.byContents.get(key);
  }
}

function partIn(body: string): Part | undefined {
  if (body.includes('"subscribedSnssaiInfos"')) {
    const dnns = readDnns(body);
    return { slices: [...dnns.keys()], dnns };
  }
  return body.includes('ingleNssais"') ? { slices: readSlices(body), dnns: undefined } : undefined;
}

function readSlices(body: string): Slice[] {
  const json = jsonOf(body);
  const nssai = memberOf(json, 'nssai') ?? json;
  const listed = [...itemsOf(memberOf(nssai, 'defaultSingleNssais')), ...itemsOf(memberOf(nssai, 'singleNssais'))];
  return unique(listed.flatMap((snssai) => sliceInJson(snssai) ?? []));
}

function readDnns(body: string): Map<Slice, string[]> {
  const infos = memberOf(jsonOf(body), 'subscribedSnssaiInfos');
  const dnns = new Map<Slice, string[]>();
  for (const [key, info] of Object.entries(typeof infos === 'object' && infos !== null ? infos : {})) {
    const slice = sliceInKey(key);
    const own = itemsOf(memberOf(info, 'dnnInfos')).flatMap((item) => textOf(item, 'dnn')?.toLowerCase() ?? []);
    if (slice) dnns.set(slice, own);
  }
  return dnns;
}

/** The standard key is `1-000001`. free5GC writes the SST in hex and no dash: `01000001`. */
function sliceInKey(key: string): Slice | undefined {
  const [, hex, packed] = /^([0-9a-f]{2})([0-9a-f]{6})$/i.exec(key) ?? [];
  const [sst, sd] = hex ? [Number.parseInt(hex, 16), packed] : key.split('-');
  return sliceInJson({ sst: Number(sst), sd });
}
