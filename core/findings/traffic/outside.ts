// While N6 is in view and N3 is not, no path can be followed. Traffic that gets no answers then still is no sign of health.
import { formatIpv4, isInternal } from '../../capture/address';
import { NON_IP } from '../../capture/census';
import type { Exchange } from '../../capture/traffic/tally';
import type { Flows } from '../../flows/flows';
import { isLinkLocal } from '../../flows/owners';
import { lastTimeOf } from '../../flows/paths';
import { type Span, spanOf } from '../spans';
import { FEWEST_UNANSWERED } from './break';
import type { Contrast } from './contrast';
import { liesWithin } from './coverage';
import type { Account } from './ledger';

const LINK_UPKEEP: readonly string[] = [NON_IP, 'ICMPv6', 'IGMP', 'mDNS'];

/** Its runs of unanswered asks, and its stall. */
function silencesOf({ asks, data, destination, lastAsks }: Exchange): Span[] {
  if (isLinkLocal(destination)) return [];
  const { lapse, waiting = 0, waitingSince } = asks ?? {};
  const runs = [
    waitingSince && waiting >= FEWEST_UNANSWERED && { ...waitingSince, until: lastAsks.at(-1)?.time ?? 0 },
    lapse && lapse.count >= FEWEST_UNANSWERED && lapse,
    data?.stall,
  ];
  return runs.flatMap((run) => (run ? { start: run.time, end: run.until } : []));
}

/** For each file of N3, from its first tunnelled packet to its last. */
function viewsOfN3(accounts: readonly Account[]): Span[] {
  const tunnels = accounts.flatMap(({ path }) => [...path.up, ...path.down]);
  return [...Map.groupBy(tunnels, ({ file }) => file).values()].map((own) =>
    spanOf(own.map((tunnel) => ({ start: tunnel.first.time, end: lastTimeOf(tunnel) }))),
  );
}

interface Addresses {
  readonly phones: ReadonlySet<string>;
  /** Those that NAT is seen to give them. */
  readonly translated: ReadonlySet<string>;
  /** The far hosts that they talk to. */
  readonly far: ReadonlySet<string>;
}

function addressesOf({ sessions: { rows } }: Flows, accounts: readonly Account[], { translated }: Contrast): Addresses {
  const legs = accounts.flatMap(({ up, down }) => [...up, ...down]);
  const signalled = Array.from(rows.columns.address.subarray(1, rows.size), formatIpv4);
  return {
    phones: new Set([...signalled, ...legs.map(({ phone }) => phone)]),
    translated,
    far: new Set(legs.map(({ far }) => far)),
  };
}

/**
 * A phone need not answer what it is asked. Where NAT hides whose it is, only a ping or a stall with a public host counts:
 * the UPF's own host makes calls too.
 */
function mayBeOfPhone(
  { source, destination, service, data }: Exchange,
  { phones, translated, far }: Addresses,
): boolean {
  const isOwn = (address: string): boolean => phones.has(address) || translated.has(address);
  if (data?.stall) return [source, destination].some((each) => isOwn(each) || !isInternal(each));
  if (isOwn(destination)) return false;
  return isOwn(source) || far.has(destination) || (service === 'echo' && !isInternal(destination));
}

/** With its next hop gone, a host can send nothing but the search for it, so nothing shows that it is the UPF. */
function isDeadLink(file: string, { captures }: Flows): boolean {
  const own = captures.filter(({ name, countedIn }) => (countedIn ?? name) === file);
  return own.every(({ traffic }) => traffic.every(([protocol]) => LINK_UPKEEP.includes(protocol)));
}

/** Whether what may be the phones' traffic goes unanswered on N6, at a time that N3 does not cover. */
export function isUnansweredOutside(flows: Flows, accounts: readonly Account[], contrast: Contrast): boolean {
  if (flows.sessions.rows.size <= 1 && accounts.length === 0) return false;
  const views = viewsOfN3(accounts);
  const isUnseen = (span: Span): boolean => !views.some((view) => liesWithin(span, view));
  const plain = flows.captures.flatMap(({ carried }) => carried.plain);
  const silent = plain.filter((each) => silencesOf(each).some(isUnseen));
  const searches = contrast.searches.filter(({ unanswered: { first, last } }) =>
    isUnseen({ start: first.time, end: last.time }),
  );
  if (silent.length + searches.length === 0) return false;
  const known = addressesOf(flows, accounts, contrast);
  // A host that passes their traffic on has lost its next hop.
  const senders = new Set(
    plain.flatMap(({ source, destination, asks }) => (asks && known.far.has(destination) ? source : [])),
  );
  return (
    silent.some((each) => mayBeOfPhone(each, known)) ||
    searches.some(({ by, file }) => senders.has(by) || isDeadLink(file, flows))
  );
}
