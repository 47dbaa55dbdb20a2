// How far past N3 some unanswered asks get: over N9, out of the tunnel, through the UPF's router and NAT, and back.
import type { Origin } from '../../capture/packet';
import type { Reason } from '../../capture/traffic/tally';
import type { Stop } from '../observation';
import { endOf, overlap, type Span } from '../spans';
import type { Place } from './break';
import { type Contrast, type Plain, PROBE_SECONDS, type Search } from './contrast';
import { type Account, isBeside, type Leg, legsOf, originOf, PATIENCE_SECONDS } from './ledger';

export interface Reach {
  readonly place: Place;
  /** The packets further on that show it. */
  readonly packets: readonly Origin[];
  /** From the first unanswered ask to the end of N3's capture. What happens later is not of this silence. */
  readonly during: Span;
}

/** What the UPF's own host means by an ICMP error. It says `host` when its next hop answers no ARP. */
const OWN_ERRORS: Readonly<Record<Exclude<Reason, 'too-big'>, Stop>> = {
  network: 'no-route',
  loop: 'no-route',
  host: 'next-hop',
  prohibited: 'rejected',
  port: 'rejected',
  protocol: 'rejected',
};
const BEYOND_UPF: readonly Stop[] = ['translated', 'bounced', 'next-hop'];

/** A router takes one off the TTL, so a packet that has its own has not left the UPF. */
export const isRouted = ({ asks }: Plain, { seen }: Leg): boolean => (asks?.leastTtl ?? 0) < (seen.asks?.leastTtl ?? 0);

export const isOf = ({ far, seen }: Leg, { source, destination, service }: Plain): boolean =>
  service === seen.service && (destination === far || source === far);

export function reachOf(account: Account, silent: readonly Leg[], since: number, contrast: Contrast): Reach {
  const { further } = account.path;
  const during = { start: since, end: endOf(silent.map(({ tunnel }) => contrast.coverage.of(tunnel))) };
  const onN9 = legsOf(further.up, true).filter(
    ({ far, seen }) => seen.lastTime >= since && silent.some((leg) => leg.far === far),
  );
  const nearest = silent[0]?.tunnel.to;
  const at = (stop: Stop, packets: readonly Origin[], address = onN9.at(-1)?.tunnel.to ?? nearest): Reach => ({
    place: { stop, about: BEYOND_UPF.includes(stop) ? 'dn' : 'upf', address },
    packets,
    during,
  });
  const backOnN9 = legsOf(further.down, false).find(({ seen }) => (seen.answers?.last.time ?? 0) > since);
  if (backOnN9?.seen.answers)
    return at('returned-to-upf', [originOf(backOnN9.tunnel, backOnN9.seen.answers.last)], nearest);
  const [stop, packets] = returned(silent, during, contrast) ??
    bounced(silent, during, contrast) ??
    onN6(silent, during, contrast) ?? ['n3', onN9.slice(-1).map(({ tunnel, seen }) => originOf(tunnel, seen.first))];
  const isMeanwhile = ({ unanswered: { first, last } }: Search): boolean => reachesInto(first.time, last.time, during);
  const forNat = contrast.searches.find((each) => contrast.translated.has(each.target) && isMeanwhile(each));
  if (forNat && stop === 'translated')
    return at('nat-address', [...packets, originOf(forNat, forNat.unanswered.first)]);
  const search = contrast.searches.find((each) => contrast.translated.has(each.by) && isMeanwhile(each));
  if (search && ['inside-upf', 'translated', 'next-hop', 'n3'].includes(stop))
    return at('next-hop', [...packets, originOf(search, search.unanswered.first)]);
  const reach = at(stop, packets);
  const isWayBackUnseen =
    stop === 'translated' &&
    packets.some((packet) => contrast.isOutwardOnly(packet) || endsTooSoon(packet, during, contrast));
  return isWayBackUnseen ? { ...reach, place: { ...reach.place, unplaced: true } } : reach;
}

/** N6's capture was stopped before N3's, with no time left for an answer, or for the router to give up on an address. */
function endsTooSoon(packet: Origin, during: Span, { coverage }: Contrast): boolean {
  const { end } = coverage.of(packet);
  return end < during.end - PATIENCE_SECONDS && end < Math.max(during.start, packet.time) + PROBE_SECONDS;
}

type Step = (silent: readonly Leg[], during: Span, contrast: Contrast) => [Stop, Origin[]] | undefined;

const reachesInto = (first: number, last: number, { start, end }: Span): boolean =>
  last >= start && first <= end + PATIENCE_SECONDS;

