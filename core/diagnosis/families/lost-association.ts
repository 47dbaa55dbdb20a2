import { endOf } from '../../findings/spans';
import { isCause } from '../../protocols/causes';
import { ground, rival } from '../grounds';
import { type Family, type Hypothesis, manual, needing } from '../hypothesis';
import type { Item } from '../scene';

/** PFCP's "No established PFCP Association". */
const NO_ASSOCIATION = 72;

type Account = Pick<Hypothesis, 'nf' | 'title' | 'summary' | 'grounds' | 'causes' | 'rivals' | 'remedy'>;

export const lostAssociation: Family = (whole) => {
  const all = whole.of('error-response').filter(({ cause }) => isCause(cause, 'PFCP', NO_ASSOCIATION));
  return whole
    .instances(all, () => 'upf')
    .map(({ scene, own: refusals }) => {
      const stamps = scene.about('smf', 'running-stamp');
      return {
        category: 'lost-association',
        supersedes: ['restarted-peer'],
        explains: scene.about('upf', 'restarted'),
        breaks: needing('upf'),
        forEveryone: true,
        over: scene.completions('pdu_session_establishment').some(({ end }) => end > endOf(refusals) + 1),
        collect: ["The UPF's log, to learn why it dropped the association."],
        ...(stamps.length > 0 ? takenForRestart(stamps, refusals) : forgotten(refusals)),
      };
    });
};

const forgotten = (refusals: readonly Item[]): Account => ({
  nf: 'upf',
  title: 'UPF lost its PFCP association',
  summary:
    'The UPF no longer has a PFCP association with the SMF, which believes that it has and does not set it up again.',
  grounds: ground('stated', 'The UPF refuses for want of an association.', refusals),
  causes: refusals,
  rivals: [
    rival(
      'smf',
      'The SMF',
      'It is the one to restart, since only it sets the association up. The state was lost at the UPF.',
      refusals,
    ),
  ],
  remedy: { kind: 'restart', nf: 'smf' },
});

/** TS 23.007, clause 19A: a node that is given a later stamp takes its peer to have restarted. */
const takenForRestart = (stamps: readonly Item[], refusals: readonly Item[]): Account => ({
  nf: 'smf',
  title: "SMF's heartbeats announce a restart",
  summary:
    'The SMF gives the time of day as its Recovery Time Stamp. The UPF takes that for a restart, and drops the PFCP association.',
  grounds: ground('fits', 'Its stamp changes, and the UPF refuses for want of an association.', [
    ...stamps,
    ...refusals,
  ]),
  causes: [...stamps, ...refusals],
  rivals: [rival('upf', 'The UPF dropped the association for another reason', 'Its log would tell.')],
  remedy: manual(
    'Look for a release of the SMF that keeps its Recovery Time Stamp from its start.',
    'A restart sets the association up again, but only until the next heartbeat.',
  ),
});
