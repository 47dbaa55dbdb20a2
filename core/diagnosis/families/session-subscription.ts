// A session for a DNN or slice that the subscription does not allow. Either end may be the wrong one.

import { refusesDnn } from '../../findings/excuses/procedures';
import { describeRequest, isSameSlice, type Request, requestKey } from '../../findings/request';
import { describeAllowed } from '../../findings/sentences';
import { startOf } from '../../findings/spans';
import { SESSION } from '../../flows/procedure';
import { counted, listed, unique } from '../../wording';
import type { Remedy, Side } from '../diagnosis';
import { ground, type Rival, rival } from '../grounds';
import { type Family, type Hypothesis, manual, reconfigure, reseed } from '../hypothesis';
import { type Item, only, type Scene } from '../scene';
import type { Subscribers } from '../subscribers';

type Having = Item<'subscription' | 'completed'>;

/** Some refused requests, and what their subscribers and the others have. */
interface Refused {
  readonly causes: readonly Item[];
  readonly supis: Subscribers;
  readonly own: readonly Item<'subscription'>[];
  readonly others: readonly Having[];
  /** Those of the others that have what was asked for. */
  readonly haveIt: readonly Having[];
  /** The same subscribers' sessions that work. */
  readonly working: readonly Item[];
}
type Account = Omit<Hypothesis, 'causes' | 'breaks'>;

export const sessionSubscription: Family = (scene) => {
  // An AMF that finds no SMF at all may give the same cause.
  const refusals = [...scene.of('failed'), ...scene.of('dnn-refused')].filter(
    (item) => refusesDnn(item) && !wasWithoutSmf(scene, item),
  );
  const requests = [...Map.groupBy(tellingRefusals(scene, refusals), requestKey).values()];
  // However many things were asked for, those that are wrong at the same end are one fault.
  return [...Map.groupBy(requests, (causes) => accountFor(refusedIn(scene, causes)))].map(([account, alike]) => {
    const refused = refusedIn(scene, alike.flat());
    const { causes, supis, own, others, haveIt } = refused;
    return {
      ...account(refused),
      causes,
      explains: [
        ...refusals.filter((item) => item.source === 'log' && item.shares.length > 0 && !supis.othersIn([item])),
        ...scene.about('smf', 'not-discovered').filter(({ dnn }) => dnn && causes.some((cause) => cause.dnn === dnn)),
      ],
      support: [...own, ...(haveIt.length > 0 ? haveIt : others)],
      breaks: [SESSION],
    };
  });
};

function wasWithoutSmf(scene: Scene, refusal: Item): boolean {
  const gone = scene
    .about('smf', 'left', 'dropped', 'crash', 'config-invalid')
    .filter(({ start }) => start < refusal.start);
  // The packets show it leave the NRF, and not come back.
  const staysAway =
    gone.some(({ source }) => source === 'log') || scene.alongside([refusal], 'not-discovered').length > 0;
  const back = scene.readyAfter('smf', gone);
  return gone.length > 0 && staysAway && !(back && back.start <= refusal.end);
}

/** The capture knows both the slice and the DNN. A log's refusal of the same subscriber adds nothing to that. */
function tellingRefusals(scene: Scene, refusals: readonly Item[]): Item[] {
  const onWire = refusals.filter(({ source }) => source === 'pcap');
  const known = scene.subscribers(onWire);
  const logged = refusals.filter((item) => item.source === 'log' && (onWire.length === 0 || known.othersIn([item])));
  const named = only(logged, 'dnn-refused');
  return named.length + onWire.length > 0 ? [...onWire, ...named] : logged;
}

function has(item: Having, { dnn, slice }: Request): boolean {
  const fits = (other: Request): boolean =>
    (!dnn || other.dnn === dnn || other.dnn === '*') && (!slice || !other.slice || isSameSlice(other.slice, slice));
  return Boolean(dnn || slice) && (item.signal === 'subscription' ? (item.sessions ?? []) : [item]).some(fits);
}

function refusedIn(scene: Scene, causes: readonly Item[]): Refused {
  const supis = scene.supis(causes);
  const [subscriptions, sessions] = [scene.of('subscription'), scene.completions(SESSION)];
  const others = [...sessions, ...subscriptions].filter((item) => supis.othersIn([item]));
  return {
    causes,
    supis,
    own: subscriptions.filter((item) => supis.someIn(item)),
    others,
    haveIt: others.filter((item) => causes.some((cause) => has(item, cause))),
    working: sessions.filter((item) => supis.someIn(item)),
  };
}

const isTold = ({ dnn, slice, variants }: Item): boolean => Boolean(dnn || slice || variants);

function accountFor({ causes, own, others, haveIt, working }: Refused): (refused: Refused) => Account {
  if (own.length > 0 && own.every((item) => causes.every((cause) => has(item, cause)))) return notServed;
  const isOddOneOut = working.length > 0 || (causes.some(isTold) && others.length > 0);
  return haveIt.length === 0 && isOddOneOut ? wrongRequest : notSubscribed;
}

/** Empty where the refusals do not say what was asked for. */
function describeAsked(causes: readonly Item[]): string {
  const requests = unique(causes.filter(({ variants }) => !variants).map(describeRequest)).filter(Boolean);
  const rare = causes.reduce((sum, { variants = 0 }) => sum + variants, 0);
  return rare > 0
    ? `${requests.slice(0, 2).join(', ')} and ${counted(rare + requests.length - 2, 'other request')}`
    : listed(requests, 3);
}

