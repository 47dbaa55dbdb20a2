// The UDR answers 404 when its database is away, exactly as for a subscriber who does not exist.
import { nfLabel } from '../../flows/nf';
import { isSupi } from '../../protocols/identities';
import { type Family, type Hypothesis, needing, rival, WEIGHT, whom } from '../hypothesis';
import { endOf, type Scene, startOf, supisOf } from '../scene';

export const database: Family = (scene) => [...reported(scene), ...inferred(scene)];

function reported(scene: Scene): Hypothesis[] {
  return [...Map.groupBy(scene.of('database-unreachable'), ({ about }) => about ?? 'mongodb')].map(([nf, own]) => {
    const clients = [...new Set(own.map(({ reporter }) => reporter))];
    const backs = clients.map((client) => scene.readyAfter(client, own));
    const healed = backs.every(Boolean) || scene.completions('registration').some(({ end }) => end > endOf(own));
    const who = clients.flatMap((client) => (client ? nfLabel(client) : [])).join(' and ') || 'core';
    return {
      nf,
      category: 'database',
      title: `${nfLabel(nf)} unreachable${healed ? ', since recovered' : ''}`,
      summary: `The ${who} ${healed ? 'could not' : 'cannot'} reach the ${nfLabel(nf)} that holds the subscribers.${healed ? ' It has since come back.' : ''}`,
      weight: scene.about(nf, 'startup-failed').length > 0 ? WEIGHT.shown : WEIGHT.stated,
      causes: own,
      explains: [
        ...clients.flatMap((client) => [
          ...scene.about(client, 'startup-failed', 'crash'),
          ...scene.troublesAbout(client),
        ]),
        ...scene.of('subscriber-unknown', 'subscriber-incomplete'),
      ],
      support: backs.filter((item) => item !== undefined),
      breaks: needing('udr'),
      forEveryone: true,
      healed,
      rivals: [
        rival(
          'udr',
          'A wrong database address in the UDR',
          'It would look the same. Check its URI if the database turns out to be running.',
        ),
      ],
      collect: [`The ${nfLabel(nf)}'s own log and process state.`],
      remedy: { kind: 'restart', nf },
    };
  });
}

const homeOf = (supi: string): string => supi.slice(0, 'imsi-'.length + 5);

function inferred(scene: Scene): Hypothesis[] {
  const unknown = scene.of('subscriber-unknown');
  const supis = supisOf(unknown);
  const registered = scene.completions('registration');
  // A subscriber of another home network is looked up in another database.
  const homes = new Set(supis.map(homeOf));
  const stillFound = registered.some(({ subscribers, spans }) =>
    subscribers.some(
      (each, at) => (!isSupi(each) || homes.has(homeOf(each))) && (spans[at]?.[1] ?? 0) > startOf(unknown) + 1,
    ),
  );
  if (supis.length < 2 || stillFound) return [];
  const knownBefore = registered.filter(({ subscribers }) => subscribers.some((each) => supis.includes(each)));
  if (knownBefore.length === 0 && (registered.length === 0 || supis.length < 3)) return [];
  return [
    {
      nf: 'mongodb',
      category: 'database',
      title: 'Subscriber database away',
      summary: `The UDR suddenly finds no subscriber at all${knownBefore.length > 0 ? ', not even one who registered just before' : ''}: its database is down or empty.`,
      weight: knownBefore.length > 0 ? WEIGHT.shown + 0.02 : WEIGHT.likely,
      causes: unknown,
      explains: scene.alongside(unknown, 'suci-undecodable').filter(({ source }) => source === 'pcap'),
      support: knownBefore.length > 0 ? knownBefore : registered,
      breaks: needing('udr'),
      forEveryone: true,
      rivals: [
        rival(
          'udr',
          `The records of ${whom(unknown)} are missing`,
          'Nobody has registered since it began, and records do not vanish together.',
        ),
      ],
      collect: ["MongoDB's log and process state."],
      remedy: { kind: 'restart', nf: 'mongodb' },
    },
  ];
}