/** Whether a leg's asks went unanswered on N6 too, up to the end of N3's capture. */
function lapsesToo(leg: Leg, { end }: Span, contrast: Contrast): boolean {
  return contrast.outFrom(leg.phone).some((plain) => {
    const { lapse } = plain.asks ?? {};
    return isOf(leg, plain) && lapse && overlap({ start: lapse.time, end: lapse.until }, { start: end, end });
  });
}

const returned: Step = (silent, during, contrast) => {
  for (const leg of silent) {
    const isMeanwhile = ({ first, answers }: Plain): boolean => {
      const last = answers?.last.time ?? 0;
      const mayBeLater = last > during.end + PATIENCE_SECONDS && lapsesToo(leg, during, contrast);
      return last > during.start && first.time < during.end && !mayBeLater;
    };
    const back = contrast.inTo(leg.phone).find((each) => isOf(leg, each) && isMeanwhile(each));
    if (back?.answers) return ['returned-to-upf', [originOf(back, back.answers.last)]];
  }
  return undefined;
};

const bounced: Step = (silent, during, contrast) => {
  for (const { phone, far, tunnel } of silent)
    for (const error of contrast.errorsAbout(phone, far)) {
      const { by, reason, isFirstHop, first, last } = error;
      if (reason === 'too-big' || !reachesInto(first.time, last.time, during)) continue;
      const isOwn = isFirstHop || by === tunnel.to || contrast.translated.has(by) || isBeside(phone, by);
      return [isOwn ? OWN_ERRORS[reason] : 'bounced', [originOf(error, first), originOf(error, last)]];
    }
  return undefined;
};

const onN6: Step = (silent, during, contrast) => {
  const cite = ({ plain }: { plain: Plain }): Origin[] => [originOf(plain, plain.first)];
  const among = (of: (leg: Leg) => readonly Plain[]): { leg: Leg; plain: Plain }[] =>
    silent.flatMap((leg) =>
      of(leg)
        .filter((plain) => isOf(leg, plain) && reachesInto(plain.first.time, plain.lastAsks.at(-1)?.time ?? 0, during))
        .map((plain) => ({ leg, plain })),
    );
  const own = among(({ phone }) => contrast.outFrom(phone));
  const translated = own.find(({ plain }) => plain.phone !== undefined);
  if (translated) return ['translated', cite(translated)];
  const routed = own.find(({ leg, plain }) => isRouted(plain, leg));
  if (routed) return [wasRoutedBack(routed.leg, contrast) ? 'translated' : 'untranslated', cite(routed)];
  const stray = among(({ far }) => contrast.straysTo(far)).find(
    ({ leg, plain }) => mayBeTranslated(plain, leg) && contrast.answerTo(plain) < during.start,
  );
  if (stray) return ['translated', cite(stray)];
  return own[0] && ['inside-upf', cite(own[0])];
};

const mayBeTranslated = (stray: Plain, leg: Leg): boolean =>
  stray.asks?.mostTtl === (leg.seen.asks?.mostTtl ?? 0) - 1 && !isBeside(leg.phone, stray.source);

/** A pool whose addresses were answered without NAT needs none. */
function wasRoutedBack({ phone }: Leg, contrast: Contrast): boolean {
  const back = contrast.inTo(phone).filter(({ answers, source }) => answers && !isBeside(phone, source));
  return back.length > 0 && back.every((each) => each.phone === undefined);
}

/** A leg's asks on the UPF's outer link. */
const leaving = (leg: Leg, contrast: Contrast): Plain[] =>
  contrast.outFrom(leg.phone).filter((plain) => isOf(leg, plain) && plain.asks && isRouted(plain, leg));

/** Whether the UPF's outer link was captured with more than ICMP, and would have shown these asks if they had left on it. */
export function isMissingFromEgress(
  { up }: Account,
  silent: readonly Leg[],
  asks: readonly Origin[],
  contrast: Contrast,
): boolean {
  const isSeen = (leg: Leg): boolean => leaving(leg, contrast).length + contrast.straysTo(leg.far).length > 0;
  const wouldShow = (plain: Plain): boolean => {
    const { start, end } = contrast.coverage.of(plain);
    return asks.some(({ time }) => time > start && time < end);
  };
  return (
    up.some((leg) => leg.seen.service !== 'echo' && leaving(leg, contrast).some(wouldShow)) && !silent.some(isSeen)
  );
}

/** Whether the UPF's outer link was captured while this path was silent: some of its packets are seen to leave on it. */
export function isEgressSeen({ up, answeredUntil }: Account, silence: Span, contrast: Contrast): boolean {
  const straying = (leg: Leg): Plain[] =>
    contrast.straysTo(leg.far).filter((plain) => isOf(leg, plain) && mayBeTranslated(plain, leg));
  return up
    .flatMap((leg) => [...leaving(leg, contrast), ...straying(leg)])
    .some((plain) => contrast.coverage.wasRunning(plain, silence, answeredUntil));
}
