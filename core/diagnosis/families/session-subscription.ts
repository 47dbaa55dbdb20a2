// A session for a DNN or slice that the subscription does not allow. Either end may be the wrong one.
import { describeRequest } from '../../evidence/pcap-procedures';
import { unique } from '../../wording';
import type { Side } from '../diagnosis';
import { type Family, type Hypothesis, manual, reconfigure, rival, SESSION, WEIGHT, whom } from '../hypothesis';
import { type Item, namesOthers, type Scene, supisOf, valueIn } from '../scene';

const NOT_SUBSCRIBED = /^5GMM 91$|^5GSM (27|33|70)$/;

export const sessionSubscription: Family = (scene) => {
  const refusals = [...scene.failures(SESSION, NOT_SUBSCRIBED), ...scene.of('dnn-refused')];
  // The capture knows both the slice and the DNN. A log's refusal of the same subscriber adds nothing to that.
  const onWire = refusals.filter(({ source }) => source === 'pcap');
  const known = new Set(onWire.flatMap(({ subscribers }) => subscribers));
  const logged = refusals.filter(
    (item) => item.source === 'log' && (onWire.length === 0 || item.subscribers.some((each) => !known.has(each))),
  );
  const named = logged.filter(({ signal }) => signal === 'dnn-refused');
  const groups = Map.groupBy(
    [...onWire, ...(named.length > 0 || onWire.length > 0 ? named : logged)],
    ({ values }) => `${values.dnn} ${values.slice}`,
  );
  return [...groups.values()].map((causes) => {
    const own = supisOf(causes);
    const echoes = refusals.filter(
      ({ source, subscribers }) =>
        source === 'log' && subscribers.length > 0 && subscribers.every((each) => own.includes(each)),
    );
    return { ...judge(scene, causes), explains: echoes };
  });
};

function judge(scene: Scene, causes: readonly Item[]): Hypothesis {
  const supis = supisOf(causes);
  const [dnn, slice] = [valueIn(causes, 'dnn'), valueIn(causes, 'slice')];
  const request = describeRequest({ dnn, slice }) || 'a DNN';
  const fits = (other: { dnn?: string; slice?: string }): boolean =>
    Boolean(dnn || slice) &&
    (!dnn || other.dnn === dnn || other.dnn === '*') &&
    (!slice || !other.slice || other.slice === slice);
  const allows = ({ values }: Item): boolean =>
    (values.pairs ?? '').split(', ').some((pair) => fits({ dnn: pair.split('@')[0], slice: pair.split('@')[1] }));
  const subscriptions = scene.of('subscription');
  const own = subscriptions.filter(({ subscribers }) => subscribers.some((each) => supis.includes(each)));
  const sessions = scene.completions(SESSION);
  const others = [...sessions, ...subscriptions].filter((item) => namesOthers([item], supis));
  const haveIt = others.filter((item) => (item.signal === 'subscription' ? allows(item) : fits(item.values)));
  const describe = (items: readonly Item[]): string =>
    unique(
      items.map((item) =>
        item.signal === 'subscription'
          ? item.entry.replace('The subscription allows ', '')
          : describeRequest(item.values),
      ),
    )
      .filter(Boolean)
      .join('; ');
  const compare = (odd: 'ue' | 'udr' | null): Side[] =>
    [
      { holder: 'Asked for', value: describeRequest({ dnn, slice }), odd: odd === 'ue' },
      { holder: 'Its subscription', value: describe(own), odd: odd === 'udr' },
      {
        holder: 'Other subscribers',
        value: describe(
          others.some(({ signal }) => signal === 'completed')
            ? others.filter(({ signal }) => signal === 'completed')
            : others,
        ),
        odd: false,
      },
    ].filter(({ value }) => value);
  const common = { causes, breaks: [SESSION] as const, support: [...own, ...(haveIt.length > 0 ? haveIt : others)] };
  const who = whom(causes);

  if (own.length > 0 && own.every(allows)) {
    return {
      ...common,
      nf: 'smf',
      category: 'dnn-not-served',
      title: 'No SMF serves the DNN',
      summary: `${who} is subscribed to ${request}, yet it is refused: no SMF is configured to serve it.`,
      weight: WEIGHT.likely,
      comparison: compare(null),
      remedy: reconfigure('smf', `Add ${request} to what it serves.`),
    };
  }
  const ownDataWorks = sessions.some(({ subscribers }) => subscribers.some((each) => supis.includes(each)));
  if (haveIt.length === 0 && (dnn || slice ? others.length > 0 || ownDataWorks : ownDataWorks)) {
    return {
      ...common,
      nf: 'ue',
      category: 'wrong-request',
      title: 'Phone asks for an unknown DNN or slice',
      summary:
        `${who} asks for ${request} that ${others.length > 0 && (dnn || slice) ? 'neither it nor any other subscriber in view has' : 'its subscription lacks, beside a session that works'}: the phone's setting is the odd one.`.replace(
          `${request} that`,
          dnn || slice ? `${request}, which` : `${request} that`,
        ),
      weight: others.length > 0 && (dnn || slice) ? WEIGHT.inferred : WEIGHT.likely,
      comparison: compare('ue'),
      rivals: [rival('udr', 'The subscription should include it', 'No other subscriber in view has it either.')],
      remedy: manual(
        `Correct or remove ${dnn || slice ? request : 'the extra DNN, most likely ims,'} in the phone's settings.`,
        'If it is meant to work, add it to the subscription, and give the SMF and UPF a subnet for it.',
      ),
    };
  }
  return {
    ...common,
    nf: 'udr',
    category: 'subscription-mismatch',
    title: 'Subscription lacks the slice or DNN',
    summary: `The subscription of ${who} lacks ${request}${haveIt.length > 0 ? ', which other subscribers have' : ''}.`,
    weight: haveIt.length > 0 ? WEIGHT.shown : WEIGHT.likely,
    comparison: compare('udr'),
    rivals: [
      rival(
        'ue',
        'The phone asks for the wrong thing',
        haveIt.length > 0
          ? 'The same request works for others.'
          : 'No other subscriber is in view to tell the two ends apart, and the subscription is the one that usually changed.',
      ),
    ],
    collect:
      haveIt.length > 0 ? [] : ['A session of another subscriber, to see whether this DNN and slice work for anyone.'],
    remedy:
      supis.length > 0
        ? { kind: 'reseed', supis, before: describe(own) || `without ${request}`, after: `with ${request}` }
        : manual(`Add ${request} to the subscription.`),
  };
}
