// An element that nobody is seen to call, because the NRF or the SMF no longer knows it, or never did.

import { OVERDUE_SECONDS } from '../../findings/excuses/restarts';
import { is } from '../../findings/observation';
import { describeRequest } from '../../findings/request';
import { describeInstance } from '../../findings/sentences';
import { endOf, overlap, startOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { SESSION } from '../../flows/procedure';
import { unique } from '../../wording';
import type { Remedy } from '../diagnosis';
import { type Ground, ground, type Rival, rival, unseen } from '../grounds';
import { type Family, type Hypothesis, manual, needing, RECOVERED, reconfigure } from '../hypothesis';
import { hasSiblings, lifeDuring, restartIfGone } from '../life';
import { DIRECT, firstOf, INDIRECT, type Instance, type Item, only, type Scene } from '../scene';
import { queuedBehind } from '../waiting';

interface Absence extends Instance<Item> {
  /** What shows that it was there, and went. */
  readonly gone: readonly Item[];
}
type Account = Omit<Hypothesis, 'nf' | 'causes' | 'breaks'> & { readonly nf?: string | null };

export const missingNf: Family = (whole) =>
  whole.instances(whole.of(...INDIRECT).filter(({ alarm }) => alarm)).map(({ scene, nf, own }) => {
    const gone = [...scene.about(nf, 'left'), ...only(own, 'dropped', 'stopped')];
    const absence = { scene, nf, own, gone };
    return {
      nf,
      causes: [...new Set([...gone, ...own])],
      breaks: needing(nf),
      forEveryone: true,
      collect: [`The ${nfLabel(nf)}'s own log and process state.`],
      ...(refusedByNrf(absence) ??
        profileMismatch(absence) ??
        registeredAgain(absence) ??
        unregistered(absence) ??
        notBackYet(absence) ??
        missing(absence)),
    };
  });

function refusedByNrf({ scene, own }: Absence): Account | undefined {
  const refusal = own.find(({ signal, cause }) => signal === 'not-registered' && cause);
  if (!refusal) return undefined;
  const nf = refusal.reporter;
  return {
    nf,
    category: 'registration-refused',
    title: `NRF refuses the ${nfLabel(nf)}`,
    summary: `The NRF refuses to register the ${nfLabel(nf)}, so no other NF can find it.`,
    grounds: ground('fits', 'The NRF answers its registration with an error.', refusal),
    explains: scene.troublesAbout(nf),
    rivals: [rival('nrf', "The NRF's own configuration", 'A refusal is usually about the profile that was sent.')],
    remedy: reconfigure(nf, "Compare its PLMN and addresses with the NRF's configuration."),
  };
}

function profileMismatch({ scene, nf, own, gone }: Absence): Account | undefined {
  const sessions = scene.completions(SESSION).filter(({ start }) => start < endOf(own));
  if (gone.length > 0 || sessions.length === 0) return undefined;
  // Logs give the DNN in the AMF's request. One that has never worked, beside others that have, is not an outage.
  const unserved = scene
    .alongside(own, 'requested')
    .filter(({ dnn }) => nf === 'smf' && dnn && sessions.every((each) => each.dnn !== dnn));
  const signs = scene.about(nf, 'alive');
  const isRunning =
    signs.some(({ source, end }) => source === 'pcap' && end > startOf(own)) ||
    (unserved.length > 0 && sessions.some(({ dnn }) => dnn) && scene.hasLogOf('nrf'));
  const [dnn, slice] = [firstOf([...own, ...unserved], 'dnn'), firstOf([...own, ...unserved], 'slice')];
  if (!isRunning || !(dnn || slice)) return undefined;
  return {
    forEveryone: false,
    category: 'nf-profile-mismatch',
    title: `No ${nfLabel(nf)} serves the request`,
    summary: `The ${nfLabel(nf)} is running, but its NRF profile does not cover what was asked for (${describeRequest({ dnn, slice })}).`,
    grounds: ground('fits', 'The NRF finds none for this request, and other sessions work.', [...own, ...sessions]),
    support: [...signs, ...unserved],
    remedy: reconfigure(nf, `Add the slice and DNN to what the ${nfLabel(nf)} announces.`),
  };
}

function registeredAgain({ scene, nf, own }: Absence): Account | undefined {
  const again = scene.about('nrf', 'alive').find(({ reporter, end }) => reporter === nf && end > endOf(own));
  if (!again || own.some((item) => !is(item, 'dropped')) || scene.readyAfter(nf, own)) return undefined;
  if (nf === null || hasSiblings(scene, nf)) return undefined;
  const label = nfLabel(nf);
  return {
    category: 'lapsed-registration',
    title: `${label} lost its NRF registration, since recovered`,
    summary: `The ${label} ran on while the NRF missed its heartbeats. It has since registered again.`,
    grounds: ground('fits', 'The NRF drops it, and it registers again with no restart.', [...own, again]),
    support: [again],
    over: true,
    remedy: RECOVERED,
  };
}

/** The NRF has lost sight of an NF that is still at work. */
function unregistered(absence: Absence): Account | undefined {
  const { scene, nf, own } = absence;
  const life = lifeDuring(absence);
  if (life.length === 0 || own.some((item) => !is(item, 'dropped')) || scene.readyAfter(nf, own)) return undefined;
  const label = nfLabel(nf);
  return {
    category: 'lapsed-registration',
    title: `${label} no longer reports to the NRF`,
    summary: `The ${label} is running, but its heartbeats no longer reach the NRF. Once the NRF drops it, only those who already know it will find it.`,
    grounds: ground('fits', 'Its heartbeats stop, and it goes on working.', [...own, ...life]),
    support: life,
    rivals: [rival('nrf', 'The NRF or the path to it loses them', 'It would look the same.')],
    remedy: manual(
      `Look in the ${label}'s log for why it stopped sending heartbeats, and check that the NRF still lists it.`,
    ),
  };
}

/** It left the NRF, runs again, and is still not found: what it was started with keeps it from registering. */
function notBackYet(absence: Absence): Account | undefined {
  const { scene, nf, own } = absence;
  const [left, life] = [scene.about(nf, 'left'), lifeDuring({ ...absence, own: absence.gone })];
  const calls = life.filter((sign) => is(sign, 'alive') && sign.how === 'active');
  if (left.length === 0 || calls.length === 0 || backAfter(absence)) return undefined;
  const label = nfLabel(nf);
  return {
    category: 'cut-off-from-nrf',
    title: `${label} has not registered again`,
    summary: `The ${label} left the NRF and is running again, but has not registered, so no other NF finds it.`,
    grounds: ground('fits', 'It opens connections after it has left, and is not found.', [...left, ...calls, ...own]),
    support: calls,
    rivals: [rival('nrf', 'The NRF does not take its registration', 'It would look the same.')],
    remedy: reconfigure(nf, 'Give it the address, port and scheme of the NRF that the other NFs use.'),
  };
}

function backAfter({ scene, nf, own }: Absence): Item | undefined {
  return (
    scene.about(nf, 'alive').find(({ end, how }) => end > endOf(own) && how !== 'active') ??
    scene.readyAfter(nf, own) ??
    workedAfter(scene, nf, own) ??
    (nf === 'amf' ? setUpAnew(scene, own) : undefined)
  );
}

/** A gNB lost the AMF and set N2 up again, just as the NRF gave up the instance from before. */
function setUpAnew(scene: Scene, own: readonly Item[]): Item | undefined {
  const ended = scene.about('amf', 'association-ended');
  if (ended.length === 0 || own.some((item) => !is(item, 'dropped')) || hasSiblings(scene, 'amf')) return undefined;
  const since = Math.max(endOf(ended), endOf(own) - OVERDUE_SECONDS);
  return scene.completions('ng_setup').find(({ end }) => end > since);
}

function missing(absence: Absence): Account {
  const { scene, nf, own } = absence;
  const back = backAfter(absence);
  const label = nf && nfLabel(nf);
  const instance = describeInstance({ about: nf, address: firstOf(absence.gone, 'address') });
  return {
    category: 'missing-nf',
    title: `${label ?? 'An NF'} missing${back ? ', since recovered' : ''}`,
    summary: `${label ? `The ${instance}` : 'An NF'} ${back ? 'was' : 'is'} missing: ${describeAbsence(absence)}.${back ? ' It has since come back.' : ''}`,
    grounds: groundsOf(absence),
    explains: [
      ...queuedBehind(scene, nf),
      ...scene.lossesOf(nf),
      ...(nf === 'upf' ? scene.alongside(own, 'pool-exhausted') : []),
      // Their heartbeats go through it.
      ...(nf === 'scp'
        ? scene.of('dropped').filter((item) => own.some((ours) => overlap(item, ours, OVERDUE_SECONDS)))
        : []),
    ],
    support: back ? [back] : [],
    over: back !== undefined,
    rivals: own.some((item) => is(item, 'stopped')) ? [] : [rivalOf(absence)],
    remedy: back ? manual('It is back, so change nothing now. Read its log for why it was away.') : remedyOf(absence),
  };
}

function remedyOf(absence: Absence): Remedy {
  const { scene, nf, own, gone } = absence;
  if (gone.length > 0) return restartIfGone(absence);
  if (nf === 'nrf' && unique(own.map(({ reporter }) => reporter)).length === 1)
    return manual(
      'Only one NF fails to register. Compare its address, port and scheme for the NRF with where the NRF listens.',
    );
  const served = scene.completions(SESSION).map(({ dnn }) => dnn);
  if (own.every(({ dnn }) => dnn && !served.includes(dnn)))
    return manual(`Check that the ${nfLabel(nf)} is running, and that it announces the DNN that was asked for.`);
  if (only(own, 'not-discovered').length < own.length) return restartIfGone(absence);
  // One that runs with a wrong NRF address, or announces something else, is not found either.
  return manual(
    `Check whether the ${nfLabel(nf)} is running, and start it if it is not.`,
    'If it is, read its log for why it has not registered, and compare what it announces with what was asked for.',
  );
}

function describeAbsence({ nf, own, gone }: Absence): string {
  const [stopped] = only(own, 'stopped');
  if (stopped) return `its ${stopped.what} is ${stopped.state}`;
  if (nf === 'nrf') return 'NFs cannot register with it';
  if (nf === 'upf') return 'the SMF has no PFCP association with one';
  return gone.length > 0 ? 'it has left the network' : 'the NRF knows no instance of it';
}

function groundsOf({ scene, nf, own, gone }: Absence): Ground[] {
  if (nf === null)
    return [...ground('position', 'An NF is looked for, and not found.', own), ...unseen('Which NF that is.')];
  const isHidden = nf === 'nrf' && !own.some((item) => is(item, 'stopped'));
  const inFront = isHidden && scene.of(...DIRECT).filter(({ about }) => about === null || about === 'scp');
  return [
    ...ground('contrast', 'It was there, and has gone.', gone),
    ...ground(
      'fits',
      'Those that need it do not find it.',
      own.filter((item) => !gone.includes(item)),
    ),
    ...ground('against', 'The NFs cannot reach what stands in front of it.', inFront),
  ];
}

function rivalOf({ scene, nf, own, gone }: Absence): Rival {
  if (nf === 'nrf')
    return rival('scp', 'A dead SCP in front of the NRF', 'No failed connection to an SCP is in view.', gone);
  const drops = only(own, 'dropped');
  const isAlongside = (other: Item): boolean =>
    ![nf, null].includes(other.about) && drops.some((drop) => overlap(other, drop, OVERDUE_SECONDS));
  if (nf !== 'scp' && scene.of('dropped').some(isAlongside))
    return rival('nrf', 'The NRF, or the way to it, loses the heartbeats', 'It drops other NFs at the same time.');
  const because = `Only the ${nfLabel(nf)} is affected.`;
  return nf === 'upf'
    ? rival('smf', 'The SMF has a wrong address for it', because, gone)
    : rival('nrf', 'The NRF lost or refuses its registration', because, gone);
}

/** Nothing that needs an element completes without it. The NRF is an exception: NFs go on with the peers that they know. */
function workedAfter(scene: Scene, nf: string | null, own: readonly Item[]): Item | undefined {
  const procedure = nf === 'smf' || nf === 'upf' ? 'pdu_session_establishment' : 'registration';
  if (!['ausf', 'udm', 'udr', 'smf', 'upf'].includes(nf ?? '') || own.some(({ signal }) => signal === 'dropped'))
    return undefined;
  return scene.completions(procedure).find(({ end }) => end > endOf(own));
}
