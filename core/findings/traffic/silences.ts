// The breaks that show as asks without answers: all of them, all for a while, or all of one kind.
import type { Origin } from '../../capture/packet';
import { COPY_SECONDS } from '../../capture/traffic/carried';
import { unique } from '../../wording';
import { isEgressSeen, isMissingFromEgress, isOf, isRouted, type Reach, reachOf } from './beyond';
import { isLapseOnN3 } from './both-ends';
import { FEWEST_UNANSWERED, type Finder, type Place, spanning, UNDECIDED } from './break';
import type { Contrast, Plain } from './contrast';
import { type Account, earliest, type Leg, latest, originOf, PATIENCE_SECONDS, sum } from './ledger';

/** A return from idle mode or a handover takes less. */
export const SHORTEST_OUTAGE_SECONDS = 2.5;
/** Nobody tries so many hosts by hand, and an application would look their names up. */
const SCANNED_HOSTS = 16;
/** Several hosts have to be silent, so each may be so by chance more often than a whole path. */
const HOST_CHANCE = 0.05;

/** The legs that have asks to show, and those asks. */
function silenceOf(
  legs: readonly Leg[],
  asksOf: (leg: Leg) => Origin[],
): { silent: Leg[]; asks: Origin[] } | undefined {
  const silent = legs.filter((leg) => asksOf(leg).length > 0);
  if (silent.length === 0) return undefined;
  const asks = silent.flatMap(asksOf);
  const isCopy = (ask: Origin, at: number): boolean =>
    asks.slice(0, at).some(({ file, time }) => file !== ask.file && Math.abs(time - ask.time) < COPY_SECONDS);
  const distinct = asks.values().filter((ask, at) => !isCopy(ask, at));
  return distinct.drop(FEWEST_UNANSWERED - 1).next().done ? undefined : { silent, asks };
}

/** The UPF itself is seen to stop them, so it does not matter whether the far host is up. */
function isShownInUpf({ place: { stop }, during }: Reach, account: Account, contrast: Contrast): boolean {
  if (stop === 'inside-upf') return isEgressSeen(account, during, contrast);
  return stop === 'returned-to-upf' || stop === 'no-route';
}

export const nothingReturns: Finder = (account, contrast) => {
  const { up, down, answeredUntil } = account;
  const { silent = [], asks = [] } = silenceOf(up, (leg) => account.unanswered(leg)) ?? {};
  if (asks.length === 0) return undefined;
  const since = earliest(asks);
  // Something new on an open connection shows that an answer came, by a way that was not captured.
  const firstAsk = earliest(silent.map(({ seen }) => seen.lastAsks[0] ?? seen.first));
  if (down.length === 0 && up.some(({ seen }) => seen.lastSegment > Math.min(firstAsk, seen.first.time)))
    return undefined;
  const reach = reachOf(account, silent, since, contrast);
  const firsts = answeredUntil === 0 ? silent.map(({ tunnel, seen }) => originOf(tunnel, seen.first)) : [];
  const found = spanning(reach.place, [...firsts, ...asks], reach.packets);
  if (contrast.answeredUntil === 0 || isShownInUpf(reach, account, contrast)) return found;
  const blame = blameFor(silent, account, since, contrast);
  if (blame !== 'path') return blame === 'unknown' ? UNDECIDED : undefined;
  // A host whose few answers the capture may have dropped is not known to be silent.
  const surely = silent.filter(
    (leg) => !contrast.drops.mayExplain(leg.tunnel.file, account.unanswered(leg).length, HOST_CHANCE),
  );
  const isSure =
    surely.length === silent.length || (surely.length > 0 && blameFor(surely, account, since, contrast) === 'path');
  return isSure ? found : UNDECIDED;
};

