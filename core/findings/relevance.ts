// Which alarms are examined, and which of the other sightings bear on them.
import { SESSION } from '../flows/procedure';
import { SIGNALS } from '../flows/signal';
import { EPISODE_GAP_SECONDS } from '../logs/clock';
import { counted } from '../wording';
import { BySubscriber } from './by-subscriber';
import { episodesOf } from './episodes';
import { NEAR_SECONDS } from './excuses/errors';
import type { Judgement } from './excuses/judge';
import { is, isLatestAnswer, isLostGnb, type Observation } from './observation';
import { NOBODY, type Roster, type Sighting } from './sighting';
import { overlap, type Span, startOf, Timeline } from './spans';

const MOST_EPISODES = 12;
/** An SMF logs a session's address before it has asked the UPF, which can take this long to fail. */
const UPF_WAIT_SECONDS = 10;

/** The alarms inside the event's window, if it holds any, and of those the latest episodes. */
export function alarmsToExamine(
  all: readonly Sighting[],
  window: Span | undefined,
): { examined: Sighting[]; notes: string[] } {
  const notes: string[] = [];
  const inside = window ? all.filter((each) => overlap(each, window)) : all;
  if (inside.length === 0 && all.length > 0)
    notes.push("Nothing went wrong inside the event's time window, so the whole of the evidence was used.");
  else if (inside.length < all.length)
    notes.push(`${counted(all.length - inside.length, 'finding')} outside the event's time window were left out.`);
  const alarms = inside.length > 0 ? inside : all;
  const episodes = episodesOf(alarms);
  if (episodes.length > MOST_EPISODES)
    notes.push(
      `The logs hold ${episodes.length} separate episodes of trouble. The latest ${MOST_EPISODES} were examined.`,
    );
  const latest = new Timeline(episodes.slice(0, MOST_EPISODES));
  return { examined: alarms.filter((each) => latest.overlaps(each)), notes };
}

/** The examined alarms, the clues beside them, and the context that can tell one cause from another. */
export function selectRelevant(
  sightings: readonly Sighting[],
  examined: readonly Sighting[],
  { alarms, excused }: Judgement,
  roster: Roster,
): Sighting[] {
  if (examined.length === 0) return [];
  const [chosen, trouble, context] = [
    new Set(examined),
    new Timeline(examined),
    new Context(sightings, examined, roster),
  ];
  return sightings.filter((sighting) => {
    if (SIGNALS[sighting.what.signal] === 'context')
      return (
        context.endsOwnTrouble(sighting) ||
        context.showsRecovery(sighting) ||
        (trouble.overlaps(sighting, EPISODE_GAP_SECONDS) && context.matters(sighting))
      );
    if (alarms.has(sighting)) return chosen.has(sighting);
    // A gNB that stays away is missed only when one of its phones is wanted.
    const reach = isLostGnb(sighting.what) ? EPISODE_GAP_SECONDS : NEAR_SECONDS;
    return !excused.has(sighting) && trouble.overlaps(sighting, reach);
  });
}

interface Troubles {
  readonly since: number;
  readonly observations: readonly Observation[];
}

const keyOf = (subscriber: number, { procedure }: Pick<Observation, 'procedure'>): string =>
  `${subscriber} ${procedure}`;

class Context {
  /** By the element that they are about. */
  private readonly troubles: ReadonlyMap<string | null, Troubles>;
  /** Those that could not reach their database. That they are ready again tells that it is back. */
  private readonly databaseClients: ReadonlySet<string | null>;
  private readonly troubledAddresses: ReadonlySet<string | undefined>;
  private readonly failing: BySubscriber;
  private readonly unnamedRefusals: Timeline;
  /** The packets show completions, so a log's word of the same adds nothing. */
  private readonly capturesComplete: boolean;
  /** By DNN, the subscribers who got a session on it. */
  private readonly served = new Map<string | undefined, Set<number>>();
  /** When the logs last show each procedure completed by each subscriber who had trouble, and under `NOBODY` by anyone. */
  private readonly lastLogged = new Map<string, number>();

