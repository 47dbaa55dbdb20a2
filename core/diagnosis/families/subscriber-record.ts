// A subscriber who is not in the database, or whose record lacks a part.
import { isConcealed, isSupi } from '../../protocols/identities';
import { type Family, type Hypothesis, manual, rival, SESSION, WEIGHT, whom } from '../hypothesis';
import { type Item, namesOthers, type Scene, startOf, supisOf } from '../scene';

/** Open5GS gives 7 or 11 for an unknown IMSI, by version, and others 3. */
const UNKNOWN_BY_CODE = /^5GMM (3|7|11)$/;

export const subscriberRecord: Family = (scene) => {
  // A capture shows which part the UDR could not find. The UDM's log gives only the 404, which is mostly the whole record.
  const notFound = scene.about('udr', 'error-response').filter(({ cause }) => cause === 'HTTP 404');
  const lacking = scene.of('subscriber-incomplete');
  const unknown = [...scene.of('subscriber-unknown'), ...(lacking.length > 0 || scene.sees('sbi') ? [] : notFound)];
  const incomplete = [...lacking, ...notFound.filter(({ source }) => source === 'pcap')];
  const byCode = scene
    .failures('registration', UNKNOWN_BY_CODE)
    .filter(({ stage }) => stage === undefined || stage === 'identification');
  return [
    ...(unknown.length > 0 ? [missing(scene, unknown, true)] : []),
    ...(byCode.length > 0 && unknown.length === 0 ? [missing(scene, byCode, false)] : []),
    ...(incomplete.length > 0 ? [partial(scene, incomplete)] : []),
  ];
};

/** Whether an IMSI is of a PLMN that this network serves. With no PLMN in view, nothing says that it is not. */
function isHome(scene: Scene, supi: string): boolean {
  const { plmns } = scene.facts;
  return plmns.length === 0 || plmns.some((plmn) => supi.startsWith(`imsi-${plmn.replace('/', '')}`));
}

function missing(scene: Scene, causes: readonly Item[], seenAtUdr: boolean): Hypothesis {
  const supis = supisOf(causes);
  const home = supis.filter((supi) => isHome(scene, supi));
  const registered = scene.completions('registration');
  const othersWork = namesOthers(
    registered.filter(({ end }) => end > startOf(causes) - 60),
    supis,
  );
  const common = {
    causes,
    breaks: ['registration'] as const,
    support: othersWork ? registered : [],
    healed: scene.recovered(causes, 'registration'),
  };
  if (supis.length > 0 && home.length === 0) {
    return {
      ...common,
      nf: 'ue',
      category: 'foreign-subscriber',
      title: 'SIM of another network',
      summary: `The SIM of ${whom(causes)} belongs to another PLMN than this network's ${scene.facts.plmns.join(', ')}, and was rightly refused.`,
      weight: seenAtUdr ? WEIGHT.shown : WEIGHT.likely,
      rivals: [
        rival('udr', 'A missing subscriber', "An IMSI of another PLMN is not expected in this network's database."),
      ],
      remedy: manual(
        'Change nothing in the core, unless this SIM is meant to be served. If so, correct its IMSI or set up roaming.',
      ),
    };
  }
  const concealed = causes.some(({ subscribers }) => subscribers.some(isConcealed));
  return {
    ...common,
    nf: 'udr',
    category: 'unknown-subscriber',
    title: 'Subscriber not provisioned',
    summary: seenAtUdr
      ? `The UDR has no record of ${whom(causes)}${othersWork ? ', while others register' : ''}.`
      : `The core refuses ${whom(causes)} before authentication, as it does for an IMSI that is not provisioned.`,
    weight: seenAtUdr ? (othersWork ? WEIGHT.shown : WEIGHT.likely + 0.1) : WEIGHT.hinted + (othersWork ? 0.1 : 0),
    // The UDM's 404 for a concealed SUCI is the UDR's, passed on, when the UDR gave one at that moment.
    explains: seenAtUdr ? scene.alongside(causes, 'suci-undecodable').filter(({ source }) => source === 'pcap') : [],
    rivals: [
      rival(
        'mongodb',
        'The database is down, or the UDR reads another one',
        othersWork
          ? 'Other subscribers register.'
          : 'Nothing shows that it is, but nobody else is seen to register either.',
      ),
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
      home.length > 0
        ? { kind: 'reseed', supis: home, before: 'not in the database', after: 'provisioned' }
        : manual('Find the IMSI on the SIM, and check that the database holds it.'),
  };
}

function partial(scene: Scene, causes: readonly Item[]): Hypothesis {
  const supis = supisOf(causes);
  return {
    nf: 'udr',
    category: 'incomplete-subscriber',
    title: 'Subscriber record incomplete',
    summary: `The record of ${whom(causes)} lacks a part that the core needs.`,
    weight: WEIGHT.inferred,
    causes,
    explains: scene
      .alongside(causes, 'slice-refused', 'failed')
      .filter(
        ({ signal, cause, subscribers }) => signal !== 'failed' || (cause === '5GMM 62' && !subscribers.some(isSupi)),
      ),
    breaks: ['registration', SESSION],
    remedy:
      supis.length > 0
        ? { kind: 'reseed', supis, before: 'an incomplete record', after: 'a whole record' }
        : manual("Complete the subscriber's record."),
  };
}
