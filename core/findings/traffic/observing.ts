// From the breaks of single paths to what is observed of all that break alike.
import { isInternal } from '../../capture/address';
import type { Flows } from '../../flows/flows';
import type { NamedPoint } from '../../trace/captures/paths';
import { unique } from '../../wording';
import type { Observation, Signalling, Stop } from '../observation';
import { isEgressSeen } from './beyond';
import type { Break } from './break';
import type { Contrast } from './contrast';
import { type Account, isBeside, networkOf } from './ledger';
import { totalsOf } from './points';
import { scopeOf } from './scope';

type Silence = Signalling<Observation, 'no-data'>;

export interface Observed {
  readonly what: Silence;
  readonly found: Break;
}

/** The sessions that break in the same way share one observation, which sums them up. */
export function observeAll(
  breaks: ReadonlyMap<Account, Break>,
  accounts: readonly Account[],
  points: ReadonlyMap<Account, readonly NamedPoint[]>,
  flows: Flows,
  contrast: Contrast,
): Map<Account, Observed> {
  const alike = Map.groupBy(
    breaks,
    ([, { stop, about, address, expected }]) => `${stop} ${about} ${address} ${expected}`,
  );
  const unbroken = accounts.filter((account) => !breaks.has(account));
  const observed = new Map<Account, Observed>();
  for (const own of alike.values()) {
    const [[, { stop, about, address, expected, unplaced }]] = own as [[Account, Break]];
    const [hit, since] = [
      own.map(([account]) => account),
      own.reduce((least, [, { start }]) => Math.min(least, start), Infinity),
    ];
    const scope = scopeOf(
      hit,
      unbroken.filter(({ answeredUntil }) => answeredUntil > since),
    );
    const isOneGnbs = (stop === 'n3' || (stop === 'outage' && unplaced)) && scope?.by === 'gNB' && scope.hit > 1;
    const isBetween = isOneGnbs || about === 'transport' || about === 'dn';
    const what: Silence = {
      source: 'pcap',
      reporter: null,
      signal: 'no-data',
      stop,
      about: isOneGnbs ? 'transport' : about,
      address: isBetween ? undefined : address,
      via: isBetween ? address : undefined,
      expected: stop === 'n3' || stop === 'n3-absent' ? likelierAddress(address, flows) : expected,
      handed_out: (about === 'dns' && flows.sessions.nameServers.has(address ?? '')) || undefined,
      unplaced: isOneGnbs ? undefined : unplaced,
      crossed: own.every(([, { crossed }]) => crossed) || undefined,
      one_host: (contrast.answeredUntil === 0 && mayBeOneDeadHost(stop, own, contrast)) || undefined,
      server_cleared: (stop === 'dns' && isServerCleared(address, hit, contrast)) || undefined,
      points: totalsOf(hit.map((account) => points.get(account) ?? [])),
      scope,
    };
    for (const [account, found] of own) observed.set(account, { what, found });
  }
  return observed;
}

const silentHostsOf = (hit: readonly Account[]): string[] =>
  unique(hit.flatMap((account) => account.up.flatMap((leg) => (account.unanswered(leg).length > 0 ? leg.far : []))));

/** With nothing else tried, a far host that is down looks the same, unless the packets are seen to go wrong on the way. */
function mayBeOneDeadHost(stop: Stop, breaks: readonly [Account, Break][], contrast: Contrast): boolean {
  const hit = breaks.map(([account]) => account);
  const [host = '', another] = silentHostsOf(hit);
  if (another !== undefined || hit.some(({ phone }) => isBeside(phone ?? '', host))) return false;
  if (stop === 'inside-upf') return !breaks.some(([account, found]) => isEgressSeen(account, found, contrast));
  // No public host can answer a private address (RFC 1918, section 3).
  if (stop === 'untranslated') return isInternal(host) || !hit.every(({ phone }) => isInternal(phone ?? ''));
  return stop === 'n3' || stop === 'translated';
}

/** A wrong address has no host behind it, and is one slip. */
function isServerCleared(server = '', hit: readonly Account[], contrast: Contrast): boolean {
  const asked = hit.flatMap(({ up }) =>
    up.flatMap(({ far, seen }) => (seen.service === 'dns' && seen.asks ? far : [])),
  );
  return contrast.heardFrom(server) > 0 || unique(asked).length > 1;
}

/** The UPF's N4 address, where that is in the gNBs' own network and the one that it advertises is not, and is never heard from. */
function likelierAddress(advertised = '', { instances, traffic }: Flows): string | undefined {
  const [own] =
    instances.all.find(({ nf, addresses }) => nf === 'upf' && addresses.includes(advertised))?.addresses ?? [];
  const tunnels = traffic.paths.flatMap(({ up, down }) => [...up, ...down]);
  const senders = new Set(tunnels.filter(({ to }) => to === advertised).map(({ from }) => networkOf(from)));
  const isStranger = !senders.has(networkOf(advertised)) && !tunnels.some(({ from }) => from === advertised);
  return own && isStranger && senders.has(networkOf(own)) ? own : undefined;
}
