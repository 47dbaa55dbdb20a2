// An element that is frozen, dead or cut off, as those who call it see it.
import { STOPPING_SECONDS } from '../../findings/excuses/stopping';
import { wasReset } from '../../findings/observation';
import { endOf, startOf } from '../../findings/spans';
import { dependsOn, nfLabel, PLUMBING } from '../../flows/nf';
import { listed, unique } from '../../wording';
import type { Remedy } from '../diagnosis';
import { type Ground, ground, type Rival, rival, unseen } from '../grounds';
import { type Family, type Hypothesis, manual, needing } from '../hypothesis';
import { lifeDuring, presenceBefore, restartIfGone } from '../life';
import {
  DIRECT,
  type Direct,
  firstOf,
  INDIRECT,
  type Instance,
  type Item,
  only,
  packetsFirst,
  type Scene,
} from '../scene';
import { unreachedInstances } from '../unreached';
import { addressesLostWith, blockedOn, queuedBehind, setOffBy, WAIT_SECONDS } from '../waiting';
import { blockedPath } from './blocked-path';
import { registrationErrors } from './registration-error';
import { listensElsewhere } from './wrong-address';

export const silentPeer: Family = (scene) => unreachedInstances(scene).map(outage);

function outage(instance: Instance<Direct>): Hypothesis {
  const { scene, nf, own } = instance;
  const address = firstOf(own, 'address');
  const signs = scene
    .about(nf, 'alive')
    .filter((sign) => nf !== null && (!address || !sign.address || sign.address === address));
  const back = answerAfter(own, signs) ?? scene.readyAfter(nf, [...own, ...scene.about(nf, 'not-discovered')]);
  const calls = own.toSorted(
    (a, b) => packetsFirst(a, b) || scene.subscribers([b]).count - scene.subscribers([a]).count,
  );
  const common = {
    nf,
    causes: [...calls, ...(nf === null ? [] : scene.about(nf, ...INDIRECT, 'left', 'association-ended', 'stranded'))],
    explains: consequences(scene, nf, own),
    breaks: needing(nf),
    forEveryone: true,
  };
  const peer = [nfLabel(nf), address].filter(Boolean).join(' ');
  const callers = listed(unique(own.flatMap(({ reporter }) => (reporter ? nfLabel(reporter) : [])))) || 'others';
  const waitingOn = blockedOn(scene, nf, own);
  const blocked = !waitingOn && blockedPath(scene, { nf, own, signs, isBack: back !== undefined, peer, callers });
  if (blocked) return { ...common, ...blocked, explains: [...common.explains, ...(blocked.explains ?? [])] };

  const [category, title, what] = kindOf(instance, back !== undefined);
  const doubts = doubtsOf(instance, back);
  const refusals = only(own, 'refused');
  return {
    ...common,
    category,
    title: `${nf ? nfLabel(nf) : (address ?? 'A peer')} ${title}${back ? ', since recovered' : ''}`,
    summary: `The ${peer} ${what} the ${callers}.${back ? ' It has since come back.' : ''}`,
    grounds: groundsOf(instance, doubts, waitingOn),
    supersedes: ['missing-nf', 'unknown'],
    support: [...scene.about(nf, 'discovered'), ...(back ? [back] : signs.filter(({ how }) => how === 'answered'))],
    follows: refusals.length > 0 ? setOffBy(scene, nf, startOf(refusals)) : undefined,
    over: back !== undefined,
    rivals: rivalsOf(instance, doubts, callers),
    collect: [`The ${nfLabel(nf)}'s own log and process state, to learn why.`],
    remedy: remedyOf(instance, address, doubts),
  };
}