/** Far hosts may be down, or ignore pings. The path is at fault if they answer others, or if several fall silent at once. */
function blameFor(
  silent: readonly Leg[],
  account: Account,
  since: number,
  contrast: Contrast,
): 'path' | 'far' | 'unknown' {
  const heard = ({ far, seen }: Leg): number => contrast.heardFrom(far, seen.service);
  if (silent.some((leg) => heard(leg) > since + PATIENCE_SECONDS / 2)) return 'path';
  const fallen = silent.filter((leg) => heard(leg) > 0);
  const othersWork = contrast.answeredUntil > since + PATIENCE_SECONDS / 2;
  const isOnlyPings = silent.every(({ seen }) => seen.service === 'echo');
  if (fallen.length === 0 && account.answeredUntil > 0 && (othersWork || isOnlyPings)) return 'far';
  const hosts = unique(silent.filter((leg) => leg.seen.service !== 'dns' || heard(leg) > 0).map(({ far }) => far));
  const isScan = hosts.length >= SCANNED_HOSTS && silent.every(({ seen }) => seen.service !== 'dns');
  if (isScan && fallen.length === 0 && othersWork) return 'unknown';
  if (hosts.length >= 2 || (account.answeredUntil === 0 && fallen.length > 0 && !othersWork)) return 'path';
  const isOnlyNames = silent.every(({ seen }) => seen.service === 'dns');
  return fallen.length > 0 && !othersWork && !isOnlyNames ? 'unknown' : 'far';
}

/** Everything of one kind goes unanswered, by several hosts or by one that answers others, while the rest passes. */
function onlyLosing(stop: 'tcp' | 'ipv6', isOfKind: (leg: Leg) => boolean): Finder {
  return (account, contrast) => {
    const heard = latest(account.down.filter(isOfKind).map((leg) => (leg.isLocal ? 0 : account.heardOn(leg))));
    const legs = account.up.filter(
      (leg) => isOfKind(leg) && leg.seen.asks && (leg.seen.data?.lastResent?.time ?? 0) <= heard,
    );
    const { silent = [], asks = [] } = silenceOf(legs, (leg) => account.asksAfter(leg, heard)) ?? {};
    if (asks.length === 0 || account.answeredUntil === 0 || account.isLumped) return undefined;
    const since = earliest(asks);
    const reach = reachOf(account, silent, since, contrast);
    const isServed = silent.some(({ far, seen }) => contrast.heardFrom(far, seen.service) > since + PATIENCE_SECONDS);
    // Hosts that fell silent, or that answer in another way, are up. With no success of the kind at all, any two will do.
    const hosts = unique(silent.filter(({ far }) => heard === 0 || contrast.heardFrom(far) > 0).map(({ far }) => far));
    if (hosts.length < 2 && !isServed && !isShownInUpf(reach, account, contrast)) return undefined;
    const firsts = heard === 0 ? silent.map(({ tunnel, seen }) => originOf(tunnel, seen.first)) : [];
    const place: Place = { ...reach.place, stop, unplaced: reach.place.stop === 'n3' || undefined };
    return spanning(place, [...firsts, ...asks], reach.packets);
  };
}

export const tcpLost = onlyLosing('tcp', ({ seen }) => seen.service === 'tcp');
export const ipv6Lost = onlyLosing('ipv6', ({ far }) => far.includes(':'));

