// Several NFs miss their heartbeats at once, and all run on. That is one fault, in what they have in common.
import { OVERDUE_SECONDS } from '../../findings/excuses/restarts';
import { endOf, overlap, startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { listed, unique } from '../../wording';
import { ground, rival } from '../grounds';
import { type Family, manual, needing } from '../hypothesis';
import { DIRECT, type Item, type Scene } from '../scene';

/** Two may be chance. */
const SEVERAL = 3;

export const lapsedTogether: Family = (scene) => {
  const drops = scene.of('dropped').filter(({ alarm, about }) => alarm && about !== null);
  const nfs = unique(drops.map(({ about }) => about));
  const wave = { start: startOf(drops), end: endOf(drops) };
  const first = drops.filter(({ start }) => start <= wave.start + OVERDUE_SECONDS);
  if (unique(first.map(({ about }) => about)).length < SEVERAL) return [];
  const again = nfs.flatMap((nf) => registrationAfterDrop(scene, nf) ?? []);
  const silences = scene.of(...DIRECT).filter((each) => each.alarm && overlap(each, wave, OVERDUE_SECONDS));
  if (again.length < nfs.length || wasAnyAway(scene, wave.start) || !silences.every((each) => isAlongside(each, nfs)))
    return [];
  return [
    {
      nf: 'nrf',
      category: 'lapsed-together',
      title: 'Several NFs miss their heartbeats together',
      summary: `The NRF missed the heartbeats of the ${listed(nfs.map(nfLabel), 8)}, and each registered again with no restart. What they share was too slow: the NRF, an SCP, or their host.`,
      grounds: ground('fits', 'They lapse together, and all are still running.', [...first, ...again]),
      supersedes: ['lapsed-registration', 'missing-nf', 'silent-peer', 'unreachable-peer'],
      causes: drops,
      explains: silences,
      support: again,
      breaks: needing('nrf'),
      forEveryone: true,
      over: again.every(({ reporter, end }) => end >= endOf(scene.about(reporter, 'dropped'))),
      rivals: [
        rival(null, 'Their host was short of processor time or memory', 'Only its own figures would show that.'),
        rival('scp', 'An SCP in front of the NRF was too slow', 'It would look the same.'),
      ],
      collect: ["The host's load, memory and swap for that time, and those of the NRF and any SCP."],
      remedy: manual('Restart no NF for this. Find what else loaded the host or the NRF at that time.'),
    },
  ];
};

function registrationAfterDrop(scene: Scene, nf: string | null): Item | undefined {
  const dropped = startOf(scene.about(nf, 'dropped'));
  return scene.about('nrf', 'alive').find(({ reporter, end }) => reporter === nf && end > dropped);
}

/** An element that stopped or started tells more than the heartbeats do. */
function wasAnyAway(scene: Scene, since: number): boolean {
  return scene.of('left', 'crash', 'started', 'ready', 'restarted').some(({ end }) => end > since - OVERDUE_SECONDS);
}

/** The NRF's own calls time out too, and so do PFCP's heartbeats to an SMF that lapsed. */
const isAlongside = ({ signal, reporter, about }: Item, lapsed: readonly (string | null)[]): boolean =>
  signal === 'unanswered' && (reporter === 'nrf' || (reporter === 'upf' && lapsed.includes(about)));