/** An answer on the same plane, to something that was asked after the last call that failed. */
function answerAfter(own: readonly Direct[], signs: readonly Item<'alive'>[]): Item | undefined {
  // An unanswered call's span runs on for as long as its caller waited.
  const lastAttempt = Math.max(
    ...own.map(({ source, signal, start, end }) =>
      source === 'pcap' && signal !== 'refused' ? Math.max(start, end - WAIT_SECONDS) : end,
    ),
  );
  return signs.find(
    (sign) =>
      sign.how !== 'active' &&
      sign.end > lastAttempt &&
      own.some(({ plane }) => !sign.plane || !plane || plane === sign.plane),
  );
}

function kindOf(instance: Instance<Direct>, isBack: boolean): [category: string, title: string, what: string] {
  const { nf, own } = instance;
  const isRunning = !isBack && lifeDuring(instance).length > 0;
  if (isBack && own.every(wasReset)) return ['dead-peer', 'cut requests off', 'reset connections under requests from'];
  if (only(own, 'refused').length > 0)
    return isRunning
      ? ['dead-peer', 'refuses connections', 'is running, but nothing listens where it is called by']
      : ['dead-peer', 'is down', 'is not running: it refuses connections from'];
  if (only(own, 'undelivered').length > 0) return ['unreachable-peer', 'unreachable', 'cannot be reached by'];
  const stopped = presenceBefore(instance).length > 0 ? 'stopped answering' : 'does not answer';
  // Only an SMF speaks PFCP to a UPF.
  const isOnN4 = nf === 'upf' && own.some(({ reporter }) => reporter === 'smf' || reporter === null);
  return ['silent-peer', 'silent', isOnN4 ? `${stopped} PFCP from` : stopped];
}

interface Doubts {
  /** Nothing says outright which NF was called. */
  readonly unnamed: boolean;
  /** From N2 alone, an AMF that waits for ever on a peer looks like one that has stopped. */
  readonly blind: boolean;
  /** A frozen NF misses its heartbeats too. Logs cannot tell one that the NRF still has from a blocked path. */
  readonly stillRegistered: boolean;
  /** The logs do not show which address was called, and the NRF did hand one out. */
  readonly hearsay: boolean;
  /** A caller's logged time-out is all there is. The peer may be waiting on another, or be cut off. */
  readonly unheard: boolean;
  /** Nothing shows that it ever was where it is called. */
  readonly neverThere: boolean;
  /** What shows that it runs all the same. */
  readonly life: readonly Item[];
  /** The latest call that it left unanswered, if it went on writing to that connection. Then it waits for something. */
  readonly heard: Item | undefined;
  /** Connections time out, and nothing else says that it has gone. A path that drops them looks the same. */
  readonly pathOnly: boolean;
  /** One caller's last few requests before the signalling ends, at no cost to anyone: the lab may be being stopped. */
  readonly atTheEnd: boolean;
}

function isAtTheEnd({ scene, own }: Instance<Direct>): boolean {
  const isBrief = endOf(own) - startOf(own) < STOPPING_SECONDS && scene.items.every(({ start }) => start <= endOf(own));
  const hasCost = scene.items.some((item) => item.alarm && (item.signal === 'failed' || item.shares.length > 0));
  const isOneCaller = unique(own.map(({ reporter }) => reporter)).length === 1;
  return (
    isBrief &&
    !hasCost &&
    isOneCaller &&
    own.every(({ signal, source }) => signal === 'unanswered' && source === 'pcap')
  );
}

function heardLast(own: readonly Direct[]): Item | undefined {
  const onWire = own.filter(({ source }) => source === 'pcap');
  return onWire.find(({ call, end }) => call?.heard && end === endOf(onWire));
}

