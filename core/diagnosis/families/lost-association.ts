import { type Family, needing, rival, WEIGHT } from '../hypothesis';
import { endOf } from '../scene';

const NO_ASSOCIATION = 'PFCP 72';

export const lostAssociation: Family = (scene) => {
  const refusals = scene.of('error-response').filter(({ cause }) => cause === NO_ASSOCIATION);
  if (refusals.length === 0) return [];
  return [
    {
      nf: 'upf',
      category: 'lost-association',
      title: 'UPF lost its PFCP association',
      summary:
        'The UPF no longer has a PFCP association with the SMF, which believes that it has and does not set it up again.',
      weight: WEIGHT.shown + 0.04,
      causes: refusals,
      explains: scene.about('upf', 'restarted'),
      breaks: needing('upf'),
      forEveryone: true,
      healed: scene.completions('pdu_session_establishment').some(({ end }) => end > endOf(refusals) + 1),
      rivals: [
        rival(
          'smf',
          'The SMF',
          'It is the one to restart, since only it sets the association up. The state was lost at the UPF.',
        ),
      ],
      collect: ["The UPF's log, to learn why it dropped the association."],
      remedy: { kind: 'restart', nf: 'smf' },
    },
  ];
};