  constructor(sightings: readonly Sighting[], alarms: readonly Sighting[], roster: Roster) {
    const byElement = Map.groupBy(
      alarms.filter(({ what }) => what.signal !== 'failed'),
      ({ what }) => what.about ?? what.reporter,
    );
    this.troubles = new Map(
      [...byElement].map(([nf, own]) => [
        nf,
        { since: startOf(own), observations: [...new Set(own.map(({ what }) => what))] },
      ]),
    );
    this.databaseClients = new Set(
      alarms.filter(({ what }) => what.signal === 'database-unreachable').map(({ what }) => what.reporter),
    );
    this.troubledAddresses = new Set(alarms.flatMap(({ what }) => what.address ?? []));
    this.failing = new BySubscriber(alarms);
    this.unnamedRefusals = new Timeline(
      alarms.filter(({ what, subscriber }) => what.about === 'upf' && !roster.hasSupi(subscriber)),
    );
    this.capturesComplete = sightings.some(({ what }) => what.source === 'pcap' && what.signal === 'completed');
    if (this.capturesComplete) return;
    for (const sighting of sightings) {
      const { what, subscriber, end } = sighting;
      if (what.signal !== 'completed' || this.mayHaveFailed(sighting)) continue;
      if (what.dnn) this.served.set(what.dnn, (this.served.get(what.dnn) ?? new Set<number>()).add(subscriber));
      for (const who of this.failing.of(subscriber).length > 0 ? [NOBODY, subscriber] : [NOBODY])
        this.lastLogged.set(keyOf(who, what), Math.max(end, this.lastLogged.get(keyOf(who, what)) ?? 0));
    }
  }

  matters(sighting: Sighting): boolean {
    const { what, subscriber } = sighting;
    switch (what.signal) {
      case 'completed':
        return what.source !== 'log' || (!this.capturesComplete && !this.mayHaveFailed(sighting));
      case 'requested':
        if (this.capturesComplete) return false;
        return what.procedure === 'deregistration'
          ? this.failing.of(subscriber).length > 0
          : !this.served.get(what.dnn)?.has(subscriber);
      case 'listening':
        return (
          this.troubledAddresses.has(what.address) ||
          (this.troubles
            .get(what.about)
            ?.observations.some(({ address, signal }) => address || signal === 'cannot-send') ??
            false)
        );
      case 'ready':
        return this.databaseClients.has(what.about) || this.tellsOfTrouble(sighting);
      case 'alive':
        return this.isRegisteringAgain(sighting) || this.tellsOfTrouble(sighting);
      case 'started':
      case 'discovered':
        return this.tellsOfTrouble(sighting);
      default:
        return what.signal !== 'all-silent';
    }
  }

  /** An element is up again, however much later. If only others had found it away, a phone has to be served after that. */
  endsOwnTrouble({ what, end }: Sighting): boolean {
    const troubles = what.signal === 'ready' ? this.troubles.get(what.about) : undefined;
    if (!troubles || end <= troubles.since) return false;
    const procedure = what.about === 'smf' || what.about === 'upf' ? SESSION : 'registration';
    const isServedSince = (this.lastLogged.get(keyOf(NOBODY, { procedure })) ?? 0) > end;
    return isServedSince || troubles.observations.some(({ reporter, about }) => reporter === about);
  }

  /** However much later, an element answers again in a capture, or a subscriber who failed gets through. */
  showsRecovery(sighting: Sighting): boolean {
    const { what, subscriber, start, end } = sighting;
    if (isLatestAnswer(what)) return end > (this.troubles.get(what.about)?.since ?? end);
    if (!is(what, 'completed')) return false;
    const hadFailed = this.failing.of(subscriber).some((failure) => failure.end < start);
    if (what.source === 'pcap') return hadFailed;
    // A log can hold months of them, and the last says enough.
    const isLast = (who: number): boolean => this.lastLogged.get(keyOf(who, what)) === end;
    return (isLast(NOBODY) || (hadFailed && isLast(subscriber))) && this.matters(sighting);
  }

  private isRegisteringAgain({ what: { reporter, about }, end }: Sighting): boolean {
    const troubles = about === 'nrf' && reporter !== null ? this.troubles.get(reporter) : undefined;
    if (!troubles || end <= troubles.since) return false;
    return troubles.observations.some(({ signal }) => signal === 'dropped');
  }

  private mayHaveFailed({ what, subscriber, end }: Sighting): boolean {
    if (!is(what, 'completed') || !what.early) return false;
    const waiting = { start: end, end: end + UPF_WAIT_SECONDS };
    return (
      this.unnamedRefusals.overlaps(waiting, 0.1) ||
      this.failing.of(subscriber).some((alarm) => alarm.what.signal !== 'dnn-refused' && overlap(alarm, waiting, 0.1))
    );
  }

  /** A sign of an element's life matters if it came after its trouble began, or was an answer before. */
  private tellsOfTrouble({ what, end }: Sighting): boolean {
    const [troubles, how] = [this.troubles.get(what.about), is(what, 'alive') && what.how];
    if (!troubles) return false;
    const isLastAnswer = how === 'answered' || how === 'first' || what.signal === 'discovered';
    const isOwnStart =
      is(what, 'started', 'ready') &&
      troubles.observations.some(({ reporter, about }) => reporter === (about ?? reporter));
    // One whose name finds no address may be running all the same.
    const isLookedUp =
      is(what, 'ready') && troubles.observations.some((each) => 'unresolved' in each && each.unresolved);
    return isLastAnswer || isOwnStart || isLookedUp || troubles.since < end;
  }
}
