// No slice is at once requested, subscribed, and served by the gNB and the AMF (TS 23.501, clause 5.15.5.2.1).
import { describeSlices, isSameSlice } from '../../findings/request';
import { overlap, startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { isCause } from '../../protocols/causes';
import type { Slice } from '../../protocols/slices';
import { ground, rival } from '../grounds';
import { type Family, manual, reconfigure, reseed } from '../hypothesis';
import { DIRECT, firstOf, type Item, type Scene } from '../scene';

const ENDS = {
  ue: { holder: 'Asked for', has: 'phone asks for', name: nfLabel('ue') },
  udr: { holder: 'Subscribed', has: 'subscription holds', name: 'subscription' },
  gnb: { holder: 'Served by the gNB', has: 'gNB serves', name: 'gNB' },
  amf: { holder: 'Served by the AMF', has: 'AMF serves', name: 'AMF' },
} as const;
type End = keyof typeof ENDS;
type Lists = Readonly<Record<End, readonly Slice[] | undefined>>;

const STEP =
  'Make the slice the same in the phone, the subscription, the gNB and the AMF. SD 0 is not the same as no SD.';

/** That others use other slices says nothing of which ones the network is meant to have. */
const AMF_SHOULD_SERVE_IT = rival(
  'amf',
  'The AMF lacks a slice that it should serve',
  "It looks the same. The subscription or the gNB's slices would tell.",
);

/** Undefined where either list is not in view. */
function meet(a: readonly Slice[] | undefined, b: readonly Slice[] | undefined): boolean | undefined {
  return a?.length && b?.length ? a.some((ours) => b.some((theirs) => isSameSlice(ours, theirs))) : undefined;
}

function slicesOf(item: Item<'subscription' | 'completed'>): readonly Slice[] | undefined {
  return item.signal === 'subscription' ? item.slices : item.slice && [item.slice];
}

/** An NG Setup replaces what an earlier one announced (TS 38.413, clause 8.7.1.1), so those of the same recording come first. */
function offeredBy(scene: Scene, nf: End, causes: readonly Item[]): readonly Slice[] | undefined {
  const [offers, captured] = [scene.about(nf, 'offer'), scene.capturedAround(causes)];
  return firstOf([...offers.filter((offer) => overlap(offer, captured)), ...offers], 'slices');
}

export const registrationSlice: Family = (scene) => {
  const [refusals, rejects] = [
    scene.of('slice-refused'),
    scene.failures('registration').filter(({ cause }) => isCause(cause, '5GMM', 62)),
  ];
  const causes = [...refusals, ...rejects, ...scene.about('gnb', 'slice-unserved')];
  if (causes.length === 0) return [];
  const supis = scene.supis(causes);
  const own = scene.of('subscription').filter((item) => supis.someIn(item));
  const others = [...scene.of('subscription'), ...scene.completions('registration')].filter((item) =>
    supis.othersIn([item]),
  );
  const lists: Lists = {
    ue: firstOf([...refusals, ...rejects], 'requested'),
    udr: firstOf(refusals, 'subscribed') ?? firstOf(own, 'slices'),
    gnb: firstOf(refusals, 'served') ?? offeredBy(scene, 'gnb', causes),
    amf: offeredBy(scene, 'amf', causes),
  };
  const isOnlyTheGnb = causes.every(({ about }) => about === 'gnb');
  const [nf, isSingledOut] = oddEnd(
    lists,
    others.map(slicesOf),
    isOnlyTheGnb,
    scene.about('amf', 'slice-refused').length > 0,
  );
  const contrast = isSingledOut ? [...causes, ...own, ...others, ...scene.of('offer')] : [];
  const record = {
    before: describeSlices(lists.udr ?? []) || 'without the slice',
    after: describeSlices(lists.ue ?? lists.gnb ?? []) || 'with the slice',
  };
  const wanted = lists[nf]?.length ? ` (${describeSlices(lists[nf])})` : '';
  const whyNot = (end: End): string => {
    if (others.length === 0 && !isSingledOut) return 'No other subscriber is in view to tell the ends apart.';
    if (lists[end]) return 'It agrees with the rest.';
    return `It is not in view${isSingledOut ? ', and the slices that are in view point elsewhere' : ''}.`;
  };
  return [
    {
      nf,
      category: 'slice-mismatch',
      title: 'No slice is allowed',
      summary: `No slice can be allowed for ${supis.describe()}: what the ${ENDS[nf].has}${wanted} does not match the other ends.`,
      grounds: [
        ...ground('contrast', 'One end differs from the rest.', contrast),
        ...ground('fits', 'The registration is refused for its slice.', causes),
        ...ground(
          'against',
          'The gNB had lost its AMF, or served other phones meanwhile.',
          isOnlyTheGnb && otherReasons(scene, causes),
        ),
      ],
      causes,
      support: [...own, ...others, ...scene.of('offer')],
      breaks: ['registration'],
      comparison: (Object.keys(ENDS) as End[]).flatMap((end) =>
        lists[end]?.length ? [{ holder: ENDS[end].holder, value: describeSlices(lists[end]), odd: end === nf }] : [],
      ),
      rivals: [
        ...(['udr', 'ue', 'gnb'] as const)
          .filter((end) => end !== nf && (lists[end] || end === 'udr'))
          .map((end) => rival(end, `The ${ENDS[end].name} has the wrong slice`, whyNot(end), contrast)),
        ...(nf === 'ue' && !lists.udr && !lists.gnb ? [AMF_SHOULD_SERVE_IT] : []),
      ],
      remedy:
        !isSingledOut && !lists[nf] ? manual(STEP) : nf === 'udr' ? reseed(supis, record, STEP) : reconfigure(nf, STEP),
    },
  ];
};

/** The end to blame, and whether the lists in view single it out. `others` are the slices of other subscribers. */
function oddEnd(
  lists: Lists,
  others: readonly Lists[End][],
  isOnlyTheGnb: boolean,
  amfLacksIt: boolean,
): [End, boolean] {
  const othersHaveIt = others.some((slices) => meet(lists.ue, slices));
  const isSubscribed = meet(lists.ue, lists.udr);
  const unserved = (['amf', 'gnb'] as const).find((end) => meet(lists.ue ?? lists.udr, lists[end]) === false);
  if (isSubscribed && unserved) return [unserved, true];
  // Two ends that agree outvote the third.
  if (unserved === 'amf' && meet(lists.ue, lists.gnb)) return ['amf', true];
  const nobodyHasIt =
    lists.ue !== undefined &&
    !othersHaveIt &&
    (others.some((slices) => slices?.length) || (unserved !== undefined && isSubscribed === false));
  const isSingledOut = othersHaveIt || nobodyHasIt;
  if (isOnlyTheGnb) return ['gnb', isSingledOut];
  if (isSubscribed) return ['amf', isSingledOut];
  // The subscription was not consulted. The gNB was accepted, so it and the AMF agree on some other slice.
  if (amfLacksIt) return ['ue', nobodyHasIt];
  return [nobodyHasIt ? 'ue' : 'udr', isSingledOut];
}

/** A gNB says the same when it has no AMF at all, or loses track of one phone. */
function otherReasons(scene: Scene, causes: readonly Item[]): Item[] {
  return [
    ...scene.about('amf', 'association-ended', ...DIRECT),
    ...scene.completions('registration').filter(({ end }) => end > startOf(causes)),
  ];
}
