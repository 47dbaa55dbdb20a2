// An element that nobody is seen to call, because the NRF or the SMF no longer knows it, or never did.
import { nfLabel } from '../../flows/nf';
import { type Family, type Hypothesis, manual, needing, reconfigure, rival, SESSION, WEIGHT } from '../hypothesis';
import { DIRECT, endOf, INDIRECT, type Item, type Scene, startOf, valueIn } from '../scene';
import { queuedBehind } from '../waiting';

export const missingNf: Family = (scene) => {
  const ended = scene
    .of('association-ended')
    .filter((item) => scene.of('no-cell').some(({ end }) => end >= item.start));
  return [...Map.groupBy([...scene.of(...INDIRECT).filter(({ alarm }) => alarm), ...ended], ({ about }) => about)].map(
    ([nf, own]) => missing(scene, nf, own),
  );
};

function missing(scene: Scene, nf: string | null, own: readonly Item[]): Hypothesis {
  const label = nfLabel(nf);
  const signs = scene.about(nf, 'alive');
  const back =
    signs.find(({ end, values }) => end > endOf(own) && values.how !== 'active') ??
    scene.readyAfter(nf, own) ??
    workedAfter(scene, nf, own);
  const gone = [
    ...scene.about(nf, 'left'),
    ...own.filter(({ signal }) => ['dropped', 'association-ended', 'stopped'].includes(signal)),
  ];
  const common = {
    nf,
    causes: [...new Set([...gone, ...own])],
    breaks: needing(nf),
    forEveryone: true,
    collect: [`The ${label}'s own log and process state.`],
  };

  const refusal = own.find(({ signal, cause }) => signal === 'not-registered' && cause);
  if (refusal) {
    return {
      ...common,
      nf: refusal.reporter,
      category: 'registration-refused',
      title: `NRF refuses the ${nfLabel(refusal.reporter)}`,
      summary: `The NRF refuses to register the ${nfLabel(refusal.reporter)}, so no other NF can find it.`,
      weight: WEIGHT.likely,
      explains: scene.troublesAbout(refusal.reporter),
      rivals: [rival('nrf', "The NRF's own configuration", 'A refusal is usually about the profile that was sent.')],
      remedy: reconfigure(refusal.reporter, "Compare its PLMN and addresses with the NRF's configuration."),
    };
  }
  const sessions = scene.completions(SESSION).filter(({ start }) => start < endOf(own));
  // Logs give the DNN in the AMF's request. One that has never worked, beside others that have, is not an outage.
  const unserved = scene
    .alongside(own, 'requested')
    .filter(({ values }) => nf === 'smf' && values.dnn && sessions.every((each) => each.values.dnn !== values.dnn));
  const running =
    gone.length === 0 &&
    sessions.length > 0 &&
    (signs.some(({ source, end }) => source === 'pcap' && end > startOf(own)) ||
      (unserved.length > 0 && sessions.some(({ values }) => values.dnn) && scene.hasLogOf('nrf')));
  const wanted = ['dnn', 'slice'].flatMap((name) => valueIn([...own, ...unserved], name) ?? []);
  if (running && wanted.length > 0) {
    return {
      ...common,
      forEveryone: false,
      category: 'nf-profile-mismatch',
      title: `No ${label} serves the request`,
      summary: `The ${label} is running, but its NRF profile does not cover what was asked for (${wanted.join(', slice ')}).`,
      weight: WEIGHT.likely,
      support: [...signs, ...unserved],
      remedy: reconfigure(nf, `Add the slice and DNN to what the ${label} announces.`),
    };
  }
  const stopped = own.find(({ signal }) => signal === 'stopped');
  const how = stopped
    ? stopped.entry.replace(/^The .*?'s/, 'its')
    : nf === 'nrf'
      ? 'NFs cannot register with it'
      : nf === 'upf'
        ? 'the SMF has no PFCP association with one'
        : gone.length > 0
          ? 'it has left the network'
          : 'the NRF knows no instance of it';
  return {
    ...common,
    category: 'missing-nf',
    title: `${nf ? label : 'An NF'} missing${back ? ', since recovered' : ''}`,
    summary: `${nf ? `The ${label}` : 'An NF'} ${back ? 'was' : 'is'} missing: ${how}.${back ? ' It has since come back.' : ''}`,
    excuse: 'The NFs cannot reach what stands in front of it.',
    weight:
      !stopped && nf === 'nrf' && scene.of(...DIRECT).some(({ about }) => about === null || about === 'scp')
        ? WEIGHT.excused
        : nf === null
          ? WEIGHT.hinted
          : gone.length > 0 || own.some(({ source }) => source === 'pcap')
            ? WEIGHT.inferred
            : WEIGHT.likely + 0.1,
    explains: [...queuedBehind(scene, nf), ...(nf === 'upf' ? scene.alongside(own, 'pool-exhausted') : [])],
    support: back ? [back] : [],
    healed: back !== undefined,
    rivals: stopped
      ? []
      : [
          nf === 'nrf'
            ? rival('scp', 'A dead SCP in front of the NRF', 'No failed connection to an SCP is in view.')
            : rival(
                nf === 'upf' ? 'smf' : 'nrf',
                nf === 'upf' ? 'The SMF has a wrong address for it' : 'The NRF lost or refuses its registration',
                `Only the ${label} is affected.`,
              ),
        ],
    remedy: nf ? { kind: 'restart', nf } : manual('Find which NF is not running, and start it.'),
  };
}

/** Nothing that needs an element completes without it. The NRF is an exception: NFs go on with the peers that they know. */
function workedAfter(scene: Scene, nf: string | null, own: readonly Item[]): Item | undefined {
  const procedure = nf === 'smf' || nf === 'upf' ? 'pdu_session_establishment' : 'registration';
  if (!['ausf', 'udm', 'udr', 'smf', 'upf'].includes(nf ?? '') || own.some(({ signal }) => signal === 'dropped'))
    return undefined;
  return scene.completions(procedure).find(({ end }) => end > endOf(own));
}
