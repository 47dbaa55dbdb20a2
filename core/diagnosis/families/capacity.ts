import { nfLabel } from '../../flows/nf';
import { type Family, manual, needing, reconfigure, WEIGHT } from '../hypothesis';
import { valueIn } from '../scene';

export const capacity: Family = (scene) =>
  [...Map.groupBy(scene.of('capacity-reached'), ({ about }) => about)].map(([nf, causes]) => {
    const hostLacks = valueIn(causes, 'reason');
    const pool = valueIn(causes, 'pool') ?? `${valueIn(causes, 'context') ?? 'context'}s`;
    const aborts = scene.alongside(causes, 'crash', 'startup-failed').filter(({ about }) => about === nf);
    return {
      nf,
      category: 'resource-exhausted',
      title: `${nfLabel(nf)} out of resources`,
      summary: hostLacks
        ? `The ${nfLabel(nf)}'s host has run out: ${hostLacks}.`
        : `The ${nfLabel(nf)} has reached its configured limit of ${pool}${aborts.length > 0 ? ', and stopped' : ''}.`,
      weight: nf === null ? WEIGHT.hinted : WEIGHT.stated,
      causes,
      explains: [...aborts, ...(aborts.length > 0 ? scene.troublesAbout(nf) : [])],
      breaks: needing(nf),
      forEveryone: true,
      remedy: hostLacks
        ? manual(`Free or raise what the host lacks (${hostLacks}), and find what used it up.`)
        : reconfigure(nf, `Raise its limit of ${pool}, and look for ones that are never released.`),
    };
  });
