// An element takes the network's own PLMN for a foreign one, and looks for a SEPP or refuses.
import { nfLabel } from '../../flows/nf';
import { ground, rival } from '../grounds';
import { type Family, needing, reconfigure } from '../hypothesis';
import { firstOf } from '../scene';

export const foreignPlmn: Family = (scene) =>
  [...Map.groupBy(scene.of('plmn-foreign'), ({ about }) => about)].map(([nf, causes]) => {
    const foreign = firstOf(causes, 'plmn');
    const plmn = foreign ? `PLMN ${foreign}` : 'the PLMN in the request';
    return {
      nf,
      category: 'plmn-mismatch',
      title: `${nfLabel(nf)} has another PLMN`,
      summary: `The ${nfLabel(nf)} treats ${plmn} as foreign: it is not among the PLMNs in its configuration.`,
      grounds: ground(
        nf === 'nrf' ? 'stated' : 'fits',
        `The ${nfLabel(nf)} logs that it does not serve the PLMN.`,
        causes,
      ),
      supersedes: ['missing-nf', 'registration-refused'],
      causes,
      explains: scene.alongside(causes, 'not-discovered', 'not-registered', 'error-response'),
      breaks: needing(nf),
      forEveryone: true,
      rivals: [
        rival(
          nf === 'nrf' ? 'sepp' : 'ue',
          nf === 'nrf' ? 'A missing SEPP' : 'A SIM of another network',
          'That holds only if this really is a roaming subscriber.',
        ),
      ],
      remedy: reconfigure(nf, `Set its serving PLMN to the one that the AMF serves${foreign ? ` (${plmn})` : ''}.`),
    };
  });
