import { wasReset } from '../../findings/observation';
import { endOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { isCause } from '../../protocols/causes';
import { ground } from '../grounds';
import { type Family, manual, needing, OUTAGES } from '../hypothesis';

/** PFCP's "Session context not found". */
const NO_SESSION = 65;

export const restartedPeer: Family = (whole) =>
  whole.instances(whole.of('restarted')).map(({ scene, nf, own }) => {
    const troubles = scene.troublesAbout(nf);
    const later = troubles.filter(({ signal, start }) => start > endOf(own) + 1 && signal !== 'dropped');
    // Each peer learns that its old connection is gone only when it next uses it. A dead element refuses new ones too.
    const stale = later.every(wasReset) ? later : [];
    return {
      nf,
      category: 'restarted-peer',
      title: `${nfLabel(nf)} restarted`,
      summary: `The ${nfLabel(nf)} restarted, and lost the sessions that it held. It is running again.${stale.length > 0 ? ' Requests on connections from before the restart were reset.' : ''}`,
      grounds: ground('shown', 'Its peers see it start anew.', own),
      supersedes: [...OUTAGES, 'blocked-path'],
      causes: [...own, ...troubles.filter(({ start }) => start <= endOf(own) + 1), ...stale],
      explains: [
        ...scene.about(nf, 'error-response').filter(({ cause }) => isCause(cause, 'PFCP', NO_SESSION)),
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
