// An element logs errors that nothing shows to be harmless, and that no other family knows.
import { nfLabel } from '../../flows/nf';
import { ground, unseen } from '../grounds';
import { type Family, manual } from '../hypothesis';

/** The first to complain is nearest the cause, and the others may only be passing it on. */
export const unexplainedError: Family = (scene) => {
  const errors = scene.of('error', 'ue-protocol').filter(({ alarm }) => alarm);
  const [first] = errors;
  if (!first) return [];
  const nf = first.about ?? first.reporter;
  const writer = nfLabel(first.reporter ?? first.about);
  return [
    {
      nf,
      category: 'unexplained-error',
      title: `${writer} logs an error, cause unknown`,
      summary: `I can't tell what is wrong. The first error that nothing shows to be harmless is the ${writer}'s: ${(first.quote ?? first.entry).replace(/\.$/, '')}.`,
      grounds: [
        ...ground('position', 'No procedure is seen to complete in spite of it.', errors),
        ...unseen('What it cost, and what led to it.'),
      ],
      supersedes: ['unknown'],
      causes: errors,
      breaks: [],
      collect: ["A capture of N2, SBI and N4 while a phone tries, and the other elements' logs for the same time."],
      remedy: manual('Change nothing yet. Read the cited lines, and collect what is listed.'),
    },
  ];
};
