// A gNB and its AMF share no PLMN, tracking area or slice (TS 38.413, clause 8.7.1).
import { isDeepStrictEqual } from 'node:util';
import { describeOffer } from '../../findings/sentences';
import { endOf, startOf } from '../../findings/spans';
import { type Cause, isCause } from '../../protocols/causes';
import type { Remedy, Side } from '../diagnosis';
import { ground, rival } from '../grounds';
import { type Family, manual } from '../hypothesis';
import { type Item, packetsFirst, type Scene } from '../scene';

type Offer = Item<'offer'>;

interface Offers {
  readonly refused: readonly Offer[];
  readonly accepted: readonly Offer[];
  readonly amf: readonly Offer[];
}

/** Stacks spell the names of NGAP's causes in several ways. */
const isNamed = (cause: Cause | undefined, words: RegExp): boolean =>
  cause?.protocol === 'NGAP' && words.test(cause.name);
const isSameOffer = (a: Offer, b: Offer): boolean =>
  isDeepStrictEqual([a.plmns, a.tacs, a.slices], [b.plmns, b.tacs, b.slices]);

export const ngSetup: Family = (scene) => {
  const refusals = scene.failures('ng_setup').filter(({ unanswered }) => !unanswered);
  const reasons = [
    ...scene.of('area-unserved'),
    ...scene.about('amf', 'slice-unserved'),
    ...scene.failures('registration').filter(({ cause }) => isCause(cause, '5GMM', 12, 13, 15)),
  ];
  const isSlice =
    reasons.some(({ signal }) => signal === 'slice-unserved') || refusals.some(({ cause }) => isNamed(cause, /slice/));
  const isArea = reasons.length > 0 || refusals.some(({ cause }) => !cause || isNamed(cause, /PLMN|unspecified/i));
  if (!isSlice && !isArea) return [];

  const causes = [...reasons, ...refusals].sort(packetsFirst);
  const offers = offersIn(scene);
  const { refused, accepted, amf } = offers;
  // What the AMF accepted before and refuses now has changed at the AMF.
  const acceptedBefore = accepted.filter((then) =>
    refused.some((now) => isSameOffer(now, then) && then.start < now.start),
  );
  const nf = acceptedBefore.length > 0 ? 'amf' : 'gnb';
  const what = isSlice ? 'slice' : whatDiffers(offers);
  const sides = (own: readonly Offer[], holder: string, odd: boolean): Side[] =>
    own.slice(0, 2).map((offer) => ({ holder: `${holder} ${offer.address}`, value: describeOffer(offer), odd }));
  return [
    {
      nf,
      category: isSlice ? 'slice-mismatch' : 'plmn-tac-mismatch',
      title: `gNB and AMF disagree on the ${what}`,
      summary: `The AMF does not serve the ${what} that the gNB announces${refused[0] ? ` (${describeOffer(refused[0])})` : ''}, so no phone can attach through it.`,
      grounds: [
        ...ground('shown', 'The AMF refuses what the gNB announces.', causes),
        ...ground('contrast', nf === 'amf' ? 'It accepted the same before.' : 'It accepts other values.', accepted),
      ],
      causes,
      support: scene.of('offer'),
      breaks: [refusals.length > 0 ? 'ng_setup' : 'registration'],
      over: wasCorrected(scene, offers, causes, refusals),
      comparison: [
        ...sides(refused, 'Refused gNB', nf === 'gnb'),
        ...sides(accepted, 'Accepted gNB', false),
        ...sides(amf.slice(0, 1), 'AMF', nf === 'amf'),
      ],
      rivals: [
        nf === 'amf'
          ? rival('gnb', "The gNB's configuration", 'The AMF accepted the same values before.', acceptedBefore)
          : rival(
              'amf',
              "The AMF's configuration is wrong, or was edited and not loaded",
              accepted.length > 0
                ? 'It accepts other values, which work.'
                : 'Nothing tells the two ends apart, and the gNB is the one that usually changed.',
              accepted,
            ),
      ],
      collect:
        amf.length > 0
          ? []
          : ["The AMF's configured PLMN, TAC and slices, and whether it was restarted after its last edit."],
      remedy: remedyOf(nf, what, offers),
    },
  ];
};

function remedyOf(nf: string, what: string, offers: Offers): Remedy {
  const { refused, accepted } = offers;
  const step = `Make the ${what} the same in the gNB and the AMF.${what === 'slice' ? ' SD 0 is not the same as no SD.' : ''}`;
  const setting = what === 'TAC' && nf === 'gnb' ? tacSetting(offers) : undefined;
  // Without the values, nothing says which end to change. An AMF that has not loaded its edit looks the same too.
  if (refused.length === 0)
    return manual(step, 'If the two files agree already, restart the one that was edited last.');
  // Nothing ties a file to one gNB among several, and the one at hand may be a healthy one's.
  const another = accepted.find(({ address }) => refused.every((offer) => offer.address !== address));
  if (nf === 'gnb' && another)
    return manual(
      `In the configuration of the gNB ${refused[0]?.address}, ${setting ? `change the TAC from ${setting.from} to ${setting.to}` : `give it the ${what} that the gNB ${another.address} has`}, and restart that gNB.`,
    );
  return { kind: 'config', nf, steps: [step], setting };
}

function offersIn(scene: Scene): Offers {
  const gnbs = scene.about('gnb', 'offer');
  return {
    refused: gnbs.filter(({ accepted }) => !accepted),
    accepted: gnbs.filter(({ accepted }) => accepted),
    amf: scene.about('amf', 'offer'),
  };
}

function whatDiffers({ refused, accepted, amf }: Offers): string {
  const differs = (field: 'plmns' | 'tacs'): boolean => {
    const right = [...amf, ...accepted].find((offer) => offer[field].length > 0);
    return right !== undefined && !isDeepStrictEqual(refused[0]?.[field], right[field]);
  };
  if (differs('plmns')) return 'PLMN';
  return differs('tacs') ? 'TAC' : 'PLMN or TAC';
}

function tacSetting({ refused, accepted }: Offers): Extract<Remedy, { kind: 'config' }>['setting'] {
  const [from, to] = [refused[0]?.tacs, accepted[0]?.tacs];
  return from?.length === 1 && to?.length === 1 ? { key: 'tac', from: `${from[0]}`, to: `${to[0]}` } : undefined;
}

/** The refused gNB came back with other values, and was accepted. Another gNB's set-up says nothing of it. */
function wasCorrected(
  scene: Scene,
  { refused, accepted }: Offers,
  causes: readonly Item[],
  refusals: readonly Item[],
): boolean {
  if (refusals.length === 0 || !scene.completions('ng_setup').some(({ end }) => end > endOf(causes))) return false;
  const [later, another] = accepted;
  const isCorrection = (offer: Offer): boolean =>
    later !== undefined &&
    !another &&
    later.address === offer.address &&
    !isSameOffer(later, offer) &&
    later.start > startOf(refusals) + 5 &&
    later.end > endOf(refusals) + 5;
  return refused.every(isCorrection);
}
