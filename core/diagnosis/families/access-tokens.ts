// An NF answers 401 to a request whose access token it cannot verify, or that has none (TS 29.500, clause 6.7.3).
import { startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { isCause } from '../../protocols/causes';
import { listed, unique } from '../../wording';
import { ground, rival } from '../grounds';
import { type Family, manual, needing, reconfigure } from '../hypothesis';
import { packetsFirst } from '../scene';

export const accessTokens: Family = (scene) => {
  const refusals = scene.of('error-response').filter(({ about, cause }) => about && isCause(cause, 'HTTP', 401));
  return [...Map.groupBy(refusals, ({ about }) => about)].map(([nf, own]) => {
    const label = nfLabel(nf);
    const callers = unique(own.flatMap(({ reporter }) => (reporter && reporter !== nf ? reporter : [])));
    const worked = scene.completions('registration').filter(({ start }) => start < startOf(own));
    const restarts = scene
      .about(nf, 'restarted', 'started')
      .filter(({ end }) => end <= startOf(own) && worked.some(({ start }) => start < end));
    const step = `Compare the ${label}'s OAuth2 settings with the NRF's: whether tokens are required, and the certificate against which they are checked.`;
    return {
      nf,
      category: 'access-token',
      title: `${label} refuses access tokens`,
      summary: `The ${label} refuses ${listed(callers.map((each) => `the ${nfLabel(each)}`)) || 'its callers'} as unauthorized: the access token is missing, or it cannot verify it.`,
      grounds: [
        ...ground('contrast', 'It began when it was started again.', restarts),
        ...ground('fits', 'It answers with HTTP 401.', own),
      ],
      supersedes: ['restarted-peer'],
      causes: own.toSorted(packetsFirst),
      explains: restarts.length > 0 ? [...restarts, ...scene.troublesAbout(nf)] : [],
      support: restarts,
      breaks: needing(nf),
      forEveryone: true,
      rivals: [
        rival(
          callers[0] ?? 'nrf',
          'The caller sends no token, or the NRF signs with another key',
          restarts.length > 0 ? `Calls worked until the ${label} was started again.` : 'It would look the same.',
          restarts,
        ),
      ],
      remedy: restarts.length > 0 ? reconfigure(nf, step) : manual(step),
    };
  });
};
