// A caller tries an address where nothing ever answers, while its peer listens next door.
import { nfLabel } from '../../flows/nf';
import { unique } from '../../wording';
import { ground, rival } from '../grounds';
import { type Family, needing, OUTAGES, reconfigure } from '../hypothesis';
import { DIRECT, INDIRECT, type Item, packetsFirst, type Scene } from '../scene';
import { queuedBehind } from '../waiting';

/** An address of another subnet may be a service's or a NAT's, and lead to the listener all the same. */
const subnetOf = (address: string): string => address.replace(/[.:][^.:]*$/, '');

/** The peer's own word that it listens elsewhere, if no call of `own` was ever answered and it has not gone away. */
export function listensElsewhere(scene: Scene, nf: string | null, own: readonly Item[]): Item | undefined {
  const [called, another] = unique(own.flatMap(({ address }) => address ?? []));
  const listeners = nf === null ? [] : scene.about(nf, 'listening');
  const isInDoubt =
    scene.about(nf, 'left', 'dropped', 'crash', 'stopped').length > 0 ||
    scene.about(nf, 'alive').some(({ address, how }) => address === called && how === 'answered') ||
    listeners.some(({ address }) => address === called);
  if (!called || another || isInDoubt) return undefined;
  return listeners.find(({ address = '' }) => subnetOf(address) === subnetOf(called));
}

export const wrongAddress: Family = (scene) =>
  [...Map.groupBy(scene.of(...DIRECT), ({ about }) => about)].flatMap(([nf, own]) => {
    const listener = listensElsewhere(scene, nf, own);
    const [caller, another] = unique(own.flatMap(({ reporter }) => reporter ?? []));
    if (!listener || !caller) return [];
    const called = own.find(({ address }) => address)?.address;
    const [label, from] = [nfLabel(nf), another ? 'Its peers call' : `The ${nfLabel(caller)} calls`];
    // When several callers agree on the address, it is the listener that is out of place.
    const [blamed, other] = another ? [nf, caller] : [caller, nf];
    const unregistered = nf === 'nrf' || nf === 'scp' ? scene.about(caller, ...INDIRECT) : [];
    return {
      nf: blamed,
      category: 'wrong-address',
      title: `${label} called at the wrong address`,
      summary: `${from} the ${label} at ${called}, where nothing answers, and the ${label} listens on ${listener.address}.`,
      grounds: ground('contrast', 'The address that is called is not the one where it listens.', [listener, ...own]),
      supersedes: OUTAGES,
      causes: own.toSorted(packetsFirst),
      explains: [...scene.about(nf, ...INDIRECT), ...unregistered, ...queuedBehind(scene, nf)],
      support: [listener],
      breaks: needing(nf),
      forEveryone: true,
      comparison: [
        { holder: 'Called', value: `${called}`, odd: !another },
        { holder: `The ${label} listens on`, value: `${listener.address}`, odd: Boolean(another) },
      ],
      rivals: [
        rival(
          other,
          another ? 'The callers are wrong' : `The ${label} should listen there, or a second one there is down`,
          `Nothing in the evidence was ever answered from ${called}.`,
        ),
      ],
      remedy: reconfigure(
        blamed,
        `Make the ${label}'s address the same at both ends: ${listener.address} or ${called}.`,
      ),
    };
  });
