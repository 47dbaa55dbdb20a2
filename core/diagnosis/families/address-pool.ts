// The SMF has no address to give: its pool is used up, or the DNN has none. The cores say the same for both.
import { overlap } from '../../evidence/evidence';
import { nfLabel } from '../../flows/nf';
import { type Family, type Hypothesis, manual, reconfigure, rival, SESSION, WEIGHT, whom } from '../hypothesis';
import { endOf, type Item, type Scene, startOf, supisOf, valueIn } from '../scene';
import { WAIT_SECONDS } from '../waiting';

const INSUFFICIENT_RESOURCES = /^5GSM (26|67|69)$/;

export const addressPool: Family = (scene) => {
  const stated = scene
    .of('no-subnet', 'pool-exhausted')
    .sort((a, b) => Number(b.signal === 'no-subnet') - Number(a.signal === 'no-subnet'));
  const rejects = scene.failures(SESSION, INSUFFICIENT_RESOURCES);
  const answers = scene
    .of('error-response')
    .filter((item) => rejects.some(({ during }) => during.includes(item.index)));
  const fromUpf = scene.of('error-response').filter(({ cause }) => cause === 'PFCP 79');
  const causes = [
    ...stated,
    ...fromUpf,
    ...answers.filter(({ about }) => about === 'smf'),
    ...(stated.length > 0 ? [] : rejects),
  ];
  if (causes.length === 0) return [];
  const exhausted = judge(scene, causes, rejects, stated.length + fromUpf.length > 0, answers);
  const served = servedMeanwhile(scene, rejects);
  return [exhausted.category === 'pool-exhausted' && served ? ownAddress(exhausted, rejects, served) : exhausted];
};

/** A session that got an address on the same DNN while these were being refused, with none given back in between. */
function servedMeanwhile(scene: Scene, rejects: readonly Item[]): Item | undefined {
  const refused = rejects.filter(({ source }) => source === 'pcap');
  const [first, supis] = [startOf(refused), supisOf(refused)];
  const freed = [...scene.completions('pdu_session_release'), ...scene.completions('deregistration')];
  if (supis.length === 0 || freed.some(({ end }) => end > first)) return undefined;
  return scene
    .completions(SESSION)
    .filter(({ values }) => values.dnn !== undefined && refused.every((each) => each.values.dnn === values.dnn))
    .find(
      ({ subscribers, spans }) =>
        !spans.some(([, end], at) => end > first && supis.includes(subscribers[at] ?? '')) &&
        spans.some(([start]) => start > first + 1 && start < endOf(refused)),
    );
}

function ownAddress(exhausted: Hypothesis, rejects: readonly Item[], served: Item): Hypothesis {
  return {
    ...exhausted,
    nf: 'udr',
    category: 'address-not-served',
    title: 'No address of the subscribed kind',
    summary: `The SMF has no address for ${whom(rejects)}, and gives others one on the same DNN meanwhile: the subscription asks for an IP version or a static address that no pool holds.`,
    weight: Math.min(exhausted.weight, WEIGHT.likely + 0.1),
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

function judge(
  scene: Scene,
  causes: readonly Item[],
  rejects: readonly Item[],
  stated: boolean,
  answers: readonly Item[],
): Hypothesis {
  const nf =
    causes.some(({ about, signal }) => about === 'upf' && signal !== 'failed') &&
    !causes.some(({ reporter, source }) => source === 'log' && reporter === 'smf')
      ? 'upf'
      : 'smf';
  const requests = scene
    .alongside(causes, 'requested')
    .filter(
      (item) =>
        item.procedure === SESSION &&
        (supisOf(causes).length === 0 || supisOf(causes).some((supi) => item.subscribers.includes(supi))),
    );
  const dnn = valueIn(
    [...causes, ...rejects, ...requests, ...(nf === 'upf' ? scene.alongside(causes, 'failed') : [])],
    'dnn',
  );
  const sessions = scene
    .completions(SESSION)
    .filter(({ values }, _, all) => values.dnn || !all.some((other) => other.values.dnn));
  const workedBefore = sessions.filter(
    ({ values }) => dnn === undefined || (values.dnn === undefined && nf === 'smf') || values.dnn === dnn,
  );
  const noSubnet =
    causes.some(({ signal }) => signal === 'no-subnet') || (sessions.length > 0 && workedBefore.length === 0);
  // A UPF that says so itself is there. An SMF that cannot parse its refusal logs that it got no answer.
  const unheard = causes.some(({ reporter }) => reporter === 'upf')
    ? scene
        .about('upf', 'unanswered', 'error-response')
        .filter(
          (item) => (item.source === 'log' || item.cause) && causes.some((cause) => overlap(item, cause, WAIT_SECONDS)),
        )
    : [];
  const noUpf =
    scene.troublesAbout('upf').some((item) => !unheard.includes(item)) &&
    !causes.some(({ signal }) => signal === 'no-subnet');
  const deeper = answers.some(({ about, cause }) => about !== 'smf' && cause !== 'PFCP 79');
  const aborts = scene.alongside(causes, 'crash').filter(({ about }) => about === nf);
  const name = dnn ? `DNN "${dnn}"` : 'the DNN';
  const label = nfLabel(nf);
  return {
    nf,
    category: noSubnet ? 'dnn-without-subnet' : 'pool-exhausted',
    title: noSubnet ? `${label} has no subnet for the DNN` : `${label} has no address left`,
    summary: `${noSubnet ? `The ${label} has no address pool for ${name}${sessions.length > 0 ? ', while other DNNs work' : ''}` : `The ${label} has no free address for ${name}${workedBefore.length > 0 ? ': earlier sessions have used up its pool' : ''}`}${aborts.length > 0 ? ', and this release aborts when that happens' : ''}.`,
    weight:
      noUpf || (deeper && !stated)
        ? WEIGHT.excused
        : stated
          ? WEIGHT.stated
          : answers.length > 0 || (sessions.length > 0 && scene.sees('sbi'))
            ? WEIGHT.inferred
            : sessions.length > 0
              ? WEIGHT.likely
              : WEIGHT.hinted,
    excuse: noUpf
      ? 'The SMF says the same when it has no UPF to allocate from.'
      : 'The SMF only passed on an error from further down.',
    causes,
    explains: [...rejects, ...unheard, ...aborts, ...(aborts.length > 0 ? scene.troublesAbout(nf) : [])],
    support: [...requests.filter(({ values }) => values.dnn === dnn), ...sessions],
    breaks: [SESSION],
    comparison:
      noSubnet && dnn && sessions.length > 0
        ? [
            { holder: 'Asked for', value: dnn, odd: false },
            {
              holder: `DNNs that get an address`,
              value: [...new Set(sessions.flatMap(({ values }) => values.dnn ?? []))].join(', '),
              odd: true,
            },
          ]
        : [],
    rivals: [
      noSubnet
        ? rival('udr', `The subscription should not allow ${name}`, 'It was allowed on purpose more often than not.')
        : rival('upf', 'No UPF is associated', 'Nothing shows the UPF to be away.'),
    ],
    collect: stated ? [] : [`The ${label}'s log, for its own reason.`],
    remedy: reconfigure(
      nf,
      noSubnet
        ? `Add a subnet for ${name}, on the SMF and on the UPF.`
        : `Enlarge the subnet for ${name}, on the SMF and on the UPF, and look for sessions that are never released.`,
    ),
  };
}
