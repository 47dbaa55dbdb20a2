// No slice is at once requested, subscribed, and served by the gNB and the AMF (TS 23.501, clause 5.15.5.2.1).
import { describeSlices } from '../../evidence/pcap-procedures';
import { nfLabel } from '../../flows/nf';
import { type Family, manual, reconfigure, rival, WEIGHT, whom } from '../hypothesis';
import { DIRECT, namesOthers, startOf, supisOf, valueIn } from '../scene';

export const registrationSlice: Family = (scene) => {
  const rejects = scene.failures('registration', /^5GMM 62$/);
  const causes = [...scene.of('slice-refused'), ...rejects, ...scene.about('gnb', 'slice-unserved')];
  if (causes.length === 0) return [];
  const supis = supisOf(causes);
  const subscriptions = scene.of('subscription');
  const own = subscriptions.filter(({ subscribers }) => subscribers.some((each) => supis.includes(each)));
  const others = [...subscriptions, ...scene.completions('registration')].filter((item) => namesOthers([item], supis));
  const lists = {
    ue: valueIn(causes, 'requested') ?? valueIn(rejects, 'slice'),
    udr: valueIn(causes, 'subscribed') ?? valueIn(own, 'slice'),
    gnb: valueIn(causes, 'gnb') ?? valueIn(scene.about('gnb', 'offer'), 'slice'),
    amf: valueIn(scene.about('amf', 'offer'), 'slice'),
  };
  const meet = (a: string | undefined, b: string | undefined): boolean | undefined =>
    a && b ? a.split(', ').some((each) => b.split(', ').includes(each)) : undefined;
  const othersHaveIt = others.some(({ values }) => meet(lists.ue, values.slice));
  const agreed = meet(lists.ue, lists.udr);
  const unserved = (['amf', 'gnb'] as const).find((end) => meet(lists.ue ?? lists.udr, lists[end]) === false);
  const nobodyHasIt =
    lists.ue !== undefined &&
    !othersHaveIt &&
    (others.some(({ values }) => values.slice) || (unserved !== undefined && agreed === false));
  const isOnlyTheGnb = causes.every(({ about }) => about === 'gnb');
  const nf = agreed && unserved ? unserved : isOnlyTheGnb ? 'gnb' : agreed ? 'amf' : nobodyHasIt ? 'ue' : 'udr';
  // A gNB says the same when it has no AMF at all, or loses track of one phone.
  const hasOtherReason =
    isOnlyTheGnb &&
    (scene.about('amf', 'association-ended', ...DIRECT).length > 0 ||
      scene.completions('registration').some(({ end }) => end > startOf(causes)));
  const holders = { ue: 'Asked for', udr: 'Subscribed', gnb: 'Served by the gNB', amf: 'Served by the AMF' };
  const wanted = lists[nf] ? ` (${describeSlices(lists[nf])})` : '';
  const step =
    'Make the slice the same in the phone, the subscription, the gNB and the AMF. SD 0 is not the same as no SD.';
  return [
    {
      nf,
      category: 'slice-mismatch',
      title: 'No slice is allowed',
      summary: `No slice can be allowed for ${whom(causes)}: what the ${nf === 'udr' ? 'subscription holds' : nf === 'ue' ? 'phone asks for' : `${nfLabel(nf)} serves`}${wanted} does not match the other ends.`,
      excuse: hasOtherReason ? 'The gNB had lost its AMF, or served other phones meanwhile.' : undefined,
      weight: hasOtherReason
        ? WEIGHT.excused
        : othersHaveIt || nobodyHasIt || (agreed && unserved)
          ? WEIGHT.inferred
          : WEIGHT.likely,
      causes,
      support: [...own, ...others, ...scene.of('offer')],
      breaks: ['registration'],
      comparison: (['ue', 'udr', 'gnb', 'amf'] as const).flatMap((end) =>
        lists[end] ? [{ holder: holders[end], value: describeSlices(lists[end]), odd: end === nf }] : [],
      ),
      rivals: (['udr', 'ue', 'gnb'] as const)
        .filter((end) => end !== nf && (lists[end] || end === 'udr'))
        .map((end) =>
          rival(
            end,
            `The ${end === 'udr' ? 'subscription' : nfLabel(end)} has the wrong slice`,
            others.length > 0 ? 'It agrees with the rest.' : 'No other subscriber is in view to tell the ends apart.',
          ),
        ),
      remedy:
        nf === 'udr' && supis.length > 0
          ? {
              kind: 'reseed',
              supis,
              before: lists.udr ? describeSlices(lists.udr) : 'without the slice',
              after: describeSlices(lists.ue ?? lists.gnb ?? '') || 'with the slice',
            }
          : nf === 'udr'
            ? manual(step)
            : reconfigure(nf, step),
    },
  ];
};
