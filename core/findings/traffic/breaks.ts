// Follows each session's packets along gNB, N3, UPF and N6, and back. The fault lies where they stop.

import type { Stop } from '../observation';
import { lostOnTheWayDown, placeByBothEnds } from './both-ends';
import { type Break, FEWEST_UNANSWERED, type Finder, spanning, UNDECIDED } from './break';
import type { Contrast } from './contrast';
import { type Account, originOf } from './ledger';
import { lossesAmong, stallsAmong } from './losses';
import { failingResolvers, lapsedResolvers } from './resolvers';
import { ipv6Lost, namesUnresolved, nothingReturns, outage, tcpLost } from './silences';
import { downlinkLost, endAbsent, tunnelRefused, unknownTunnel } from './tunnel-breaks';

export interface Walk {
  readonly breaks: ReadonlyMap<Account, Break>;
  /** Those with unanswered asks that may as well be a far host's doing, or the capture's. */
  readonly undecided: readonly Account[];
}

/** The first that finds anything says the most. On a path that loses many packets, any silence may be chance. */
export function walk(accounts: readonly Account[], contrast: Contrast): Walk {
  const [breaks, undecided] = [new Map<Account, Break>(), new Set<Account>()];
  const rest = (): Account[] => accounts.filter((account) => !breaks.has(account));
  const tryEach = (...finders: readonly Finder[]): void => {
    for (const account of rest())
      for (const find of finders) {
        const found = breaks.has(account) ? undefined : find(account, contrast);
        if (found === UNDECIDED) undecided.add(account);
        else if (found) breaks.set(account, found);
      }
  };
  const tryTogether = (find: typeof lossesAmong): void => {
    for (const [account, found] of find(rest(), contrast)) breaks.set(account, found);
  };
  tryEach(unknownTunnel, tunnelRefused, endAbsent);
  tryTogether(lossesAmong);
  tryEach(nothingReturns, lostOnTheWayDown, downlinkLost, outage);
  tryTogether(stallsAmong);
  tryEach(ipv6Lost, tcpLost, namesUnresolved);
  tryTogether(failingResolvers);
  tryTogether(lapsedResolvers);
  placeByBothEnds(breaks, contrast);
  shareErrors(breaks);
  shareDownlinkLoss(breaks, rest());
  const isOpen = (account: Account): boolean => undecided.has(account) || account.cutOff.length >= FEWEST_UNANSWERED;
  return { breaks, undecided: rest().filter(isOpen) };
}

const TOLD_BY_ICMP: readonly Stop[] = ['no-route', 'rejected', 'next-hop', 'bounced'];
const UNTOLD: readonly Stop[] = ['n3', 'inside-upf', 'translated'];

/** A host sends only so many ICMP errors a second (RFC 1812, section 4.3.2.8), so some of the sessions that it stops get none. */
function shareErrors(breaks: Map<Account, Break>): void {
  const told = new Map<string, Break>();
  const keyOf = ({ upf, dnn }: Account): string => `${upf} ${dnn}`;
  for (const [account, found] of breaks) if (TOLD_BY_ICMP.includes(found.stop)) told.set(keyOf(account), found);
  for (const [account, found] of breaks) {
    const other = UNTOLD.includes(found.stop) ? told.get(keyOf(account)) : undefined;
    if (other && (found.about === 'upf' || other.about === 'dn'))
      breaks.set(account, { ...found, stop: other.stop, about: other.about, address: other.address });
  }
}

/** A phone that only pings cannot show that it gets nothing. Where several at a gNB show it and none the opposite, it does not. */
function shareDownlinkLoss(breaks: Map<Account, Break>, others: readonly Account[]): void {
  const lost = Map.groupBy(
    breaks.values().filter(({ stop }) => stop === 'downlink'),
    ({ address }) => address,
  );
  for (const [address, [found, second]] of lost) {
    if (!found || !(second || found.expected)) continue;
    const beside = others.filter(({ path }) => path.down.at(-1)?.to === address);
    if (beside.some((account) => (account.proof(true)?.time ?? 0) > found.start)) continue;
    for (const account of beside) {
      const sent = account.down.flatMap(({ tunnel, seen: { answers } }) =>
        answers ? originOf(tunnel, answers.last) : [],
      );
      const late = sent.filter(({ time }) => time > found.start);
      if (late.length > 0) breaks.set(account, spanning(found, late));
    }
  }
}