export const namesUnresolved: Finder = (account, contrast) => {
  const lookUps = account.up.filter(({ seen }) => seen.service === 'dns' && seen.asks);
  const [leg] = lookUps;
  if (!leg || contrast.answeredUntil === 0 || account.isLumped) return undefined;
  const replies = account.down.flatMap(({ seen, tunnel, far }) =>
    seen.service === 'dns' && seen.answers ? { ...seen.answers, tunnel, far, first: seen.first } : [],
  );
  const [reply] = replies;
  if (reply && replies.every(({ count, failures }) => count === failures) && sum(replies, ({ count }) => count) >= 2) {
    const packets = [reply.first, reply.last].map((each) => originOf(reply.tunnel, each));
    if (!contrast.resolves(reply.far))
      return spanning({ stop: 'dns-fails', about: 'dns', address: reply.far }, packets);
  }
  // A server that answers others is up, so it takes more to say that this phone cannot reach it.
  const isSilent = (each: Leg): boolean =>
    account.asksAfter(each, contrast.heardFrom(each.far, 'dns')).length >= 2 ||
    account.asksAfter(each, latest(replies.map(({ last }) => last.time))).length > FEWEST_UNANSWERED;
  if (!lookUps.every(isSilent)) return undefined;
  const own = latest(replies.map(({ last }) => last.time));
  const asks = lookUps.flatMap((each) => account.asksAfter(each, own));
  if (asks.length === 0) return undefined;
  const reach = reachOf(account, lookUps, earliest(asks), contrast);
  if (own > 0 && asks.every(({ file }) => contrast.drops.mayExplain(file, asks.length))) return undefined;
  // A server on the UPF's own link is looked for first, and gets no query if it is not found.
  const isAbsent = contrast.searches.some(({ target }) => target === leg.far);
  const isHeldBack = !isAbsent && !leg.isLocal && isMissingFromEgress(account, lookUps, asks, contrast);
  const isShown = !isAbsent && (isShownInUpf(reach, account, contrast) || reach.place.stop === 'rejected');
  const isFiltered = isShown || isHeldBack;
  const stop = contrast.heardFrom(leg.far, 'dns') > 0 || isFiltered ? 'dns-stopped' : 'dns';
  // A filter on the UPF looks like a dead server, unless the queries are seen beyond it or another server's pass.
  const othersPass = contrast.outerServers.some((server) => server !== leg.far);
  const isPastUpf = isAbsent || reach.place.about === 'dn' || reach.place.stop === 'untranslated' || othersPass;
  const place: Place = isFiltered
    ? { ...reach.place, stop, unplaced: isShown ? undefined : true }
    : { stop, about: 'dns', address: leg.far, unplaced: isPastUpf ? undefined : true };
  return spanning(
    place,
    own > 0 ? asks : [originOf(leg.tunnel, leg.seen.first), ...asks],
    isFiltered ? reach.packets : [],
  );
};

/** Asks went unanswered for some seconds, in which nothing else came down either, and were then answered again. */
export const outage: Finder = (account, contrast) => {
  const lapses = account.up.flatMap((leg) => (leg.seen.asks?.lapse ? { leg, ...leg.seen.asks.lapse } : []));
  const longest = lapses.find(
    ({ leg, count, time, until }) =>
      !leg.isLocal &&
      count >= FEWEST_UNANSWERED &&
      !contrast.drops.mayExplain(leg.tunnel.file, count) &&
      until - time >= SHORTEST_OUTAGE_SECONDS &&
      wasQuiet(
        account,
        contrast.twins.of(leg.tunnel.file, account),
        time + PATIENCE_SECONDS,
        until - (until - time) / count - PATIENCE_SECONDS,
      ),
  );
  if (!longest) return undefined;
  const { leg, time, until, count } = longest;
  const together = lapses.filter((each) => each.time < until && each.until > time);
  const isPath = together.some((each) => each.leg.far !== leg.far) || contrast.answersThroughout(leg.far, time, until);
  if (!isPath) return contrast.hasOtherAnswers(leg.far, time, until) ? undefined : UNDECIDED;
  const isSameLapse = ({ asks }: Plain): boolean =>
    asks?.lapse !== undefined && 2 * asks.lapse.count > count && asks.lapse.time < until && asks.lapse.until > time;
  const left = contrast.outFrom(leg.phone).filter((plain) => isOf(leg, plain) && isSameLapse(plain));
  const about = left.some((plain) => isRouted(plain, leg)) ? 'dn' : 'upf';
  const place: Place = isLapseOnN3(account, leg, count, contrast)
    ? { stop: 'outage', about: 'transport', address: leg.tunnel.to }
    : { stop: 'outage', about, address: leg.tunnel.to, unplaced: left.length === 0 || undefined };
  return {
    ...spanning(
      place,
      together.map((each) => originOf(each.leg.tunnel, each)),
    ),
    end: until - (until - time) / count,
  };
};

/** What a second capture of N3 has, `elsewhere`, need not have got this far. */
function wasQuiet({ path: { down } }: Account, elsewhere: readonly string[], start: number, end: number): boolean {
  return down.every(
    ({ file, heard, quiet }) =>
      elsewhere.includes(file) ||
      !heard ||
      heard.start >= end ||
      heard.end <= start ||
      (quiet && quiet.start <= start && quiet.end >= end),
  );
}