function doubtsOf(instance: Instance<Direct>, back: Item | undefined): Doubts {
  const { scene, nf, own } = instance;
  const onlyLogs = own.every(({ source }) => source === 'log');
  const keepsProfile =
    nf !== null && dependsOn(nf, 'nrf') && scene.hasLogOf('nrf') && scene.about(nf, ...INDIRECT, 'left').length === 0;
  return {
    unnamed: !own.some(({ about, relayed }) => about === nf || (nf === 'scp' && relayed)),
    blind: own.every(({ plane }) => plane === 'n2') && !scene.sees('sbi'),
    stillRegistered: onlyLogs && own.every(({ signal }) => signal === 'unanswered') && keepsProfile,
    hearsay: onlyLogs && own.every(({ address }) => !address) && scene.about(nf, 'discovered').length > 0,
    unheard:
      onlyLogs &&
      nf !== null &&
      !scene.hasLogOf(nf) &&
      !scene.hasLogOf('nrf') &&
      own.every(({ signal }) => signal === 'unanswered'),
    neverThere: !back && presenceBefore(instance).length === 0,
    life: back ? [] : lifeDuring(instance),
    heard: back ? undefined : heardLast(own),
    pathOnly:
      own.every(({ signal }) => signal === 'undelivered') && scene.about(nf, 'left', 'dropped', 'stopped').length === 0,
    atTheEnd: isAtTheEnd(instance),
  };
}

/** What the NRF or the SCP has answered since the last call that failed. */
function errorsSince({ scene, nf, own }: Instance<Direct>): Item[] {
  const isAfterAll = ({ reporter, start }: Item): boolean =>
    own.every((call) => call.reporter === reporter && start > call.end + 1);
  return PLUMBING.includes(nf ?? '') ? registrationErrors(scene).filter(isAfterAll) : [];
}

function groundsOf(
  instance: Instance<Direct>,
  { unnamed, blind, hearsay, unheard, atTheEnd, life, heard }: Doubts,
  waitingOn: Item | undefined,
): Ground[] {
  const { nf, own } = instance;
  const elsewhere = listensElsewhere(instance);
  const basis = unnamed || blind || hearsay || life.length > 0 ? 'fits' : 'shown';
  return [
    ...ground(nf === null || atTheEnd ? 'position' : basis, 'Calls to it fail.', own),
    ...ground('against', `It was itself waiting for the ${nfLabel(waitingOn?.about)}.`, waitingOn),
    ...ground('against', `It listens on ${elsewhere?.address}.`, elsewhere),
    ...ground('against', 'Its caller has had an answer since, though an error.', errorsSince(instance)),
    ...unseen('Which NF that address belongs to.', unnamed || nf === null),
    ...unseen("The AMF's own calls, on SBI.", blind),
    ...unseen('Anything after these last requests. It may only have been stopped with the rest.', atTheEnd),
    ...unseen('What it waits for. It still writes to the connection, so it is not frozen.', heard !== undefined),
    ...unseen('The address that was called.', hearsay),
    ...unseen(`The ${nfLabel(nf)}'s own log.`, unheard),
  ];
}

function rivalsOf({ scene, nf, own }: Instance<Direct>, doubts: Doubts, callers: string): Rival[] {
  const label = nfLabel(nf);
  const [other, why] = nf === 'scp' ? ['nrf', 'The NRF listens at another address.'] : ['scp', 'No SCP is in view.'];
  return [
    doubts.hearsay &&
      rival(
        'nrf',
        `The NRF hands out a stale address for the ${label}`,
        `The logs do not show which address was called. Compare the NRF's ${label} profiles with where it really listens.`,
      ),
    doubts.stillRegistered &&
      rival(
        own[0]?.reporter ?? null,
        `The path from the ${callers} is blocked`,
        `It looks the same in logs, and the NRF still hears from the ${label}. A capture would settle it.`,
      ),
    (doubts.neverThere || doubts.life.length > 0) &&
      rival(
        own.find(({ reporter }) => reporter)?.reporter ?? null,
        `The address or port that is called is not the ${label}'s`,
        doubts.neverThere ? 'Nothing shows that it ever answered there.' : `The ${label} is seen to run meanwhile.`,
      ),
    doubts.pathOnly &&
      rival('transport', 'The network between them drops the packets', 'A time-out looks the same either way.'),
    doubts.blind &&
      rival(
        'ausf',
        'The AMF waits for a peer',
        'An AMF that is only waiting usually rejects the UE after a while. SBI would settle it.',
      ),
    (nf === 'udr' || (nf === 'nrf' && own.every(({ signal }) => signal === 'unanswered'))) &&
      scene.about(nf, 'refused').length === 0 &&
      rival(
        'mongodb',
        `The ${label} hangs on its database`,
        'Nothing from the database is in view. Check it before the restart.',
      ),
    doubts.unnamed && PLUMBING.includes(nf ?? '') && rival(other, `The address is the ${nfLabel(other)}'s`, why),
  ].filter((each) => each !== false);
}

