import { OVERDUE_SECONDS } from '../../findings/excuses/restarts';
import { wasReset } from '../../findings/observation';
import { endOf, startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { isCause } from '../../protocols/causes';
import { ground } from '../grounds';
import { type Family, manual, needing, OUTAGES } from '../hypothesis';

/** PFCP's "Session context not found". */
const NO_SESSION = 65;
const LINGERS_SECONDS = 60;

export const restartedPeer: Family = (whole) =>
  whole.instances(whole.of('restarted')).map(({ scene, nf, own }) => {
    const troubles = scene.troublesAbout(nf);
    const later = troubles.filter(({ signal, start }) => start > endOf(own) + 1 && signal !== 'dropped');
    // Each peer learns that its old connection is gone only when it next uses it. A dead element refuses new ones too.
    const stale = later.every(wasReset) ? later : [];
    // What goes on long after it is another instance's, or another fault.
    const untilThen = troubles.filter(
      ({ start, end }) => start <= endOf(own) + 1 && end <= endOf(own) + LINGERS_SECONDS,
    );
    const stranded = scene.about(nf, 'stranded');
    const forgotten = [...scene.about(nf, 'dropped'), ...scene.about(null, 'dropped')].filter(
      ({ start }) => start > startOf(own) - OVERDUE_SECONDS && start < endOf(own) + OVERDUE_SECONDS,
    );
    return {
      nf,
      category: 'restarted-peer',
      title: `${nfLabel(nf)} restarted`,
      summary: `The ${nfLabel(nf)} restarted, and lost what it held. It is running again.${stale.length > 0 ? ' Requests on connections from before the restart were reset.' : ''}`,
      grounds: ground(
        'shown',
        own.every(({ reporter }) => reporter === nf) ? 'Its log shows it start anew.' : 'Its peers see it start anew.',
        own,
      ),
      supersedes: [...OUTAGES, 'blocked-path'],
      causes: [...own, ...untilThen, ...stale],
      explains: [
        ...stranded,
        ...forgotten,
        ...scene.about(nf, 'error-response').filter(({ cause }) => isCause(cause, 'PFCP', NO_SESSION)),
        // Whoever it forgot stumbles at first, when they come back.
        ...scene.of('failed').filter((item) => item.start > startOf(own) && scene.subscribers(stranded).someIn(item)),
      ],
      breaks: needing(nf),
      forEveryone: true,
      over: true,
      lingers: LINGERS_SECONDS,
      collect: [`The ${nfLabel(nf)}'s log from just before, to learn why.`],
      remedy: manual(
        `Find out why the ${nfLabel(nf)} restarted. Another restart would not help.`,
        ...(stranded.length > 0 ? ['Phones whose sessions it lost need to set them up again.'] : []),
      ),
    };
  });
