// The UDR answers 404 when its database is away, exactly as for a subscriber who does not exist.
import { endOf, type Span, startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { ground, rival } from '../grounds';
import { EXITS, type Family, type Hypothesis, manual, needing, OUTAGES } from '../hypothesis';
import { presenceBefore } from '../life';
import type { Scene } from '../scene';

const RECORDS = ['unknown-subscriber', 'foreign-subscriber', 'incomplete-subscriber'];

export const database: Family = (scene) => [...reported(scene), ...inferred(scene)];

function reported(scene: Scene): Hypothesis[] {
  return [...Map.groupBy(scene.of('database-unreachable'), ({ about }) => about ?? 'mongodb')].map(([nf, own]) => {
    const clients = [...new Set(own.map(({ reporter }) => reporter))];
    const backs = clients.map((client) => scene.readyAfter(client, own));
    const healed = backs.every(Boolean) || scene.completions('registration').some(({ end }) => end > endOf(own));
    // One that was never reached may be at another address, or unable to start.
    const everWorked = presenceBefore({ scene, nf, own }).length > 0 && scene.about(nf, 'startup-failed').length === 0;
    const who = clients.flatMap((client) => (client ? nfLabel(client) : [])).join(' and ') || 'core';
    return {
      nf,
      category: 'database',
      title: `${nfLabel(nf)} unreachable${healed ? ', since recovered' : ''}`,
      summary: `The ${who} ${healed ? 'could not' : 'cannot'} reach the ${nfLabel(nf)} that holds the subscribers.${healed ? ' It has since come back.' : ''}`,
      grounds: ground('shown', `The log of the ${who} says that the database cannot be reached.`, own),
      // The database's own reason for not starting goes deeper still.
      supersedes: scene.about(nf, 'startup-failed').length > 0 ? [] : [...EXITS, ...OUTAGES, ...RECORDS],
      causes: own,
      explains: [
        ...clients.flatMap((client) => [
          ...scene.about(client, 'startup-failed', 'crash'),
          ...scene.troublesAbout(client),
        ]),
        ...scene.of('subscriber-unknown', 'subscriber-incomplete'),
        // An NRF that keeps its profiles there finds nobody.
        ...(clients.includes('nrf') ? scene.of('not-discovered') : []),
      ],
      support: backs.filter((item) => item !== undefined),
      breaks: needing('udr'),
      forEveryone: true,
      over: healed,
      rivals: [
        rival(
          'udr',
          'A wrong database address in the UDR',
          'It would look the same. Check its URI if the database turns out to be running.',
          scene.completions('registration'),
        ),
      ],
      collect: [`The ${nfLabel(nf)}'s own log and process state.`],
      remedy: everWorked
        ? { kind: 'restart', nf }
        : manual(
            `Check that the ${nfLabel(nf)} is running, and can be reached at the address in the configuration of the ${who}. If it is not running, read its log for why.`,
            `Then start whichever NF exited without it.`,
          ),
    };
  });
}

function inferred(scene: Scene): Hypothesis[] {
  const unknown = scene.of('subscriber-unknown');
  const supis = scene.supis(unknown);
  const registered = scene.completions('registration');
  // A subscriber of another home network is looked up in another database.
  const homes = new Set(supis.cohorts.map(({ home }) => home));
  const isAnyFound = (holds: (share: Span) => boolean): boolean => {
    const since = registered.map(({ shares }) => ({ shares: shares.filter(holds) }));
    return scene.subscribers(since).where(({ named, home }) => !named || homes.has(home)).count > 0;
  };
  // The database may have been started again between two recordings.
  const pause = scene.capturedAround(unknown).end;
  const isBack = isAnyFound(({ end }) => end > pause);
  const isMeanwhile = (time: number): boolean => time > startOf(unknown) + 1 && time <= pause;
  const isStillFound = isAnyFound(({ start, end }) => isMeanwhile(start) || isMeanwhile(end));
  if (supis.count < 2 || isStillFound) return [];
  const knownBefore = registered.filter((item) => supis.someIn(item));
  if (isBack && knownBefore.length === 0) return [];
  if (knownBefore.length === 0 && (registered.length === 0 || supis.count < 3)) return [];
  return [
    {
      nf: 'mongodb',
      category: 'database',
      title: 'Subscriber database away',
      summary: `The UDR suddenly finds no subscriber at all${knownBefore.length > 0 ? ', not even one who registered just before' : ''}: its database is down or empty.`,
      grounds: [
        ...ground('contrast', 'Subscribers who registered just before are now unknown.', knownBefore),
        ...ground(
          'fits',
          `Several are unknown at once, and nobody ${isBack ? 'registers meanwhile' : 'has registered since'}.`,
          unknown,
        ),
      ],
      supersedes: knownBefore.length > 0 ? [...RECORDS, 'suci-key'] : [],
      causes: unknown,
      explains: scene.alongside(unknown, 'suci-undecodable').filter(({ source }) => source === 'pcap'),
      support: knownBefore.length > 0 ? knownBefore : registered,
      breaks: needing('udr'),
      forEveryone: true,
      over: isBack,
      rivals: [
        rival(
          'udr',
          `The records of ${supis.describe()} are missing`,
          isBack
            ? 'Records do not vanish together, but subscribers register in a later recording.'
            : 'Nobody has registered since it began, and records do not vanish together.',
          isBack ? [] : knownBefore,
        ),
      ],
      collect: ["MongoDB's log and process state."],
      remedy: { kind: 'restart', nf: 'mongodb' },
    },
  ];
}
