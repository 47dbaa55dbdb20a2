import { formatIpv4 } from '../../../capture/address';
import { isSupi } from '../../../protocols/identities';
import type { Slice } from '../../../protocols/slices';
import { wordOf } from '../../dictionary';
import { OUTCOMES, SESSIONS, SUBSCRIBERS, TUNNEL_ENDS, TUNNELS } from '../layout';
import type { PacketIndex } from '../packet-index';
import { type Identity, identitiesOf, nameAmong } from './identities';

export interface SessionTunnel {
  readonly end: (typeof TUNNEL_ENDS)[number];
  readonly address: string;
  readonly teid: number;
  /** When it was set up. */
  readonly time: number;
}

/** Null is whatever the captures do not show. */
export interface SessionRow {
  readonly id: number | null;
  readonly ue_address: string | null;
  readonly ue_ipv6_address: string | null;
  readonly dnn: string | null;
  readonly slice: Slice | null;
  readonly five_qi: number | null;
  /** Its AMBR, in bits a second. */
  readonly uplink_rate: number | null;
  readonly downlink_rate: number | null;
  readonly start: number;
  readonly end: number | null;
  readonly tunnels: readonly SessionTunnel[];
  readonly uplink_packets: number | null;
  readonly downlink_packets: number | null;
}

export interface SubscriberRow {
  readonly name: string;
  readonly supi: string | null;
  readonly identities: readonly Identity[];
  /** `failed` if any of its procedures did, else `completed` if any did. */
  readonly outcome: (typeof OUTCOMES)[number];
  readonly sessions: readonly SessionRow[];
}

export function subscriberCount(index: PacketIndex): number {
  return index.table(SUBSCRIBERS).rows - 1;
}

/** `subscribers` are numbered from 1. */
export function subscribersAt(index: PacketIndex, subscribers: readonly number[]): SubscriberRow[] {
  if (subscribers.length === 0) return [];
  const aliases = index.aliasesOf(subscribers);
  const [identities, sessions] = [identitiesOf(index, subscribers, aliases), sessionsOf(index, aliases)];
  const outcomes = index.table(SUBSCRIBERS).pick('outcome', subscribers);
  return subscribers.map((subscriber, at) => {
    const own = identities.get(subscriber) ?? [];
    const name = nameAmong(own, subscriber);
    return {
      name,
      supi: isSupi(name) || name.startsWith('nai-') ? name : null,
      identities: own,
      outcome: OUTCOMES[outcomes[at] as number] ?? 'unknown',
      sessions: sessions.get(subscriber) ?? [],
    };
  });
}

function sessionsOf(index: PacketIndex, aliases: readonly number[]): Map<number, SessionRow[]> {
  const { dnns, slices, addresses } = index.manifest;
  const rows = index.table(SESSIONS).rowsWith('alias', aliases);
  const tunnels = tunnelsOf(index, rows);
  const found = new Map<number, SessionRow[]>();
  for (const [at, session] of index.table(SESSIONS).read(rows).entries()) {
    const subscriber = index.subscribers[session.alias] as number;
    if (!found.has(subscriber)) found.set(subscriber, []);
    found.get(subscriber)?.push({
      id: session.id || null,
      ue_address: session.address === 0 ? null : formatIpv4(session.address),
      ue_ipv6_address: wordOf(addresses, session.ipv6Address) ?? null,
      dnn: wordOf(dnns, session.dnn) ?? null,
      slice: wordOf(slices, session.slice) ?? null,
      five_qi: session.fiveQi || null,
      uplink_rate: session.uplinkRate || null,
      downlink_rate: session.downlinkRate || null,
      start: session.start,
      end: session.end || null,
      tunnels: tunnels.get(rows[at] as number) ?? [],
      uplink_packets: session.uplinkPackets === 0 ? null : session.uplinkPackets - 1,
      downlink_packets: session.downlinkPackets === 0 ? null : session.downlinkPackets - 1,
    });
  }
  return found;
}

function tunnelsOf(index: PacketIndex, sessions: readonly number[]): Map<number, SessionTunnel[]> {
  const found = new Map<number, SessionTunnel[]>(sessions.map((session) => [session, []]));
  const rows = index.table(TUNNELS).rowsWith('session', sessions);
  for (const { session, end, address, teid, time } of index.table(TUNNELS).read(rows)) {
    const host = wordOf(index.manifest.addresses, address) ?? '';
    found.get(session)?.push({ end: TUNNEL_ENDS[end] ?? 'upf', address: host, teid, time });
  }
  return found;
}
