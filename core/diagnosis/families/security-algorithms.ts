// The UE will not take the algorithms that the AMF selects (TS 33.501, clause 6.7.2).
import { isCause } from '../../protocols/causes';
import { ground, rival } from '../grounds';
import { type Family, manual, reconfigure } from '../hypothesis';
import { firstOf, type Item, recovered } from '../scene';

/** The phone refused nothing: the AMF gave its command up when T3560 had run out. Only one with NIA0 is ignored on purpose. */
const isTimeOut = ({ source, about, cause, integrity }: Item<'failed'>): boolean =>
  source === 'pcap' && about === 'amf' && isCause(cause, '5GMM', 24) && Boolean(integrity);

function stepFor(integrity: number | undefined): string {
  return integrity === 2
    ? 'It selects NIA2 already, so put a ciphering algorithm first that the phone has, such as NEA2.'
    : 'Put NIA2 first in its integrity list, and take NIA0 out.';
}

export const securityAlgorithms: Family = (scene) => {
  const rejects = scene
    .failures('registration')
    .filter(
      ({ stage, cause, unanswered, about }) =>
        isCause(cause, '5GMM', 23, 24) || (stage === 'security' && !unanswered && about !== 'amf'),
    )
    .filter((reject) => !isTimeOut(reject));
  const causes = [...scene.of('algorithm-refused'), ...rejects];
  if (causes.length === 0) return [];
  const [integrity, ciphering] = [firstOf(causes, 'integrity'), firstOf(causes, 'ciphering')];
  const registered = scene.completions('registration');
  const lately = registered.filter(({ end }) => causes.some(({ start }) => end > start - 60));
  const othersWork = scene.supis(causes).othersIn(lately);
  // An AMF that shares no algorithm with a phone is left with NIA0, and refuses that itself.
  const foundNone =
    othersWork && causes.some(({ signal, reporter }) => signal === 'algorithm-refused' && reporter === 'amf');
  const isNull = integrity === 0 && !foundNone;
  const onlyThisUe = !isNull && othersWork;
  const names = [integrity !== undefined && `NIA${integrity}`, ciphering !== undefined && `NEA${ciphering}`];
  const selected = foundNone ? '' : names.filter(Boolean).join(' and ');
  return [
    {
      nf: onlyThisUe ? 'ue' : 'amf',
      category: 'security-algorithms',
      title: 'Security algorithms do not match',
      summary: isNull
        ? 'The AMF selects null integrity (NIA0), which is allowed only for emergency service.'
        : `The phone and the AMF cannot agree on security algorithms${selected && ` (the AMF selected ${selected})`}${onlyThisUe ? ', while other phones can' : ''}.`,
      grounds: isNull
        ? ground('shown', 'NIA0 is what the AMF selected.', causes)
        : ground('fits', 'The registration ends at the security mode.', causes),
      causes,
      support: registered,
      breaks: ['registration'],
      over: recovered(causes, 'registration'),
      rivals: [
        onlyThisUe
          ? rival(
              'amf',
              "The AMF's algorithm lists are too short",
              'Other phones accept them, but every phone and AMF has to support both NIA1 and NIA2.',
            )
          : rival(
              'ue',
              'The phone supports too few algorithms',
              isNull ? 'It is right to refuse NIA0.' : 'No other phone is seen to do better.',
              isNull ? causes : [],
            ),
      ],
      remedy: onlyThisUe
        ? manual("Enable NIA2 and NEA2 in the phone, or add an algorithm that it supports to the AMF's lists.")
        : reconfigure('amf', stepFor(integrity)),
    },
  ];
};
