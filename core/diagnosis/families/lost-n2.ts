// One end of N2 closed the association or let it die, and it has not been set up again.
import { isLostGnb } from '../../findings/observation';
import { describeInstance } from '../../findings/sentences';
import { endOf, startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { PROCEDURE_KINDS } from '../../flows/procedure';
import { listed } from '../../wording';
import { ground, rival } from '../grounds';
import { type Family, type Hypothesis, manual } from '../hypothesis';
import { distinctAddresses } from '../instances';
import { lifeDuring } from '../life';
import { DIRECT, firstOf, INDIRECT, type Item, type Scene } from '../scene';

/** The AMF pages a phone in vain once its gNB has gone. In a capture, it is known whose gNB that was. */
const pagedInVain = (scene: Scene, endings: readonly Item[]): Item[] =>
  endings.some(isLostGnb) ? scene.failures('paging').filter(({ start }) => start >= startOf(endings)) : [];

/** What the phones meet once N2 has ended. */
const feltSince = (scene: Scene, endings: readonly Item[]): Item[] => [
  ...scene.of('no-cell').filter(({ end }) => end >= startOf(endings)),
  ...pagedInVain(scene, endings),
];

const SUPERSEDED: Hypothesis['supersedes'] = ['unknown', 'no-cell', 'unanswered-paging'];

export const lostN2: Family = (whole) => {
  const hasCost = (ending: Item): boolean => whole.of('no-cell').length > 0 || pagedInVain(whole, [ending]).length > 0;
  // Where more is known of how the element went, the end of N2 is only a part of that.
  const isAllThatShows = ({ about }: Item): boolean =>
    whole.about(about, ...DIRECT, ...INDIRECT, 'crash', 'restarted').every(({ alarm }) => !alarm);
  const endings = whole.of('association-ended').filter((each) => (each.alarm || hasCost(each)) && isAllThatShows(each));
  const gnbs = endings.filter(isLostGnb);
  if (distinctAddresses(gnbs).length > 0) return [severalGnbs(whole, gnbs)];
  return whole.instances(endings).map((instance) => {
    const { scene, nf, own } = instance;
    const other = nf === 'gnb' ? 'amf' : 'gnb';
    const who = describeInstance({ about: nf, address: firstOf(own, 'address') });
    // A log knows only that the other end has gone. The packets show which end said so.
    const onWire = own.filter(({ source }) => source === 'pcap');
    const life = lifeDuring(instance);
    const setUpAgain = nf === 'amf' ? scene.completions('ng_setup').find(({ end }) => end > endOf(own)) : undefined;
    return {
      nf,
      category: 'lost-n2',
      title: `${nfLabel(nf)} left N2`,
      summary: `The ${who} ended its N2 association with the ${nfLabel(other)}, ${setUpAgain ? 'which was set up again later' : 'and it has not been set up again'}. Phones have no service without it.`,
      grounds: [
        ...ground('shown', 'It is the end that closed the association.', onWire),
        ...ground('fits', `The ${nfLabel(other)} logs that it has lost it.`, onWire.length === 0 && own),
      ],
      supersedes: SUPERSEDED,
      causes: [...scene.about(nf, 'left'), ...own],
      explains: [
        ...scene.about(nf, 'stranded'),
        ...feltSince(scene, own),
        ...scene.about('gnb', 'slice-unserved').filter(({ start }) => nf === 'amf' && start >= startOf(own)),
      ],
      support: life,
      breaks: PROCEDURE_KINDS,
      forEveryone: nf === 'amf',
      over: setUpAgain !== undefined,
      rivals: [
        rival(
          'transport',
          'The path between them failed',
          onWire.length > 0 ? 'Its last word came through.' : 'A log looks the same then.',
          onWire,
        ),
      ],
      collect: [`The ${nfLabel(nf)}'s own log and process state.`],
      remedy: manual(
        `Check whether the ${who} is running, and start it if it is not.`,
        'Then see that the gNB sets the association up again. Some do so only when they are restarted.',
      ),
    };
  });
};

/** A log does not say on which of them a phone was. */
function severalGnbs(scene: Scene, own: readonly Item[]): Hypothesis {
  return {
    nf: 'transport',
    category: 'lost-n2',
    title: 'Several gNBs left N2',
    summary: `Several gNBs, such as ${listed(distinctAddresses(own).slice(0, 3))}, have lost their N2 associations, while the AMF keeps others.`,
    grounds: ground('fits', 'The AMF logs that it has lost them.', own),
    supersedes: SUPERSEDED,
    causes: own,
    explains: feltSince(scene, own),
    breaks: PROCEDURE_KINDS,
    rivals: [rival('gnb', 'Each was stopped, or failed by itself', 'A log looks the same then.')],
    collect: ["Those gNBs' own logs and process state."],
    remedy: manual('Check whether they are running, and what they share: a link, a router, a host or power.'),
  };
}
