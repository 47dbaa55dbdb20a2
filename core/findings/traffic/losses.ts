// The breaks that show only over many packets: a share of them is lost, or the large ones are. One phone's poor radio
// looks the same, so they are judged over all the sessions that go the same way.
import type { Origin } from '../../capture/packet';
import { overlap } from '../spans';
import { isOf, isRouted } from './beyond';
import { type Break, FEWEST_UNANSWERED, type Place, spanning } from './break';
import type { Contrast, Plain } from './contrast';
import { lifeOf, TRANSIT_SECONDS } from './coverage';
import type { Drops } from './drops';
import { type Account, type Leg, lastHeardOn, originOf, sum } from './ledger';

/** So many losses, at such a share of what was sent, are a fault. */
interface Bar {
  readonly fewest: number;
  readonly share: number;
}

const ASKS: Bar = { fewest: 5, share: 0.05 };
/** TCP finds a rate limit by losing some, so it takes more. */
const SEGMENTS: Bar = { fewest: 8, share: 0.15 };
/** Half as many losses as it takes, at this share, may be a fault or chance. */
const SUSPECT_SHARE = 0.1;
/** Where this many losses were to be expected, having almost none tells something. */
const TELLING = 4;
/** A capture that is seen to drop this share may have dropped a ping together with its reply. */
const LEAKY = 0.005;
/** Each packet that a capture drops, of an ask and its answer, looks like a loss, and its signs show only some. */
const DROPS_ALLOWED = 3;

/** Of a loss, N6 has to be in view for this share to place it. */
const SEEN_SHARE = 0.75;

/** One leg's packets that would show a loss, and those that do. */
interface Sample {
  readonly leg: Leg;
  readonly sent: number;
  readonly lost: number;
  /** Those lost between the phone and the capture point. */
  readonly nearPhone: number;
  readonly packets: readonly Origin[];
}

/** Neither an outage nor a silence at the end is counted. */
function askSamples(account: Account, drops: Drops): Sample[] {
  return account.up.flatMap((leg) => {
    const { asks, service, lastAsks, first } = leg.seen;
    const answers = asks && service !== 'tcp' ? account.repliesTo(leg).flatMap(({ seen }) => seen.answers ?? []) : [];
    if (!asks || answers.length === 0) return [];
    const isWaiting = answers.every(({ last }) => last.time < (lastAsks.at(-1)?.time ?? 0));
    const { lapse } = asks;
    const skipped = drops.shareIn(leg.tunnel.file) < LEAKY ? asks.skipped : 0;
    const sent =
      asks.count - (isWaiting ? asks.waiting : 0) - (lapse && lapse.count >= FEWEST_UNANSWERED ? lapse.count : 0);
    const lost = Math.max(0, sent - sum(answers, ({ count }) => count)) + skipped;
    const packets = [lapse ?? first, ...lastAsks.slice(-1)].map((each) => originOf(leg.tunnel, each));
    return { leg, sent: sent + skipped, lost, nearPhone: skipped, packets };
  });
}

/** A segment that is seen twice was lost after the capture point, and one that leaves a hole before it. */
function segmentSamples({ up, down }: Account): Sample[] {
  return [...up, ...down].flatMap((leg) => {
    const { data } = leg.seen;
    if (!data || data.stall) return [];
    const { count, resent, gaps, lastResent } = data;
    const nearPhone = down.includes(leg) ? Math.max(0, resent - 2 * gaps) : Math.min(gaps, resent);
    const packets = lastResent ? [originOf(leg.tunnel, lastResent)] : [];
    return { leg, sent: count, lost: resent, nearPhone, packets };
  });
}

const isTcp = ({ leg }: Sample): boolean => leg.seen.service === 'tcp';
const fileOf = ({ leg }: Sample): string => leg.tunnel.file;
const lostIn = (samples: readonly Sample[]): number => sum(samples, ({ lost }) => lost);
const sentIn = (samples: readonly Sample[]): number => sum(samples, ({ sent }) => sent);
const isSpared = (samples: readonly Sample[], share: number): boolean =>
  sentIn(samples) * share >= TELLING && lostIn(samples) < (sentIn(samples) * share) / 8;

