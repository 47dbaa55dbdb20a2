// What the NRF's traffic says about each NF instance (TS 29.510, clause 5.2).
import type { Origin } from '../capture/packet';
import { itemsOf, jsonOf, memberOf, textOf } from '../protocols/sbi/body';
import type { Horizon } from './horizon';
import type { Ledger, Records } from './ledger';
import { SHARED_ADDRESSES } from './peers';

const INSTANCE_ID = /\/nf-instances\/([^/?]+)$/;
/** After this many missed heartbeats an NRF gives an instance up. */
const MISSED_BEATS = 2.5;

interface Instance {
  nf: string | undefined;
  address: string | undefined;
  lastBeat: Origin | undefined;
  /** The address that its heartbeats go to. */
  nrf?: string;
  /** Seconds between its heartbeats. */
  interval: number | undefined;
  gone: boolean;
  replaced?: boolean;
}

export class Registry {
  private readonly instances = new Map<string, Instance>();
  /** The latest heartbeat of any instance, by where it went. */
  private readonly lastBeats = new Map<string | undefined, number>();

  constructor(private readonly ledger: Ledger) {}

  /** A request on an instance's own resource: its registration, a heartbeat, or its leaving. */
  profileRequest(
    path: string,
    method: string | undefined,
    body: string,
    caller: string | undefined,
    from: string,
    to: string,
    origin: Origin,
  ): void {
    if (method === 'GET' || (method === undefined && body === '')) return;
    const instance = this.instance(INSTANCE_ID.exec(path)?.[1] ?? '');
    if (caller !== 'scp') instance.nf ??= caller;
    instance.address ??= from;
    if (method === 'DELETE') {
      if (!instance.gone)
        this.ledger.happenings.add({ kind: 'left-nrf', origin, nf: instance.nf, address: instance.address });
      instance.gone = true;
      return;
    }
    if (body.includes('"nfType"')) {
      this.profile(jsonOf(body));
      this.replace(instance, origin);
    } else if (instance.lastBeat && origin.time - instance.lastBeat.time >= 1) {
      instance.interval = origin.time - instance.lastBeat.time;
    }
    instance.gone = false;
    instance.lastBeat = origin;
    instance.nrf = to;
    this.lastBeats.set(to, origin.time);
  }

  /** Any body that may hold profiles: a registration's answer, a search result or a status notice. */
  profiles(body: string, origin: Origin): void {
    const json = jsonOf(body);
    for (const profile of [json, memberOf(json, 'nfProfile'), ...itemsOf(memberOf(json, 'nfInstances'))])
      this.profile(profile);
    if (textOf(json, 'event') !== 'NF_DEREGISTERED') return;
    const instance = this.instance(INSTANCE_ID.exec(textOf(json, 'nfInstanceUri') ?? '')?.[1] ?? '');
    if (!instance.gone)
      this.ledger.happenings.add({ kind: 'dropped-by-nrf', origin, nf: instance.nf, address: instance.address });
    instance.gone = true;
  }

  /** Whose registration a request is about. */
  ownerOf(path: string): string | undefined {
    return this.instances.get(INSTANCE_ID.exec(path)?.[1] ?? '')?.nf;
  }

  /** An instance has stopped only if the others go on: when all stop at once, the fault is in what they share. */
  settle(draft: Records, horizon: Horizon): void {
    for (const { nf, address, lastBeat, interval, gone, nrf } of this.instances.values()) {
      if (gone || !lastBeat || !interval) continue;
      const silence = Math.min(horizon(lastBeat.file), this.lastBeats.get(nrf) ?? 0) - lastBeat.time;
      if (silence > interval * MISSED_BEATS)
        draft.happenings.add({ kind: 'heartbeats-stopped', origin: lastBeat, nf, address });
    }
  }

  /** A new instance at the address of one that was heartbeating, and never left, is the same NF started again. */
  private replace(instance: Instance, origin: Origin): void {
    for (const old of this.instances.values()) {
      const sameKind = (old.nf ?? instance.nf) === instance.nf && !SHARED_ADDRESSES.includes(old.address ?? '');
      if (old === instance || old.replaced || !old.lastBeat || old.address !== instance.address || !sameKind) continue;
      old.gone = true;
      old.replaced = true;
      old.nf = instance.nf;
      this.ledger.happenings.add({ kind: 'registered-anew', origin, nf: instance.nf, address: instance.address });
    }
  }

  private profile(profile: unknown): void {
    const [id, nf] = [textOf(profile, 'nfInstanceId'), textOf(profile, 'nfType')?.toLowerCase()];
    if (!id || !nf || !/^[a-z0-9_]{2,12}$/.test(nf)) return;
    const instance = this.instance(id);
    instance.nf = nf;
    const services = [...itemsOf(memberOf(profile, 'nfServices')), ...itemsOf(memberOf(profile, 'nfServiceList'))];
    for (const point of services.flatMap((service) => itemsOf(memberOf(service, 'ipEndPoints')))) {
      const [address, port] = [textOf(point, 'ipv4Address') ?? textOf(point, 'ipv6Address'), memberOf(point, 'port')];
      if (address && typeof port === 'number') this.ledger.peers.at('sbi', { address, port }).served.add(nf);
    }
    for (const address of itemsOf(memberOf(profile, 'ipv4Addresses'))) {
      if (typeof address !== 'string') continue;
      instance.address = address;
      this.ledger.peers.claim(address, nf);
    }
  }

  private instance(id: string): Instance {
    let instance = this.instances.get(id);
    if (!instance) {
      instance = { nf: undefined, address: undefined, lastBeat: undefined, interval: undefined, gone: false };
      this.instances.set(id, instance);
    }
    return instance;
  }
}
