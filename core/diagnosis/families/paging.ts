// The AMF pages an idle phone again and again, and no answer comes (TS 23.502, clause 4.2.3.3).
import { ground, rival, unseen } from '../grounds';
import { type Family, manual } from '../hypothesis';

export const unansweredPaging: Family = (scene) => {
  const causes = scene.failures('paging');
  if (causes.length === 0) return [];
  const missed = scene.subscribers(causes);
  const answered = scene.completions('paging').filter((item) => missed.othersIn([item]));
  // One phone may be off or out of coverage. Many, with none that answers, are not.
  const isRadio = answered.length === 0 && missed.count > 2;
  return [
    {
      nf: isRadio ? 'gnb' : 'ue',
      category: 'unanswered-paging',
      title: isRadio ? 'No phone answers paging' : 'Phone does not answer paging',
      summary: `The AMF pages ${missed.describe()} in vain, so downlink data cannot be delivered${answered.length > 0 ? ', while other phones answer' : ''}.`,
      grounds: [
        ...ground('contrast', 'Other phones answer their paging.', answered),
        ...ground('position', 'The AMF pages again, and no Service request follows.', causes),
        ...unseen('Whether the page went out on the air.'),
      ],
      supersedes: ['unknown', 'concentrated-failure'],
      causes,
      support: answered,
      breaks: ['paging'],
      rivals: [
        isRadio
          ? rival('amf', 'The AMF pages in the wrong tracking area', 'It would look the same.')
          : rival(
              'gnb',
              'The gNB does not send the page',
              answered.length > 0 ? 'It pages others.' : 'No other paging is in view.',
              answered,
            ),
      ],
      collect: ["The gNB's log, and whether the phone is on and in coverage."],
      remedy: manual(
        isRadio
          ? "Check the gNB's paging settings, and that its tracking area is one that the phones registered in."
          : 'Change nothing in the core. Check that the phone is on and in coverage.',
      ),
    },
  ];
};