/** The sessions between one gNB and one UPF, on one DNN. */
class Way {
  readonly samples: Map<Account, Sample[]>;
  readonly all: Sample[];
  /** Of its packets that are lost, or 0 if that is no fault of the way. */
  readonly share: number;
  private readonly asks: Sample[];
  private readonly segments: Sample[];

  constructor(
    readonly accounts: readonly Account[],
    drops: Drops,
  ) {
    this.samples = new Map(
      accounts.map((account) => [account, [...askSamples(account, drops), ...segmentSamples(account)]]),
    );
    this.all = [...this.samples.values()].flat();
    [this.asks, this.segments] = [this.all.filter((each) => !isTcp(each)), this.all.filter(isTcp)];
    // A second capture point that loses nothing must not thin out the first.
    const byFile = [this.asks, ...Map.groupBy(this.asks, fileOf).values()];
    const share = Math.max(...byFile.map((own) => excessOfAsks(own, drops))) || excessIn(this.segments, SEGMENTS);
    // An answer that is lost on its way down from the capture point still counts as one, so asks cannot clear that stretch.
    const isNearPhones = 2 * sum(this.segments, ({ nearPhone }) => nearPhone) > lostIn(this.all);
    this.share = share > 0 && this.isGeneral(share, isNearPhones ? this.segments : this.all) ? share : 0;
  }

  /** It loses a large share of too few packets to tell. */
  get isSuspect(): boolean {
    const hasFewLosses = (own: readonly Sample[], { fewest }: Bar): boolean => {
      const share = lostIn(own) < fewest ? excessIn(own, { fewest: fewest / 2, share: SUSPECT_SHARE }) : 0;
      return share > 0 && this.isGeneral(share, own);
    };
    return hasFewLosses(this.asks, ASKS) || hasFewLosses(this.segments, SEGMENTS);
  }

  /** It is not one far host's doing, nor a few phones'. `witnesses` are those that would show it of another host. */
  private isGeneral(share: number, witnesses: readonly Sample[]): boolean {
    const byHost = [...Map.groupBy(witnesses, ({ leg }) => `${leg.far} ${leg.seen.service}`).values()];
    const others = byHost.sort((a, b) => lostIn(b) - lostIn(a)).slice(1);
    const telling = [...this.samples.values()].filter((own) => sentIn(own) * share >= TELLING || lostIn(own) > 0);
    return (
      !isSpared(others.flat(), share) && 2 * telling.filter((own) => !isSpared(own, share)).length > telling.length
    );
  }
}

function excessIn(samples: readonly Sample[], { fewest, share }: Bar): number {
  const [lost, sent] = [lostIn(samples), sentIn(samples)];
  return lost >= fewest && lost >= share * sent ? lost / sent : 0;
}

function excessOfAsks(samples: readonly Sample[], drops: Drops): number {
  const dropped = sum(samples, (each) => each.sent * drops.shareIn(fileOf(each)));
  return lostIn(samples) >= ASKS.fewest + DROPS_ALLOWED * dropped ? excessIn(samples, ASKS) : 0;
}

const waysOf = (accounts: readonly Account[]): Account[][] => [
  ...Map.groupBy(accounts, ({ gnb, upf, dnn }) => `${gnb} ${upf} ${dnn}`).values(),
];

const mayLose = ({ up, down }: Account): boolean =>
  [up, down].some((legs) => legs.some(({ seen: { asks, data } }) => asks?.lapse || asks?.skipped || data?.resent));

