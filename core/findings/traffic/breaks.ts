// Follows a session's packets along gNB, N3, UPF and N6, and back. The fault lies where they stop.
import type { Origin } from '../../capture/packet';
import type { Exchange } from '../../capture/traffic/tally';
import type { InFile, Traffic } from '../../flows/paths';
import { unique } from '../../wording';
import type { Stop } from '../observation';
import { type Account, type Leg, latest, networkOf, originOf } from './ledger';

/** So many asks in a row go unanswered on no working path. */
const FEWEST_UNANSWERED = 3;
/** Packets in flight at a release or a handover draw one or two Error Indications. */
const FEWEST_DISOWNED = 3;
/** A phone that accepts a connection does so within this. */
const HANDSHAKE_SECONDS = 1;

export interface Break {
  readonly stop: Stop;
  /** Where the packets were sent. */
  readonly address: string;
  /** For the downlink: where the same session's uplink comes from. */
  readonly expected?: string;
  /** In order of time, but for any from another capture point, which come last. */
  readonly packets: readonly Origin[];
  readonly start: number;
  readonly end: number;
}

/** What the other paths show, by which one path's silence is judged. */
export class Contrast {
  /** By far address. */
  private readonly lastHeard = new Map<string, number>();
  private readonly plainTo: Map<string, InFile<Exchange>[]>;
  readonly hasDownlink: boolean;
  readonly hasFarAnswers: boolean;

  constructor(accounts: readonly Account[], { plain }: Traffic) {
    for (const [address, time] of accounts.flatMap((account) => account.heard()))
      if (time > 0) this.lastHeard.set(address, Math.max(time, this.lastHeard.get(address) ?? 0));
    this.plainTo = Map.groupBy(plain, ({ destination }) => destination);
    this.hasFarAnswers = accounts.some(({ answeredUntil }) => answeredUntil > 0);
    this.hasDownlink = accounts.some(({ path }) => path.down.length + path.disowned.length > 0);
  }

  heardFrom(address: string): number {
    return this.lastHeard.get(address) ?? 0;
  }

  /** What went to an address outside any tunnel. */
  sentTo(address: string): readonly InFile<Exchange>[] {
    return this.plainTo.get(address) ?? [];
  }
}

type Finder = (account: Account, contrast: Contrast) => Break | undefined;

function spanning(stop: Stop, address: string, packets: readonly Origin[], elsewhere: readonly Origin[] = []): Break {
  const inOrder = packets.toSorted((a, b) => a.time - b.time);
  return {
    stop,
    address,
    packets: [...inOrder, ...elsewhere],
    start: inOrder[0]?.time ?? 0,
    end: inOrder.at(-1)?.time ?? 0,
  };
}

const unknownTunnel: Finder = ({ path: { disowned } }) => {
  const [first] = disowned;
  if (!first || disowned.reduce((sum, { count }) => sum + count, 0) < FEWEST_DISOWNED) return undefined;
  return spanning(
    'unknown-tunnel',
    first.by,
    disowned.flatMap((each) => [originOf(each, each.first), originOf(each, each.last)]),
  );
};

/** One far host may be down. The path is broken if several fall silent, or one that answers others, or if no other is seen to answer. */
const nothingReturns: Finder = (account, contrast) => {
  const { up, answeredUntil } = account;
  const silent = up.filter((leg) => account.unanswered(leg).length > 0);
  const asks = silent.flatMap((leg) => account.unanswered(leg));
  const [leg] = silent;
  // A segment of an open connection shows that an answer came, by a way that was not captured.
  const isAnsweredUnseen = account.down.length === 0 && up.some(({ lastSegment }) => lastSegment > 0);
  if (!leg || asks.length < FEWEST_UNANSWERED || isAnsweredUnseen) return undefined;
  const since = Math.min(...asks.map(({ time }) => time));
  const answersOthers = silent.some(({ destination }) => contrast.heardFrom(destination) > since);
  const farHosts = unique(
    silent.filter(({ asks: all, lookUps }) => all > lookUps).map(({ destination }) => destination),
  );
  if (contrast.hasFarAnswers && farHosts.length < 2 && !answersOthers) return undefined;
  const [stop, beyond] = lastSeen(silent, contrast, since);
  const firsts = answeredUntil === 0 ? silent.map((each) => originOf(each, each.first)) : [];
  return spanning(stop, leg.tunnel.to, [...firsts, ...asks], beyond);
};

