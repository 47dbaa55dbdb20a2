// An NF that has an SCP sends every request there. With the NRF in its place, it registers, and nothing else works.
import { CORE_NFS, calledBy, nfLabel } from '../../flows/nf';
import { ground, rival } from '../grounds';
import { type Family, manual, needing } from '../hypothesis';

export const misdirected: Family = (scene) => {
  const strays = scene.of('error').filter((each) => each.misdirected);
  return [...Map.groupBy(strays, ({ about }) => about)].map(([wanted, own]) => {
    const [caller = null, another] = CORE_NFS.filter((nf) => calledBy(nf).includes(wanted ?? ''));
    const nf = another ? null : caller;
    const [who, label] = [nf ? nfLabel(nf) : 'caller', nfLabel(wanted)];
    return {
      nf,
      category: 'wrong-address',
      title: `Requests for the ${label} go to the NRF`,
      summary: `The NRF gets requests that are meant for the ${label}, and refuses them. The ${who} probably reaches the NRF at the address that it has for its SCP.`,
      grounds: ground('fits', 'The NRF is asked for a service that is not its own.', own),
      supersedes: ['unknown'],
      causes: own,
      explains: scene.alongside(own, 'error-response'),
      breaks: needing(wanted),
      forEveryone: true,
      rivals: [rival(wanted, `The ${label} registers the NRF's address as its own`, 'It would look the same.')],
      collect: [`The configuration of the ${who}, the NRF and the SCP.`],
      remedy: manual(
        `Compare the SCP's address in the ${who}'s file with where the SCP and the NRF listen. They may share no address and port.`,
        `With no SCP, give the ${who} the NRF's address as its NRF, and no SCP.`,
      ),
    };
  });
};