function describeHad(items: readonly Having[]): string {
  const each = items.map((item) => (item.signal === 'subscription' ? describeAllowed(item) : describeRequest(item)));
  return unique(each).filter(Boolean).join('; ');
}

function compare({ causes, own, others }: Refused, odd: 'ue' | 'udr' | null): Side[] {
  const sessions = only(others, 'completed');
  return [
    { holder: 'Asked for', value: describeAsked(causes), odd: odd === 'ue' },
    { holder: 'Its subscription', value: describeHad(own), odd: odd === 'udr' },
    { holder: 'Other subscribers', value: describeHad(sessions.length > 0 ? sessions : others), odd: false },
  ].filter(({ value }) => value);
}

/** The AMF's cause code means "not supported or not subscribed". The subscription tells which, or a session that works since. */
function noSmfServesIt({ causes, own, haveIt }: Refused): Rival[] {
  if (own.length > 0 || causes.some(({ cause, reporter }) => cause?.protocol === '5GSM' || reporter === 'smf'))
    return [];
  const since = only(haveIt, 'completed').filter(({ end }) => end > startOf(causes));
  const because =
    since.length > 0
      ? 'Others get it meanwhile.'
      : 'It is refused in the same way, and the subscription is not in view.';
  return [rival('smf', 'No SMF serves it, or the SMF is away', because, since)];
}

function notServed(refused: Refused): Account {
  const { causes, supis, own } = refused;
  const request = describeAsked(causes);
  return {
    nf: 'smf',
    category: 'dnn-not-served',
    title: 'No SMF serves the DNN',
    summary: `${supis.describe()} ${supis.count > 1 ? 'are' : 'is'} subscribed to ${request}, yet it is refused: no SMF is configured to serve it.`,
    grounds: ground('fits', 'The subscription allows what is refused.', [...own, ...causes]),
    comparison: compare(refused, null),
    remedy: reconfigure('smf', `Add ${request} to what it serves.`),
  };
}

function wrongRequest(refused: Refused): Account {
  const { causes, supis, others, working } = refused;
  const request = describeAsked(causes);
  const nobodyElse = request ? others.filter((item) => describeHad([item])) : [];
  const lack =
    nobodyElse.length > 0 ? 'no other subscriber in view has' : 'is refused as not supported or not subscribed';
  return {
    nf: 'ue',
    category: 'wrong-request',
    title: 'Phone asks for an unknown DNN or slice',
    summary: `${supis.describe()} ${supis.count > 1 ? 'ask' : 'asks'} for ${request ? `${request}, which` : 'a DNN that'} ${lack}: the phone's setting is the odd one.`,
    grounds: [
      ...ground('contrast', 'No other subscriber in view has it.', nobodyElse),
      ...ground('fits', 'Another session of the same subscriber works.', working),
      ...ground(
        'fits',
        'The session is refused for its DNN or slice.',
        working.length + nobodyElse.length === 0 && causes,
      ),
    ],
    comparison: compare(refused, 'ue'),
    rivals: [
      rival('udr', 'The subscription should include it', 'No other subscriber in view has it either.', nobodyElse),
      ...noSmfServesIt(refused),
    ],
    remedy: manual(
      `Correct or remove ${request || 'the extra DNN, most likely ims,'} in the phone's settings.`,
      'If it is meant to work, add it to the subscription, and give the SMF and UPF a subnet for it.',
    ),
  };
}

function notSubscribed(refused: Refused): Account {
  const { causes, supis, haveIt } = refused;
  const [request, othersHaveIt] = [describeAsked(causes) || 'a DNN', haveIt.length > 0];
  const mayLackSmf = noSmfServesIt(refused).length > 0 && haveIt.every(({ end }) => end <= startOf(causes));
  const isBareCode = supis.count === 0 && causes.every((cause) => cause.reporter === 'ue' && !isTold(cause));
  const because = othersHaveIt
    ? 'The same request works for others.'
    : 'No other subscriber is in view to tell the two ends apart, and the subscription is the one that usually changed.';
  return {
    nf: 'udr',
    category: 'subscription-mismatch',
    title: 'Subscription lacks the slice or DNN',
    summary: `The subscription of ${supis.describe()} lacks ${request}${othersHaveIt ? ', which other subscribers have' : ''}.`,
    grounds: [
      ...ground('contrast', 'Other subscribers have what was asked for.', haveIt),
      ...ground(isBareCode ? 'position' : 'fits', 'The session is refused as not subscribed.', causes),
    ],
    comparison: compare(refused, 'udr'),
    rivals: [rival('ue', 'The phone asks for the wrong thing', because, haveIt), ...noSmfServesIt(refused)],
    collect: othersHaveIt
      ? []
      : ['A session of another subscriber, to see whether this DNN and slice work for anyone.'],
    remedy: mayLackSmf
      ? manual(`Check that an SMF is running and serves ${request}. If one is, add it to the subscription.`)
      : addToSubscription(refused, request),
  };
}

/** A DNN that nobody else is seen to have may be a slip on the phone, and adding that to a subscription helps nobody. */
function addToSubscription({ supis, own, haveIt }: Refused, request: string): Remedy {
  if (haveIt.length === 0 && supis.count === 1)
    return manual(`If the core serves ${request}, add it to the subscription. If it does not, correct the phone.`);
  const record = { before: describeHad(own) || `without ${request}`, after: `with ${request}` };
  return reseed(supis, record, `Add ${request} to the subscription.`);
}
