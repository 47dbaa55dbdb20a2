import { endOf } from '../../findings/spans';
import { isCause } from '../../protocols/causes';
import { ground, rival } from '../grounds';
import { type Family, needing } from '../hypothesis';

/** PFCP's "No established PFCP Association". */
const NO_ASSOCIATION = 72;

export const lostAssociation: Family = (whole) => {
  const all = whole.of('error-response').filter(({ cause }) => isCause(cause, 'PFCP', NO_ASSOCIATION));
  return whole
    .instances(all, () => 'upf')
    .map(({ scene, own: refusals }) => ({
      nf: 'upf',
      category: 'lost-association',
      title: 'UPF lost its PFCP association',
      summary:
        'The UPF no longer has a PFCP association with the SMF, which believes that it has and does not set it up again.',
      grounds: ground('stated', 'The UPF refuses for want of an association.', refusals),
      supersedes: ['restarted-peer'],
      causes: refusals,
      explains: scene.about('upf', 'restarted'),
      breaks: needing('upf'),
      forEveryone: true,
      over: scene.completions('pdu_session_establishment').some(({ end }) => end > endOf(refusals) + 1),
      rivals: [
        rival(
          'smf',
          'The SMF',
          'It is the one to restart, since only it sets the association up. The state was lost at the UPF.',
          refusals,
        ),
      ],
      collect: ["The UPF's log, to learn why it dropped the association."],
      remedy: { kind: 'restart', nf: 'smf' },
    }));
};
