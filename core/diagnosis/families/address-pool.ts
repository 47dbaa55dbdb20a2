// The SMF has no address to give: its pool is used up, or the DNN has none. The cores say the same for both.

import { endOf, overlap, startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { SESSION } from '../../flows/procedure';
import { isCause } from '../../protocols/causes';
import { unique } from '../../wording';
import { type Ground, ground, rival, unseen } from '../grounds';
import { EXITS, type Family, type Hypothesis, manual, OUTAGES, reconfigure } from '../hypothesis';
import { firstOf, type Item, recovered, type Scene } from '../scene';
import { WAIT_SECONDS } from '../waiting';

/** PFCP's "All dynamic addresses are occupied". */
const NO_ADDRESS = 79;

const ONLY_ONE_REFUSED = rival(
  'udr',
  'The subscription asks for an IP version or a static address that no pool holds',
  'It is refused in the same words, and nobody else is seen to be refused.',
);

/** Open5GS's SMF takes any UPF that is associated, if the one for the DNN is not (`selected_upf_node`). */
const OTHER_UPF_AWAY = rival(
  'upf',
  'The DNN belongs on another UPF, which is not associated',
  'Nothing shows another to be away.',
);

/** Too short for sessions to have ended by themselves. */
const AT_ONCE_SECONDS = 5;

interface Shortage {
  readonly nf: 'smf' | 'upf';
  /** The SMF's or the UPF's own word. */
  readonly stated: readonly Item[];
  /** Sessions refused for insufficient resources, and the error answers within them. */
  readonly rejects: readonly Item[];
  readonly answers: readonly Item[];
  readonly causes: readonly Item[];
}

export const addressPool: Family = (scene) => {
  const logged = [...scene.of('no-subnet'), ...scene.of('pool-exhausted')];
  const stated = [...logged, ...scene.of('error-response').filter(({ cause }) => isCause(cause, 'PFCP', NO_ADDRESS))];
  const rejects = scene.failures(SESSION).filter(({ cause }) => isCause(cause, '5GSM', 26, 67, 69));
  const answers = scene.of('error-response').filter(({ id }) => rejects.some(({ during }) => during.includes(id)));
  const causes = [...stated, ...answers.filter(({ about }) => about === 'smf'), ...(logged.length > 0 ? [] : rejects)];
  if (causes.length === 0) return [];
  const upfAllocates =
    stated.some(({ about }) => about === 'upf') && !logged.some(({ reporter }) => reporter === 'smf');
  const shortage: Shortage = { nf: upfAllocates ? 'upf' : 'smf', stated, rejects, answers, causes };
  const [exhausted, retried] = [shortOfAddresses(scene, shortage), servedAtOnce(scene, shortage)];
  if (retried.length > 0) return [passingShortage(exhausted, retried)];
  const onWire = rejects.filter(({ source }) => source === 'pcap');
  const refused = onWire.length > 0 ? onWire : logged;
  const served = exhausted.category === 'pool-exhausted' && servedMeanwhile(scene, refused);
  return [served ? ownAddress(scene, exhausted, refused, served) : exhausted];
};

/** The procedures that give an address back. */
const releasesIn = (scene: Scene): Item[] => [
  ...scene.completions('pdu_session_release'),
  ...scene.completions('deregistration'),
];

/** A session that got an address on the same DNN while these were being refused, with none given back in between. */
function servedMeanwhile(scene: Scene, refused: readonly Item[]): Item | undefined {
  const [first, supis] = [startOf(refused), scene.supis(refused)];
  if (supis.count === 0 || releasesIn(scene).some(({ end }) => end > first)) return undefined;
  return scene
    .completions(SESSION)
    .filter(
      ({ dnn }) => dnn !== undefined && refused.every((each) => (each.dnn ?? askedBy(scene, each) ?? dnn) === dnn),
    )
    .filter(({ shares }) => !supis.someIn({ shares: shares.filter(({ end }) => end > first) }))
    .find(({ shares }) =>
      shares.some(({ start, end }) => end > first + 1 && start > first - 2 && start < endOf(refused)),
    );
}

/** The DNN of a logged refusal, which the request beside it has. */
function askedBy(scene: Scene, refusal: Item): string | undefined {
  const requests = scene.alongside([refusal], 'requested', 'failed');
  return firstOf(
    requests.filter((each) => scene.supis([refusal]).someIn(each)),
    'dnn',
  );
}

function ownAddress(scene: Scene, exhausted: Hypothesis, rejects: readonly Item[], served: Item): Hypothesis {
  return {
    ...exhausted,
    nf: 'udr',
    category: 'address-not-served',
    title: 'No address of the subscribed kind',
    summary: `The SMF has no address for ${scene.supis(rejects).describe()}, and gives others one on the same DNN meanwhile: the subscription asks for an IP version or a static address that no pool holds.`,
    grounds: [
      ...ground('contrast', 'Others get an address on the same DNN meanwhile.', served),
      ...exhausted.grounds.filter(({ basis }) => basis === 'against'),
    ],
    support: [served],
    rivals: [
      rival(
        'smf',
        'The pool is used up, or lacks that IP version',
        'Others get an address from it, with none given back.',
      ),
    ],
    collect: ["The subscription's session type and static address, and the SMF's subnets."],
    remedy: manual(
      'Set the session type and static address in the subscription to what the SMF has a subnet for, or add that subnet.',
    ),
  };
}

/** A UPF that says so itself is there. An SMF that cannot parse its refusal logs that it got no answer. */
function unheardRefusals(scene: Scene, causes: readonly Item[]): Item[] {
  if (!causes.some(({ reporter }) => reporter === 'upf')) return [];
  return scene
    .about('upf', 'unanswered', 'error-response')
    .filter(
      (item) => (item.source === 'log' || item.cause) && causes.some((cause) => overlap(item, cause, WAIT_SECONDS)),
    );
}

function groundsOf(
  scene: Scene,
  { nf, stated, rejects, answers, causes }: Shortage,
  sessions: readonly Item[],
): Ground[] {
  const unheard = unheardRefusals(scene, causes);
  const upfAway = stated.some(({ signal }) => signal === 'no-subnet')
    ? []
    : scene.troublesAbout('upf').filter((item) => !unheard.includes(item));
  const deeper = stated.length > 0 ? [] : answers.filter(({ about }) => about !== 'smf');
  return [
    ...ground('stated', `The ${nfLabel(nf)} says that it has no address.`, stated),
    ...ground(
      'shown',
      'The SMF itself refuses for lack of resources.',
      answers.filter(({ about }) => about === 'smf'),
    ),
    ...ground(scene.sees('sbi') ? 'contrast' : 'fits', 'Other sessions got an address.', sessions),
    ...ground('position', 'The reject says that resources are insufficient.', rejects),
    ...ground('against', 'The SMF says the same when it has no UPF to allocate from.', upfAway),
    ...ground('against', 'The SMF only passed on an error from further down.', deeper),
  ];
}

/** With only the reject to go by: those who were refused get their sessions at the next try, and none was given back. */
function servedAtOnce(scene: Scene, { stated, rejects }: Shortage): Item[] {
  const during = { start: startOf(rejects), end: endOf(rejects) };
  // A phone's own log gives the cause, and the AMF's the subscriber.
  const failures = scene.failures(SESSION).filter((each) => overlap(each, during));
  const wasAnyFreed = releasesIn(scene).some((each) => overlap(each, during, AT_ONCE_SECONDS));
  if (stated.length > 0 || wasAnyFreed || !recovered(failures, SESSION)) return [];
  const isSoon = ({ end }: Pick<Item, 'end'>): boolean => end > during.end && end < during.end + AT_ONCE_SECONDS;
  const refused = scene.supis(failures);
  return scene.completions(SESSION).filter(({ shares }) => refused.someIn({ shares: shares.filter(isSoon) }));
}

function passingShortage(exhausted: Hypothesis, served: readonly Item[]): Hypothesis {
  return {
    ...exhausted,
    category: 'passing-shortage',
    title: 'SMF refuses for lack of resources',
    summary:
      'The SMF refused for lack of resources, and served the next try with no address given back. It does so while it has no UPF, as just after a start.',
    grounds: [
      ...exhausted.grounds.filter(({ basis }) => basis === 'position' || basis === 'against'),
      ...unseen("The SMF's own reason."),
    ],
    support: served,
    rivals: [rival('smf', 'Its pool was used up', 'The next try gets an address at once.', served)],
    remedy: manual("Read the SMF's log for that moment."),
  };
}

/** One subscriber is refused, who is never seen with an address, and nothing tells the size of the pool. */
function mayBeOwnFault(scene: Scene, { nf, causes, rejects }: Shortage): boolean {
  const refused = scene.supis([...causes, ...rejects]);
  return (
    nf === 'smf' &&
    refused.count === 1 &&
    !scene.completions(SESSION).some((each) => refused.someIn(each)) &&
    !scene.of('misconfigured').some(({ aspect }) => aspect === 'pool')
  );
}

function shortOfAddresses(scene: Scene, shortage: Shortage): Hypothesis {
  const { nf, stated, rejects, causes } = shortage;
  const supis = scene.supis(causes);
  const requests = scene
    .alongside(causes, 'requested')
    .filter((item) => item.procedure === SESSION && (supis.count === 0 || supis.someIn(item)));
  const dnn = firstOf(
    [...causes, ...rejects, ...requests, ...(nf === 'upf' ? scene.alongside(causes, 'failed') : [])],
    'dnn',
  );
  const completed = scene.completions(SESSION);
  const sessions = completed.some((each) => each.dnn) ? completed.filter((each) => each.dnn) : completed;
  const workedBefore = sessions.filter(
    (each) => dnn === undefined || (each.dnn === undefined && nf === 'smf') || each.dnn === dnn,
  );
  const noSubnet =
    stated.some(({ signal }) => signal === 'no-subnet') || (sessions.length > 0 && workedBefore.length === 0);
  const aborts = scene.alongside(causes, 'crash').filter(({ about }) => about === nf);
  const [label, name] = [nfLabel(nf), dnn ? `DNN "${dnn}"` : 'the DNN'];
  const ending = aborts.length > 0 ? ', and this release aborts when that happens.' : '.';
  const common = {
    nf,
    grounds: groundsOf(scene, shortage, sessions),
    supersedes: [...EXITS, ...OUTAGES],
    causes,
    explains: [
      ...rejects,
      ...unheardRefusals(scene, causes),
      ...aborts,
      ...(aborts.length > 0 ? scene.troublesAbout(nf) : []),
    ],
    support: [...requests.filter((each) => each.dnn === dnn), ...sessions],
    breaks: [SESSION] as const,
    collect: stated.length > 0 ? [] : [`The ${label}'s log, for its own reason.`],
  };
  const seesUpf = scene.sees('n4') || scene.hasLogOf('smf') || scene.hasLogOf('upf');
  if (!noSubnet) {
    const enlarge = `Enlarge the subnet for ${name}, on the SMF and on the UPF, and look for sessions that are never released.`;
    const ownFault = mayBeOwnFault(scene, shortage) ? [ONLY_ONE_REFUSED] : [];
    const checks = [
      ...(seesUpf ? [] : [`Read the ${label}'s log first: the reject is the same when it cannot reach a UPF.`]),
      ...(ownFault.length > 0
        ? [
            "Try another phone first. If it gets an address, correct the session type or static address in this one's subscription.",
          ]
        : []),
    ];
    return {
      ...common,
      category: 'pool-exhausted',
      title: `${label} has no address left`,
      summary: `The ${label} has no free address for ${name}${workedBefore.length > 0 ? ': earlier sessions have used up its pool' : ''}${ending}`,
      rivals: [
        rival('upf', 'No UPF is associated', 'Nothing shows the UPF to be away.', seesUpf ? workedBefore : []),
        ...ownFault,
      ],
      remedy: checks.length > 0 ? manual(...checks, enlarge) : reconfigure(nf, enlarge),
    };
  }
  const working = unique(sessions.flatMap((each) => each.dnn ?? [])).join(', ');
  return {
    ...common,
    category: 'dnn-without-subnet',
    title: `${label} has no subnet for the DNN`,
    summary: `The ${label} has no address pool for ${name}${sessions.length > 0 ? ', while other DNNs work' : ''}${ending}`,
    comparison:
      dnn && sessions.length > 0
        ? [
            { holder: 'Asked for', value: dnn, odd: false },
            { holder: 'DNNs that get an address', value: working, odd: true },
          ]
        : [],
    rivals: [
      rival('udr', `The subscription should not allow ${name}`, 'It was allowed on purpose more often than not.'),
      ...(nf === 'upf' ? [OTHER_UPF_AWAY] : []),
    ],
    remedy: reconfigure(
      nf,
      ...(nf === 'upf' ? [`If another UPF is meant to serve ${name}, mend its PFCP association instead.`] : []),
      `Add a subnet for ${name}, on the SMF and on the UPF.`,
    ),
  };
}
