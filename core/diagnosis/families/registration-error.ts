// An NF's registration is answered, with a server's error. An SCP answers so while it cannot reach the NRF.
import { endOf, overlap } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { describeCause, isServerError } from '../../protocols/causes';
import { listed, unique } from '../../wording';
import { ground, rival } from '../grounds';
import { type Family, manual, needing } from '../hypothesis';
import { DIRECT, type Item, type Scene } from '../scene';

/** An NF that is not registered calls only its NRF or SCP, so a status that it logs about nobody came from there. */
export function registrationErrors(scene: Scene): Item[] {
  return scene
    .about(null, 'error-response')
    .filter(({ source, cause, shares }) => source === 'log' && shares.length === 0 && isServerError(cause))
    .filter((error) =>
      scene.of('not-registered').some((each) => each.reporter === error.reporter && overlap(each, error)),
    );
}

export const registrationError: Family = (scene) => {
  const errors = registrationErrors(scene);
  const callers = unique(errors.map(({ reporter }) => reporter));
  const isOfCaller = ({ reporter }: Item): boolean => callers.includes(reporter);
  const hasRegistered = scene.about('nrf', 'alive').some((sign) => isOfCaller(sign) && sign.end > endOf(errors));
  // The SCP's own failed calls, or the packets, tell which of the two it is.
  const isTold = scene.sees('sbi') || scene.of(...DIRECT).some(({ reporter }) => reporter === 'scp');
  if (errors.length === 0 || hasRegistered || isTold) return [];
  const who = listed(callers.map((nf) => `the ${nfLabel(nf)}`));
  const statuses = listed(unique(errors.flatMap(({ cause }) => (cause ? describeCause(cause) : []))));
  return [
    {
      nf: 'nrf',
      category: 'registration-error',
      title: 'Registration with the NRF gets an error',
      summary: `The registration of ${who} is answered with ${statuses}. An SCP answers so while it cannot reach the NRF.`,
      grounds: ground('fits', 'Something answers, and the registration never succeeds.', errors),
      supersedes: ['missing-nf', 'unknown'],
      causes: [...errors, ...scene.of('not-registered').filter(isOfCaller)],
      explains: scene.of('refused').filter((call) => isOfCaller(call) && call.end < endOf(errors)),
      breaks: needing('nrf'),
      forEveryone: true,
      rivals: [rival('scp', 'The SCP has the wrong address for the NRF', 'It would look the same.')],
      collect: ['The logs of the SCP and the NRF.'],
      remedy: manual(
        'Check that the NRF is running, and read the end of its log.',
        "If it is, compare where it listens with the SCP's address for it.",
      ),
    },
  ];
};
