// What the packets show of subscribers' own traffic.
import type { Flows } from '../../flows/flows';
import { NO_ONE } from '../../flows/subscribers';
import { counted } from '../../wording';
import type { Lookout } from '../captures/lookout';
import { citeFrames } from '../citation';
import type { Observation } from '../observation';
import type { Sighting } from '../sighting';
import { type Break, breakIn, Contrast } from './breaks';
import { Account, networkOf } from './ledger';

export interface TrafficReport {
  readonly sightings: Sighting[];
  /** What was seen of the user plane, for a verdict to say. */
  readonly summary: string;
  /** Why it cannot be called healthy, though no fault is shown. */
  readonly doubt?: string;
}

export const NO_TRAFFIC: TrafficReport = {
  sightings: [],
  summary: 'The user plane was not seen. If phones have no data, capture a ping from one on N3 and N6.',
};

export function sightTraffic(lookout: Lookout): TrafficReport {
  const { flows, sighter } = lookout;
  const { traffic, sessions, horizon } = flows;
  if (traffic.paths.length === 0) return NO_TRAFFIC;
  const accounts = traffic.paths.map((path) => new Account(path, horizon));
  const contrast = new Contrast(accounts, traffic);
  const breaks = new Map(accounts.map((account) => [account, breakIn(account, contrast)]));
  const isOneWay = !contrast.hasDownlink && !showsBothWays(flows, accounts);
  const sightings = accounts.flatMap((account): Sighting[] => {
    const [{ lastAnswer, path }, found] = [account, isOneWay ? undefined : breaks.get(account)];
    const subscriber = lookout.numberOf(
      path.session === 0 ? NO_ONE : (sessions.rows.columns.alias[path.session] as number),
    );
    const seen = (what: Observation, { start, end, packets }: Pick<Break, 'start' | 'end' | 'packets'>): Sighting => ({
      what: sighter.observations.of(what),
      subscriber,
      start,
      end,
      time: start,
      count: 1,
      proof: () => ({ citations: citeFrames(packets[0], packets.at(-1), ...packets.slice(1, 3)) }),
    });
    const works = lastAnswer &&
      found?.stop !== 'downlink' && { start: lastAnswer.time, end: lastAnswer.time, packets: [lastAnswer] };
    return [
      ...(found ? [seen(observe(found, flows), found)] : []),
      ...(works ? [seen({ ...COMMON, signal: 'carried', about: 'upf', address: path.up[0]?.to }, works)] : []),
    ];
  });
  const answered = accounts.filter(({ lastAnswer, answeredUntil }) => lastAnswer || answeredUntil > 0).length;
  const isUnproved = isOneWay && [...breaks.values()].some(Boolean);
  return {
    sightings,
    summary:
      `On the user plane, ${counted(accounts.length, 'session carries', 'sessions carry')} traffic, and ${answered.toLocaleString('en')} ${answered === 1 ? 'gets' : 'get'} answers. ${traffic.isPartial ? 'Only the first tunnels and addresses were followed.' : ''}`.trim(),
    doubt: isUnproved
      ? 'Phones send traffic that expects an answer, and N3 is seen only towards the UPF. Capture both directions of it.'
      : undefined,
  };
}

const COMMON = { source: 'pcap', reporter: null } as const;

/** With no downlink at all, a silence is real only if signalling is seen both ways, or a phone repeats its SYN or its query. */
function showsBothWays({ messages, quality }: Flows, accounts: readonly Account[]): boolean {
  if (messages.n2 > 0) return quality.n2.oneWay.length === 0;
  return (
    accounts.some(({ up }) => up.some(({ lookUps }) => lookUps > 1)) &&
    accounts.every(({ up }) => up.every(({ lastSegment }) => lastSegment === 0))
  );
}

function observe({ stop, address, expected }: Break, flows: Flows): Observation {
  const common = { ...COMMON, signal: 'no-data', stop, address } as const;
  if (stop === 'dns' || stop === 'dns-stopped')
    return { ...common, about: 'dns', handed_out: flows.sessions.nameServers.has(address) || undefined };
  if (stop === 'downlink') return { ...common, about: 'gnb', expected };
  if (stop === 'large-packets') return { ...common, about: 'transport', address: undefined };
  return { ...common, about: 'upf', expected: stop === 'n3' ? likelierAddress(address, flows) : undefined };
}

/** The UPF's N4 address, where that is in the gNBs' own network and the one that it advertises is not, and is never heard from. */
function likelierAddress(advertised: string, { instances, traffic }: Flows): string | undefined {
  const [own] =
    instances.all.find(({ nf, addresses }) => nf === 'upf' && addresses.includes(advertised))?.addresses ?? [];
  const tunnels = traffic.paths.flatMap(({ up, down }) => [...up, ...down]);
  const senders = new Set(tunnels.filter(({ to }) => to === advertised).map(({ from }) => networkOf(from)));
  const isStranger = !senders.has(networkOf(advertised)) && !tunnels.some(({ from }) => from === advertised);
  return own && isStranger && senders.has(networkOf(own)) ? own : undefined;
}