export function lossesAmong(accounts: readonly Account[], contrast: Contrast): Map<Account, Break> {
  if (!accounts.some(mayLose)) return new Map();
  const ways = waysOf(accounts).map((own) => new Way(own, contrast.drops));
  const lossy = ways.filter(({ share }) => share > 0);
  const found = new Map<Account, Break>();
  for (const [upf, own] of Map.groupBy(lossy, ({ accounts: [first] }) => first?.upf)) {
    const place = { ...placeOfLoss(own, ways, contrast), address: upf };
    // A way with too little traffic to tell by itself is hit too, if it loses anything and nothing sets it apart.
    const isAlike = ({ accounts: [first], all }: Way): boolean =>
      first?.upf === upf && own.some(({ share }) => lostIn(all) >= Math.max(2, (share * sentIn(all)) / 4));
    for (const { samples } of ways.filter((way) => own.includes(way) || isAlike(way)))
      for (const [account, all] of samples) {
        const packets = all.flatMap((each) => (each.lost > 0 ? each.packets : []));
        if (packets.length > 0) found.set(account, spanning(place, packets));
      }
  }
  return found;
}

export function mayBeLossy(accounts: readonly Account[], { drops }: Contrast): boolean {
  return accounts.some(mayLose) && waysOf(accounts).some((own) => new Way(own, drops).isSuspect);
}

function placeOfLoss(lossy: readonly Way[], ways: readonly Way[], contrast: Contrast): Place {
  const sparesOtherGnbs = ({ accounts: [hit], share }: Way): boolean =>
    ways.some(
      ({ accounts: [other], all }) => other?.upf === hit?.upf && other?.dnn === hit?.dnn && isSpared(all, share),
    );
  if (lossy.every(sparesOtherGnbs) || lossy.every((way) => sparesOneEnd(way, contrast)))
    return { stop: 'loss', about: 'transport' };
  const samples = lossy.flatMap(({ all }) => all);
  const asks = samples.filter((each) => each.lost > 0 && !isTcp(each));
  const isLeaky = samples.some(
    (each) => contrast.drops.shareIn(fileOf(each)) >= LEAKY || isLeakyOutside(each.leg, contrast),
  );
  const isMost = (isOuter: boolean): boolean =>
    2 * sum(asks, (each) => lostOnN6(each, isOuter, contrast)) > Math.max(1, lostIn(asks));
  // Only a point that was captured while most of them were lost shows, by having no losses, that they were not beyond it.
  const isSeen = (isOuter: boolean): boolean =>
    sum(asks, (each) => each.lost * shareSeenOnN6(each, isOuter, contrast)) > SEEN_SHARE * lostIn(asks);
  if (isLeaky) return { stop: 'loss', about: isMost(true) ? 'dn' : 'upf', unplaced: true };
  if (isMost(true)) return { stop: 'loss', about: 'dn' };
  if (isMost(false)) return { stop: 'loss', about: 'upf', unplaced: isSeen(true) ? undefined : true };
  if (isSeen(false) || 4 * sum(samples, ({ nearPhone }) => nearPhone) > lostIn(samples))
    return { stop: 'loss', about: 'transport' };
  return { stop: 'loss', about: 'upf', unplaced: true };
}

/** An answer without its ask shows that a capture drops packets itself, and then its counts are only a hint. */
const isLeakyOutside = ({ phone }: Leg, contrast: Contrast): boolean =>
  contrast
    .inTo(phone)
    .some(({ service, answers }) => service !== 'tcp' && answers && answers.count > answers.paired + 1);

/** Of two captures of N3, one has the answers that the other lacks. */
function sparesOneEnd({ accounts: [account], all, share }: Way, { twins }: Contrast): boolean {
  const byFile = Map.groupBy(
    all.filter((each) => !isTcp(each)),
    fileOf,
  );
  const hasSparedTwin = (file: string): boolean =>
    !!account && twins.of(file, account).some((other) => isSpared(byFile.get(other) ?? [], share));
  return [...byFile].some(([file, own]) => excessIn(own, ASKS) > 0 && hasSparedTwin(file));
}

