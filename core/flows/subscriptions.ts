// The slices and DNNs of each subscription, as they pass between UDR, UDM and AMF (TS 29.503, clause 6.1.6.2).
import type { Origin } from '../capture/packet';
import { itemsOf, jsonOf, memberOf, textOf } from '../protocols/sbi/body';
import { sliceInJson } from './sbi-call';
import type { Subscriber } from './subscribers';

export interface Subscription {
  readonly slices: readonly string[];
  /** Undefined when only the slices were seen. */
  readonly dnns: ReadonlyMap<string, readonly string[]> | undefined;
  readonly origins: readonly Origin[];
}

interface Seen {
  readonly body: string;
  readonly origin: Origin;
}

/** Bodies are kept as text, and parsed only if some procedure fails. */
export class Subscriptions {
  private readonly slices = new Map<Subscriber, Seen>();
  private readonly dnns = new Map<Subscriber, Seen>();
  /** Most subscribers of a network have one of a few profiles. */
  private readonly bodies = new Map<string, string>();

  add(subscriber: Subscriber, body: string, origin: Origin): void {
    const into = body.includes('"subscribedSnssaiInfos"')
      ? this.dnns
      : body.includes('ingleNssais"')
        ? this.slices
        : undefined;
    if (!into) return;
    if (!this.bodies.has(body)) this.bodies.set(body, body);
    into.set(subscriber, { body: this.bodies.get(body) ?? body, origin });
  }

  /** By SUPI. */
  all(): Map<string, Subscription> {
    const found = new Map<string, Subscription>();
    for (const subscriber of new Set([...this.slices.keys(), ...this.dnns.keys()])) {
      const [slices, dnns] = [this.slices.get(subscriber), this.dnns.get(subscriber)];
      const bySlice = dnns && readDnns(dnns.body);
      found.set(subscriber.name ?? '', {
        slices: slices ? readSlices(slices.body) : [...(bySlice?.keys() ?? [])],
        dnns: bySlice,
        origins: [slices?.origin, dnns?.origin].filter((origin) => origin !== undefined),
      });
    }
    return found;
  }
}

function readSlices(body: string): string[] {
  const json = jsonOf(body);
  const nssai = memberOf(json, 'nssai') ?? json;
  const listed = [...itemsOf(memberOf(nssai, 'defaultSingleNssais')), ...itemsOf(memberOf(nssai, 'singleNssais'))];
  return [...new Set(listed.flatMap((snssai) => sliceInJson(snssai) ?? []))];
}

function readDnns(body: string): Map<string, string[]> {
  const infos = memberOf(jsonOf(body), 'subscribedSnssaiInfos');
  return new Map(
    Object.entries(typeof infos === 'object' && infos !== null ? infos : {}).map(([key, info]) => [
      sliceInKey(key),
      itemsOf(memberOf(info, 'dnnInfos')).flatMap((item) => textOf(item, 'dnn')?.toLowerCase() ?? []),
    ]),
  );
}

/** The standard key is `1-000001`. free5GC writes the SST in hex and no dash: `01000001`. */
function sliceInKey(key: string): string {
  const [, hex, packed] = /^([0-9a-f]{2})([0-9a-f]{6})$/i.exec(key) ?? [];
  const [sst, sd] = hex ? [Number.parseInt(hex, 16), packed] : key.split('-');
  return sliceInJson({ sst: Number(sst), sd }) ?? key;
}
