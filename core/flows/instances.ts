import type { Instance } from '../trace/captures/layout';
import { unique } from '../wording';
import { isRelay } from './hops';
import { type Party, Peer, type Peers, SHARED_ADDRESSES } from './peers';

/** The elements of the network, one for each instance: two UPFs are two. */
export class Instances {
  readonly all: Instance[] = [];
  /** For each party, its instance's place in `all`, from 1. */
  readonly places: number[];

  /** Parties are one instance if they have the same role at the same address. */
  constructor(peers: Peers) {
    const roles = new Map<string, string | undefined>();
    const roleAt = (address: string): string | undefined => {
      if (!roles.has(address)) roles.set(address, peers.roleAt(address));
      return roles.get(address);
    };
    const byKey = new Map<string, number>();
    this.places = peers.parties.map((party) => {
      const own = party.sameAs ?? party;
      const nf = roleOf(own, roleAt);
      const key = `${nf} ${own.address} ${own.gnbId}`;
      if (!byKey.has(key)) byKey.set(key, this.all.push(instanceOf(own, nf)));
      const place = byKey.get(key) as number;
      include(this.all[place - 1] as Instance, party);
      return place;
    });
  }

  of(party: Party): Instance {
    return this.all[(this.places[party.id - 1] as number) - 1] as Instance;
  }

  /** Without the relays on the way to them. */
  serving(parties: readonly Party[]): Instance[] {
    return unique(parties.map((party) => this.of(party))).filter(({ relays }) => !relays);
  }
}

function roleOf(party: Party, roleAt: (address: string) => string | undefined): string | undefined {
  if (party instanceof Peer) return party.declared ?? roleAt(party.address);
  // An SCP passes on its callers' User-Agent, so its address says more than its requests do.
  const here = SHARED_ADDRESSES.includes(party.address) || party.shown === 'gnb' ? undefined : roleAt(party.address);
  return isRelay(here) ? here : (party.shown ?? here);
}

function instanceOf({ address, gnbId }: Party, nf: string | undefined): Instance {
  return { nf: nf ?? null, addresses: [address], gnb_id: gnbId, relays: isRelay(nf) || undefined };
}

function include(instance: Instance, { address, name, firstHeard, lastHeard }: Party): void {
  if (!instance.addresses.includes(address)) instance.addresses.push(address);
  instance.name ??= name;
  if (firstHeard === 0) return;
  const { start = firstHeard, end = lastHeard } = instance.alive ?? {};
  instance.alive = { start: Math.min(start, firstHeard), end: Math.max(end, lastHeard) };
}
