// A gNB and its AMF share no PLMN, tracking area or slice (TS 38.413, clause 8.7.1).
import { describeSlices } from '../../evidence/pcap-procedures';
import { PROCEDURE_KINDS } from '../../flows/procedure';
import type { Side } from '../diagnosis';
import { type Family, rival, WEIGHT } from '../hypothesis';
import { endOf, type Item, startOf, valueIn } from '../scene';

export const ngSetup: Family = (scene) => {
  const refusals = scene.failures('ng_setup').filter(({ cause }) => cause !== 'unanswered');
  const reasons = [
    ...scene.of('area-unserved'),
    ...scene.about('amf', 'slice-unserved'),
    ...scene.failures('registration', /^5GMM (12|13|15)$/),
  ];
  const causes = [...reasons, ...refusals].sort((a, b) => Number(b.source === 'pcap') - Number(a.source === 'pcap'));
  const isSlice =
    reasons.some(({ signal }) => signal === 'slice-unserved') ||
    refusals.some(({ cause }) => /slice/.test(cause ?? ''));
  if (
    reasons.length === 0 &&
    !isSlice &&
    !refusals.some(({ cause }) => cause === undefined || /PLMN|unspecified/i.test(cause))
  )
    return [];

  const offers = scene.of('offer');
  const refused = offers.filter(({ about, values }) => about === 'gnb' && values.accepted === 'no');
  const accepted = offers.filter(({ about, values }) => about === 'gnb' && values.accepted === 'yes');
  const amf = offers.filter(({ about }) => about === 'amf');
  const same = (a: Item, b: Item): boolean =>
    ['plmn', 'tac', 'slice'].every((name) => a.values[name] === b.values[name]);
  // What the AMF accepted before and refuses now has changed at the AMF.
  const amfChanged = refused.some((now) => accepted.some((then) => same(now, then) && then.start < now.start));
  const nf = amfChanged ? 'amf' : 'gnb';
  const differs = (name: string): boolean =>
    valueIn([...amf, ...accepted], name) !== undefined &&
    valueIn(refused, name) !== valueIn([...amf, ...accepted], name);
  const what = isSlice ? 'slice' : differs('plmn') ? 'PLMN' : differs('tac') ? 'TAC' : 'PLMN or TAC';
  const describe = ({ values }: Item): string =>
    `PLMN ${values.plmn}${values.tac && `, TAC ${values.tac}`}, ${describeSlices(values.slice ?? '')}`;
  const sides = (items: readonly Item[], holder: string, odd: boolean): Side[] =>
    items.slice(0, 2).map((item) => ({ holder: `${holder} ${item.address}`, value: describe(item), odd }));
  const [from, to] = [valueIn(refused, 'tac'), valueIn(accepted, 'tac')];
  const later = scene.completions('ng_setup').filter(({ end }) => end > endOf(causes));
  return [
    {
      nf,
      category: isSlice ? 'slice-mismatch' : 'plmn-tac-mismatch',
      title: `gNB and AMF disagree on the ${what}`,
      summary: `The AMF does not serve the ${what} that the gNB announces${refused[0] ? ` (${describe(refused[0])})` : ''}, so no phone can attach through it.`,
      weight: accepted.length > 0 ? WEIGHT.shown : WEIGHT.likely + 0.1,
      causes,
      support: offers,
      breaks: refusals.length > 0 ? PROCEDURE_KINDS.filter((kind) => kind === 'ng_setup') : ['registration'],
      healed:
        refusals.length > 0 &&
        later.length > 0 &&
        (refused.length === 0 ||
          refused.every(({ address }) =>
            accepted.some(
              (each) =>
                each.address === address &&
                each.end > startOf(refusals) &&
                !same(each, refused[0] as Item) &&
                accepted.length === 1 &&
                each.start > endOf(refusals) + 5,
            ),
          )),
      comparison: [
        ...sides(refused, 'Refused gNB', !amfChanged),
        ...sides(accepted, 'Accepted gNB', false),
        ...sides(amf.slice(0, 1), 'AMF', amfChanged),
      ],
      rivals: [
        amfChanged
          ? rival('gnb', "The gNB's configuration", 'The AMF accepted the same values before.')
          : rival(
              'amf',
              "The AMF's configuration is wrong, or was edited and not loaded",
              accepted.length > 0
                ? 'It accepts other values, which work.'
                : 'Nothing tells the two ends apart, and the gNB is the one that usually changed.',
            ),
      ],
      collect:
        amf.length > 0
          ? []
          : ["The AMF's configured PLMN, TAC and slices, and whether it was restarted after its last edit."],
      remedy: {
        kind: 'config',
        nf,
        steps: [`Make the ${what} the same in the gNB and the AMF.${isSlice ? ' SD 0 is not the same as no SD.' : ''}`],
        setting:
          what === 'TAC' && !amfChanged && from && to && !/,/.test(from + to) ? { key: 'tac', from, to } : undefined,
      },
    },
  ];
};
