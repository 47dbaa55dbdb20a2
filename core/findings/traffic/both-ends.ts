// Where N3 was captured at two points, such as on the gNB and on the UPF, what only one of them has was lost between them.
// A capture sees what arrives before the host's filter does, and what leaves after it, so that loss is the network's.
import type { CaptureSummary } from '../../capture/capture-set';
import { add } from '../../flows/owners';
import { unique } from '../../wording';
import { type Break, FEWEST_UNANSWERED, type Finder, spanning, UNDECIDED } from './break';
import type { Contrast } from './contrast';
import { TRANSIT_SECONDS } from './coverage';
import { type Account, earliest, type Leg, latest, originOf, PATIENCE_SECONDS } from './ledger';

/** The files that ran at once on the same link. Those that follow each other have been added up by now. */
export class Twins {
  /** By file, gNB and UPF. */
  private readonly others = new Map<string, Set<string>>();

  constructor(accounts: readonly Account[], captures: readonly CaptureSummary[]) {
    for (const { path, gnb, upf } of captures.length > 1 ? accounts : []) {
      const files = new Map<string, string[]>();
      for (const { from, to, teid, file } of [...path.up, ...path.down]) add(files, `${from} ${to} ${teid}`, file);
      for (const alike of files.values())
        for (const file of alike.length > 1 ? alike : []) {
          const key = `${file} ${gnb} ${upf}`;
          this.others.set(key, new Set([...(this.others.get(key) ?? []), ...alike.filter((each) => each !== file)]));
        }
    }
  }

  get isEmpty(): boolean {
    return this.others.size === 0;
  }

  of(file: string, { gnb, upf }: Account): string[] {
    return [...(this.others.get(`${file} ${gnb} ${upf}`) ?? [])];
  }
}

const legsIn = (legs: readonly Leg[], file: string): Leg[] => legs.filter(({ tunnel }) => tunnel.file === file);
const filesOf = (legs: readonly Leg[]): string[] => unique(legs.map(({ tunnel }) => tunnel.file));
const heardIn = (account: Account, file: string): number =>
  latest(legsIn(account.down, file).map((leg) => account.heardOn(leg)));

/** Answers leave at one point, and never come by the other. A phone that only pings cannot show that by itself. */
export const lostOnTheWayDown: Finder = (account, { twins, drops }) => {
  const { up, down } = account;
  for (const file of twins.isEmpty ? [] : filesOf(up)) {
    const [own, others] = [legsIn(up, file), twins.of(file, account)];
    const heard = Math.max(heardIn(account, file), latest(up.map(({ seen }) => seen.lastSegment)));
    const lost = down.flatMap(({ far, tunnel, seen: { service, answers } }) => {
      const asked = own.find((leg) => leg.far === far && leg.seen.service === service);
      if (!answers || !asked || !others.includes(tunnel.file)) return [];
      const asks = account.asksAfter(asked, heard).filter(({ time }) => time < answers.last.time);
      return asks.length > 0 ? { asks, asked, tunnel, answer: originOf(tunnel, answers.last) } : [];
    });
    const [first] = lost;
    const asks = lost.flatMap((each) => each.asks);
    if (!first || asks.length < FEWEST_UNANSWERED || drops.mayExplain(file, asks.length)) continue;
    // That file may hold the uplink alone.
    if (heardIn(account, file) === 0) {
      if (own.some(({ seen }) => seen.lastSegment > 0)) continue;
      if (!lost.some(({ asked }) => asked.seen.asks?.repeats)) return UNDECIDED;
    }
    const [sources, address] = [unique(own.map(({ tunnel }) => tunnel.from)), first.tunnel.to];
    return spanning(
      sources.includes(address) || heard > 0
        ? { stop: 'lost-down', about: 'transport', address }
        : { stop: 'downlink', about: 'gnb', address, expected: sources[0] },
      asks,
      [first.answer],
    );
  }
  return undefined;
};

/** The breaks that one point cannot place on either side of N3. */
export function placeByBothEnds(breaks: Map<Account, Break>, contrast: Contrast): void {
  for (const [account, found] of contrast.twins.isEmpty ? [] : breaks) {
    if (found.stop === 'n3') breaks.set(account, onTheWayUp(account, found, contrast));
    else if (found.stop === 'downlink' && hasBothSince(account, account.down, found.end - TRANSIT_SECONDS, contrast))
      breaks.set(account, { ...found, crossed: true });
  }
}

function hasBothSince(account: Account, legs: readonly Leg[], time: number, { twins }: Contrast): boolean {
  const files = filesOf(legs.filter(({ seen }) => seen.lastTime > time));
  return files.some((file) => twins.of(file, account).some((other) => files.includes(other)));
}

function onTheWayUp(account: Account, found: Break, contrast: Contrast): Break {
  const { twins, coverage } = contrast;
  const asks = account.up.flatMap((leg) => account.unanswered(leg));
  const silent = account.up.filter((leg) => account.unanswered(leg).length > 0);
  const since = earliest(asks);
  if (hasBothSince(account, silent, since - TRANSIT_SECONDS, contrast)) return { ...found, crossed: true };
  // A capture of N3 alone ends with the last packet that got there. If that was the last to be answered, it was not stopped.
  const wasRunning = (other: string): boolean =>
    coverage.of({ file: other }).end > since + PATIENCE_SECONDS ||
    (account.answeredUntil > 0 && account.answeredUntil - heardIn(account, other) < TRANSIT_SECONDS);
  const isMissed = filesOf(silent).some((file) => twins.of(file, account).some(wasRunning));
  return isMissed ? { ...found, stop: 'lost-up', about: 'transport' } : found;
}

/** Whether an ask that went unanswered for a while at one point never came by the other, or was answered there. */
export function isLapseOnN3(account: Account, leg: Leg, lost: number, { twins }: Contrast): boolean {
  const { far, seen, tunnel } = leg;
  const others = twins.of(tunnel.file, account);
  const { time = 0, until = 0 } = seen.asks?.lapse ?? {};
  return account.up.some(
    (other) =>
      others.includes(other.tunnel.file) &&
      other.far === far &&
      other.seen.service === seen.service &&
      other.seen.first.time < time &&
      other.seen.lastTime > until - TRANSIT_SECONDS &&
      2 * (other.seen.asks?.lapse?.count ?? 0) < lost,
  );
}