/** The same leg's asks on the UPF's outer link, or where they come out of the tunnel, if the way back was captured too. */
function sentOnN6(leg: Leg, isOuter: boolean, contrast: Contrast): Plain | undefined {
  const sent = contrast
    .outFrom(leg.phone)
    .find((plain) => isOf(leg, plain) && plain.asks && isRouted(plain, leg) === isOuter);
  return sent && !contrast.isOutwardOnly(sent) ? sent : undefined;
}

function shareSeenOnN6({ leg }: Sample, isOuter: boolean, contrast: Contrast): number {
  const sent = sentOnN6(leg, isOuter, contrast);
  return sent ? contrast.coverage.shareOf(lifeOf(leg.seen), sent) : 0;
}

/** How many of them go unanswered there. Where N6 was captured for longer, it is the share that falls to N3's time. */
function lostOnN6({ leg }: Sample, isOuter: boolean, contrast: Contrast): number {
  const sent = sentOnN6(leg, isOuter, contrast);
  if (!sent?.asks) return 0;
  const back = contrast
    .inTo(leg.phone)
    .filter((plain) => isOf(leg, plain) && plain.file === sent.file && plain.phone === sent.phone);
  const lost = sent.asks.count - sum(back, ({ answers }) => answers?.count);
  return lost * contrast.coverage.shareOf(lifeOf(sent), leg.tunnel);
}

/** Large segments stall while the other end's small packets pass, in most of the sessions that send any that way. */
export function stallsAmong(accounts: readonly Account[], contrast: Contrast): Map<Account, Break> {
  const found = new Map<Account, Break>();
  for (const own of waysOf(accounts))
    for (const direction of ['down', 'up'] as const) {
      const senders = own.filter((account) => account[direction].some(({ seen }) => seen.data?.large));
      const stalls = own.flatMap((account) => {
        const stall = found.has(account) ? undefined : stallOf(account, direction, contrast);
        return stall ? [[account, stall] as const] : [];
      });
      if (2 * stalls.length < senders.length) continue;
      // One link is too narrow, for all of them and both ways. Whichever stall is seen furthest tells where.
      const known = [...own.flatMap((account) => found.get(account) ?? []), ...stalls.map(([, stall]) => stall)];
      const { about, address } = known.find((each) => each.about !== 'transport') ?? {};
      for (const [account, stall] of stalls) found.set(account, about ? { ...stall, about, address } : stall);
    }
  return found;
}

function stallOf(account: Account, direction: 'up' | 'down', contrast: Contrast): Break | undefined {
  const others = direction === 'up' ? account.down : account.up;
  const isThere = (since: number): boolean =>
    others.some(({ seen }) => (direction === 'up' ? lastHeardOn(seen) : seen.lastTime) > since);
  const leg = account[direction].find(({ seen: { data } }) => data?.stall && isThere(data.stall.time));
  if (!leg?.seen.data?.stall) return direction === 'down' ? stallInUpf(account, contrast) : undefined;
  const { stall } = leg.seen.data;
  const isBeyond =
    direction === 'up' && contrast.outFrom(leg.phone).some((plain) => plain.data?.stall && isRouted(plain, leg));
  const place = { stop: 'large-packets', about: isBeyond ? 'dn' : 'transport' } as const;
  return { ...spanning(place, [originOf(leg.tunnel, stall)]), start: stall.time, end: stall.until };
}

/** They come in on N6 again and again, and none is seen on N3, which was captured as they did. */
function stallInUpf({ down, upf }: Account, contrast: Contrast): Break | undefined {
  const leg = down.find(({ seen }) => seen.service === 'tcp');
  const plain = leg && contrast.inTo(leg.phone).find(({ data }) => data?.stall);
  if (!leg || !plain?.data?.stall || down.some(({ seen }) => seen.data?.large)) return undefined;
  const { stall } = plain.data;
  if (!overlap({ start: stall.time, end: stall.until }, contrast.coverage.of(leg.tunnel), TRANSIT_SECONDS))
    return undefined;
  const place = { stop: 'large-packets', about: 'upf', address: upf } as const;
  return { ...spanning(place, [originOf(plain, stall)]), end: stall.until };
}
