// A subscriber who is not in the database, or whose record lacks a part.

import { is } from '../../findings/observation';
import { overlap, startOf } from '../../findings/spans';
import { SESSION } from '../../flows/procedure';
import { isCause } from '../../protocols/causes';
import { ground, rival, unseen } from '../grounds';
import { type Family, type Hypothesis, manual, reseed } from '../hypothesis';
import { type Item, recovered, type Scene } from '../scene';
import type { Subscribers } from '../subscribers';

/** Open5GS gives 7 or 11 for an unknown IMSI, by version, and others 3. */
const UNKNOWN_BY_CODE = [3, 7, 11];

export const subscriberRecord: Family = (scene) => {
  // A capture shows which part the UDR could not find. The UDM's log gives only the 404, which is mostly the whole record.
  const notFound = scene.about('udr', 'error-response').filter(({ cause }) => isCause(cause, 'HTTP', 404));
  const lacking = scene.of('subscriber-incomplete');
  const unknown = [...scene.of('subscriber-unknown'), ...(lacking.length > 0 || scene.sees('sbi') ? [] : notFound)];
  const incomplete = [...lacking, ...notFound.filter(({ source }) => source === 'pcap')];
  const byCode = scene
    .failures('registration')
    .filter(({ cause }) => isCause(cause, '5GMM', ...UNKNOWN_BY_CODE))
    .filter(({ stage }) => stage === undefined || stage === 'identification');
  return [
    ...(unknown.length > 0 ? [missing(scene, unknown, true)] : []),
    ...(byCode.length > 0 && unknown.length === 0 ? [missing(scene, byCode, false)] : []),
    ...(incomplete.length > 0 ? [partial(scene, incomplete)] : []),
  ];
};

function missing(scene: Scene, causes: readonly Item[], seenAtUdr: boolean): Hypothesis {
  const supis = scene.supis(causes);
  const [home, who] = [supis.where(({ foreign }) => !foreign), supis.describe()];
  const registered = scene.completions('registration');
  const othersWork = supis.othersIn(registered.filter(({ end }) => end > startOf(causes) - 60));
  const support = othersWork ? registered : [];
  const common = { causes, breaks: ['registration'] as const, support, over: recovered(causes, 'registration') };
  if (supis.count > 0 && home.count === 0) {
    // Only a capture tells which PLMNs are served.
    const isCaptured = scene.facts.sources.some(
      (source) => source.kind === 'capture' && causes.some((cause) => overlap(source, cause)),
    );
    return {
      ...common,
      nf: 'ue',
      category: 'foreign-subscriber',
      title: 'SIM of another network',
      summary: `The SIM of ${who} belongs to another PLMN than this network's ${scene.facts.plmns.join(', ')}, and was rightly refused.`,
      grounds: [
        ...ground(seenAtUdr ? 'shown' : 'fits', 'Its IMSI is of a PLMN that this network does not serve.', causes),
        ...unseen(
          'The PLMNs that were served at that time, which no capture covers.',
          !isCaptured && causes.every(({ source }) => source === 'log'),
        ),
      ],
      rivals: [
        rival(
          'udr',
          'A missing subscriber',
          "An IMSI of another PLMN is not expected in this network's database.",
          causes,
        ),
      ],
      remedy: manual(
        'Change nothing in the core, unless this SIM is meant to be served. If so, correct its IMSI or set up roaming.',
      ),
    };
  }
  const isEarly = causes.every((cause) => is(cause, 'failed') && cause.stage === 'identification');
  // TS 24.501, annex A.1: an illegal UE is also one that fails authentication.
  const mayBeKey = !seenAtUdr && !isEarly && causes.some(({ cause }) => isCause(cause, '5GMM', 3));
  const concealed = supis.othersIn(causes);
  const { over } = common;
  const summary = seenAtUdr
    ? `The UDR ${over ? 'had' : 'has'} no record of ${who}${othersWork ? ', while others register' : ''}.`
    : `The core ${over ? 'refused' : 'refuses'} ${who}${isEarly ? ' before authentication' : ''}, as it does for an IMSI that is not provisioned.`;
  return {
    ...common,
    nf: 'udr',
    category: 'unknown-subscriber',
    title: `Subscriber not provisioned${over ? ', since recovered' : ''}`,
    summary: over ? `${summary} Registration has worked since.` : summary,
    grounds: seenAtUdr
      ? ground('shown', 'The UDR finds no record.', causes)
      : [
          ...ground('position', 'The reject is the one for an unknown IMSI.', causes),
          ...unseen("The UDR's own answer."),
        ],
    supersedes: ['unknown'],
    // The UDM's 404 for a concealed SUCI is the UDR's, passed on, when the UDR gave one at that moment.
    explains: seenAtUdr ? scene.alongside(causes, 'suci-undecodable').filter(({ source }) => source === 'pcap') : [],
    rivals: [
      rival(
        'mongodb',
        'The database is down, or the UDR reads another one',
        othersWork
          ? 'Other subscribers register.'
          : 'Nothing shows that it is, but nobody else is seen to register either.',
        support,
      ),
      ...(mayBeKey ? [rival('ue', 'The SIM has another key', 'It gets the same reject, after authentication.')] : []),
      ...(concealed && !seenAtUdr
        ? [rival('udm', 'The UDM cannot decrypt the SUCI', 'It looks the same on N2. SBI would tell them apart.')]
        : []),
    ],
    collect: seenAtUdr
      ? othersWork
        ? []
        : ['Whether the database that the UDR reads holds this IMSI, and whether any other subscriber can register.']
      : ["SBI, or the UDM's and UDR's logs."],
    remedy:
      home.count > 1 && !othersWork && seenAtUdr
        ? manual(
            'Check first that the database is up, and is the one that the UDR reads: its answer is the same when it is not.',
            'If it is, provision these subscribers.',
          )
        : reseed(
            stillUnknown(scene, home, causes),
            { before: 'not in the database', after: 'provisioned' },
            'Find the IMSI on the SIM, and check that the database holds it.',
          ),
  };
}

/** One who has registered since has a record. */
function stillUnknown(scene: Scene, subscribers: Subscribers, causes: readonly Item[]): Subscribers {
  const waiting = causes.map(({ shares }) => ({
    shares: shares.filter(({ then_completed }) => !then_completed.includes('registration')),
  }));
  const back = subscribers.without(scene.supis(waiting));
  return back.count < subscribers.count ? subscribers.without(back) : subscribers;
}

function partial(scene: Scene, causes: readonly Item[]): Hypothesis {
  const supis = scene.supis(causes);
  return {
    nf: 'udr',
    category: 'incomplete-subscriber',
    title: 'Subscriber record incomplete',
    summary: `The record of ${supis.describe()} lacks a part that the core needs.`,
    grounds: ground('shown', 'A part of the record is not found.', causes),
    supersedes: ['slice-mismatch'],
    causes,
    explains: scene
      .alongside(causes, 'slice-refused', 'failed')
      .filter(
        (item) => item.signal !== 'failed' || (isCause(item.cause, '5GMM', 62) && scene.supis([item]).count === 0),
      ),
    breaks: ['registration', SESSION],
    remedy: reseed(
      supis,
      { before: 'an incomplete record', after: 'a whole record' },
      "Complete the subscriber's record.",
    ),
  };
}
