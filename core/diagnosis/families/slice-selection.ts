// The AMF knows no SMF for a slice, asks the NSSF, and is refused (TS 29.531, clause 5.2.2.2.3).
import { describeSlices } from '../../evidence/pcap-procedures';
import { type Family, reconfigure, rival, SESSION, WEIGHT } from '../hypothesis';
import { DIRECT, valueIn } from '../scene';

export const sliceSelection: Family = (scene) =>
  [...Map.groupBy(scene.about('nssf', 'slice-unserved'), ({ values }) => values.slice).values()].map((causes) => {
    const slice = valueIn(causes, 'slice');
    const name = slice ? describeSlices(slice) : 'the requested slice';
    const smfIsAway = scene.about('smf', ...DIRECT, 'dropped', 'left').length > 0;
    const sameSlice = scene
      .alongside(causes, 'failed')
      .filter(({ procedure, values }) => procedure === SESSION && slice !== undefined && values.slice === slice);
    const relayed = scene.alongside(causes, 'error-response').filter(({ about }) => about === 'nssf');
    return {
      nf: 'nssf',
      category: 'slice-not-configured',
      title: 'NSSF lacks the slice',
      summary: `The NSSF has no slice instance for ${name}, so the AMF can find no SMF for it.`,
      weight: smfIsAway ? WEIGHT.likely : WEIGHT.shown,
      excuse: 'The AMF asked it only because the SMF was away.',
      causes,
      explains: [
        ...sameSlice,
        ...relayed,
        ...(smfIsAway ? [] : scene.alongside(causes, 'not-discovered').filter(({ about }) => about === 'smf')),
      ],
      support: [...scene.of('requested').filter(({ values }) => values.slice === slice), ...scene.completions(SESSION)],
      breaks: [SESSION],
      rivals: [
        rival(
          'smf',
          `No SMF announces ${name}`,
          "That is why the AMF asked, and it may need mending too. The refusal is the NSSF's.",
        ),
      ],
      remedy: reconfigure(
        'nssf',
        `Add a slice instance for ${name} that points at the NRF.`,
        `Check that an SMF announces ${name} too.`,
      ),
    };
  });
