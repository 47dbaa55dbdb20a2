import { nfLabel } from '../../flows/nf';
import { type Family, manual, needing, WEIGHT } from '../hypothesis';
import { endOf } from '../scene';

export const restartedPeer: Family = (scene) =>
  [...Map.groupBy(scene.of('restarted'), ({ about }) => about)].map(([nf, own]) => {
    const troubles = scene.troublesAbout(nf);
    const later = troubles.filter(({ signal, start }) => start > endOf(own) + 1 && signal !== 'dropped');
    // Each peer learns that its old connection is gone only when it next uses it. A dead element refuses new ones too.
    const stale = later.every(({ values }) => values.reset) ? later : [];
    return {
      nf,
      category: 'restarted-peer',
      title: `${nfLabel(nf)} restarted`,
      summary: `The ${nfLabel(nf)} restarted, and lost the sessions that it held. It is running again.${stale.length > 0 ? ' Requests on connections from before the restart were reset.' : ''}`,
      weight: WEIGHT.shown + 0.02,
      causes: [...own, ...troubles.filter(({ start }) => start <= endOf(own) + 1), ...stale],
      explains: [
        ...scene.about(nf, 'error-response').filter(({ cause }) => cause === 'PFCP 65'),
        // The NRF gives the old instance up only when its heartbeat is overdue.
        ...scene.about(nf, 'dropped').filter(({ start }) => start < endOf(own) + 15),
      ],
      breaks: needing(nf),
      forEveryone: true,
      healed: true,
      lingers: 60,
      collect: [`The ${nfLabel(nf)}'s log from just before, to learn why.`],
      remedy: manual(
        `Find out why the ${nfLabel(nf)} restarted. Phones whose sessions it lost need to set them up again.`,
      ),
    };
  });