/** How far beyond N3 the asks are seen. A router takes one off the TTL, so one that has its own has not left the UPF. */
function lastSeen(silent: readonly Leg[], contrast: Contrast, since: number): [Stop, Origin[]] {
  const cite = (exchange: InFile<Exchange>): Origin[] => [originOf(exchange, exchange.first)];
  const onN6 = silent.flatMap((leg) =>
    contrast
      .sentTo(leg.destination)
      .filter(({ asks, lastTime }) => asks > 0 && lastTime >= since)
      .map((exchange) => ({ leg, exchange })),
  );
  const own = onN6.filter(({ leg, exchange }) => exchange.source === leg.source);
  const [first] = own;
  const returned = first && contrast.sentTo(first.leg.source).find(({ lastAnswer }) => (lastAnswer?.time ?? 0) > since);
  if (returned) return ['returned-to-upf', cite(returned)];
  const routed = own.find(({ leg, exchange }) => (exchange.ttl?.least ?? 0) < (leg.ttl?.least ?? 0));
  const askers = new Set(silent.map(({ source }) => source));
  const translated = onN6.find(
    ({ leg, exchange }) =>
      !askers.has(exchange.source) &&
      exchange.ttl?.most === (leg.ttl?.most ?? 0) - 1 &&
      networkOf(exchange.source) !== networkOf(leg.source),
  );
  if (routed) return ['untranslated', cite(routed.exchange)];
  if (translated && !contrast.sentTo(translated.exchange.source).some(({ answers }) => answers > 0))
    return ['translated', cite(translated.exchange)];
  return first ? ['inside-upf', cite(first.exchange)] : ['n3', []];
}

/** Answers go down the tunnel, and the phone goes on asking as if none had come. */
const downlinkLost: Finder = ({ up, down }) => {
  const lastSegment = latest(up.map((leg) => leg.lastSegment));
  const ignored = down.filter(
    ({ accepts, lastAccept }) =>
      accepts >= FEWEST_UNANSWERED && (lastAccept?.time ?? 0) > lastSegment + HANDSHAKE_SECONDS,
  );
  const [leg] = ignored;
  const askedAgain = up.some(
    ({ destination, lastAsks }) =>
      destination === leg?.source &&
      (lastAsks.at(-1)?.time ?? 0) > Math.max(lastSegment, leg.first.time) + HANDSHAKE_SECONDS / 2,
  );
  if (!leg?.lastAccept || !askedAgain) return undefined;
  const sources = unique(up.map(({ tunnel }) => tunnel.from));
  const firsts = lastSegment === 0 ? down.map((each) => originOf(each, each.first)) : [];
  const found = spanning('downlink', leg.tunnel.to, [...firsts, originOf(leg, leg.lastAccept)]);
  return { ...found, expected: sources.includes(leg.tunnel.to) ? undefined : sources[0] };
};

const namesUnresolved: Finder = (account, contrast) => {
  const lookUps = account.up.filter((leg) => leg.lookUps > 0);
  const isAnswered = (leg: Leg): boolean => account.asksAfter(leg, contrast.heardFrom(leg.destination)).length < 2;
  const [leg] = lookUps;
  if (!leg || !contrast.hasFarAnswers || lookUps.some(isAnswered)) return undefined;
  const heard = contrast.heardFrom(leg.destination);
  const asks = account.asksAfter(leg, heard);
  return spanning(
    heard > 0 ? 'dns-stopped' : 'dns',
    leg.destination,
    heard > 0 ? asks : [originOf(leg, leg.first), ...asks],
  );
};

/** The other end is still there, since its small packets go on passing. */
const largeLost: Finder = ({ up, down }) => {
  const [sent, others] = down.some(({ stall }) => stall) ? [down, up] : [up, down];
  const leg = sent.find(
    ({ stall, source }) =>
      stall && others.some(({ destination, lastTime }) => destination === source && lastTime > stall.time),
  );
  return (
    leg?.stall && { ...spanning('large-packets', leg.tunnel.to, [originOf(leg, leg.stall)]), end: leg.stall.until }
  );
};

/** The first that finds anything says the most. */
const FINDERS: readonly Finder[] = [unknownTunnel, nothingReturns, downlinkLost, namesUnresolved, largeLost];

export function breakIn(account: Account, contrast: Contrast): Break | undefined {
  return FINDERS.values()
    .map((find) => find(account, contrast))
    .find(Boolean);
}
