import { nfLabel } from '../../flows/nf';
import { ownWord } from '../grounds';
import { EXITS, type Family, manual, needing, OUTAGES, reconfigure } from '../hypothesis';
import { firstOf } from '../scene';

export const capacity: Family = (scene) =>
  [...Map.groupBy(scene.of('capacity-reached'), ({ about }) => about)].map(([nf, causes]) => {
    const hostLacks = firstOf(causes, 'host_lacks');
    const pool = firstOf(causes, 'limit') ?? 'contexts';
    const aborts = scene.alongside(causes, 'crash', 'startup-failed').filter(({ about }) => about === nf);
    return {
      nf,
      category: 'resource-exhausted',
      title: `${nfLabel(nf)} out of resources`,
      summary: hostLacks
        ? `The ${nfLabel(nf)}'s host has run out: ${hostLacks}.`
        : `The ${nfLabel(nf)} has reached its configured limit of ${pool}${aborts.length > 0 ? ', and stopped' : ''}.`,
      grounds: ownWord(nf, 'It says that it has run out.', causes),
      supersedes: [...EXITS, ...OUTAGES],
      causes,
      explains: [...aborts, ...(aborts.length > 0 ? scene.troublesAbout(nf) : [])],
      breaks: needing(nf),
      forEveryone: true,
      remedy: hostLacks
        ? manual(`Free or raise what the host lacks (${hostLacks}), and find what used it up.`)
        : reconfigure(nf, `Raise its limit of ${pool}, and look for ones that are never released.`),
    };
  });
