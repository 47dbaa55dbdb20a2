// An element takes the network's own PLMN for a foreign one, and looks for a SEPP or refuses.
import { nfLabel } from '../../flows/nf';
import { type Family, needing, reconfigure, rival, WEIGHT } from '../hypothesis';
import { valueIn } from '../scene';

export const foreignPlmn: Family = (scene) =>
  [...Map.groupBy(scene.of('plmn-foreign'), ({ about }) => about)].map(([nf, causes]) => {
    const [mcc, mnc] = [valueIn(causes, 'mcc'), valueIn(causes, 'mnc')];
    const plmn = mcc ? `PLMN ${mcc}/${mnc?.replace(/^0(?=\d\d)/, '')}` : 'the PLMN in the request';
    return {
      nf,
      category: 'plmn-mismatch',
      title: `${nfLabel(nf)} has another PLMN`,
      summary: `The ${nfLabel(nf)} treats ${plmn} as foreign: it is not among the PLMNs in its configuration.`,
      weight: nf === 'nrf' ? WEIGHT.shown + 0.03 : WEIGHT.likely + 0.1,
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
      remedy: reconfigure(nf, `Set its serving PLMN to the one that the AMF serves${mcc ? ` (${plmn})` : ''}.`),
    };
  });