function waitsOnlyForSessions({ scene, own }: Instance<Direct>): boolean {
  const waiting = scene.of('failed').filter(({ unanswered }) => unanswered);
  return (
    own.every(({ signal }) => signal === 'unanswered') &&
    waiting.length > 0 &&
    waiting.every(({ procedure }) => needing('smf').some((kind) => kind === procedure))
  );
}

function remedyOf(
  instance: Instance<Direct>,
  address: string | undefined,
  { blind, hearsay, pathOnly, unheard, heard, unnamed, stillRegistered }: Doubts,
): Remedy {
  const { nf } = instance;
  if (nf === null)
    return manual(
      `Find out what should be listening at ${address}, and start it or correct the callers' configuration.`,
    );
  if (heard)
    return manual(
      `The ${nfLabel(nf)} runs and takes requests, so a restart is unlikely to help. Read its log for what it waits for, such as its database or another NF.`,
    );
  if (blind && waitsOnlyForSessions(instance))
    return manual(
      'Only requests that the AMF passes on to the SMF go unanswered. Read both their logs, and see whether a phone can register, before you restart either.',
    );
  if (pathOnly)
    return manual(
      `Check that the ${nfLabel(nf)}'s host or container is up, and has ${address ?? 'the address that is called'}.`,
      'If it is, look for a route, firewall rule or network policy that drops this traffic.',
    );
  if (unnamed && PLUMBING.includes(nf) && !instance.scene.hasLogOf(nf) && !instance.scene.sees('sbi'))
    return manual(`Find out whether ${address} is the NRF's or an SCP's, and start that one if it is not running.`);
  // Open5GS's NRF drops a frozen NF within two heartbeats. free5GC's has none to miss.
  if (stillRegistered && instance.scene.facts.elements.some((each) => each.nf === 'nrf' && each.software === 'Open5GS'))
    return manual(
      `The NRF still hears from the ${nfLabel(nf)}, so it is not frozen. Look for a filter on the path to it, and read its log for what it waits for.`,
    );
  if (unheard && !hearsay)
    return manual(
      `Read the ${nfLabel(nf)}'s log before you restart it. If it still writes, it is waiting for a peer or the path to it is blocked.`,
    );
  if (!hearsay) return restartIfGone(instance);
  return manual(
    `Check that the ${nfLabel(nf)} is running, and that the NRF's profiles for it hold the address where it listens. Remove outdated profiles.`,
  );
}

/** What goes wrong elsewhere because this element is away. */
function consequences(scene: Scene, nf: string | null, own: readonly Item[]): Item[] {
  const since = (item: Item): boolean => item.end >= startOf(own) - WAIT_SECONDS && item.start <= endOf(own) + 60;
  const plumbing =
    nf === null || PLUMBING.includes(nf)
      ? scene
          .of('not-registered', 'not-discovered', 'dropped')
          .filter(({ about }) => about === 'nrf' || scene.about(about, ...DIRECT).every((item) => own.includes(item)))
      : [];
  return [
    ...queuedBehind(scene, nf),
    ...plumbing,
    ...addressesLostWith(scene, nf),
    ...scene.about(null, ...INDIRECT),
  ].filter(since);
}
