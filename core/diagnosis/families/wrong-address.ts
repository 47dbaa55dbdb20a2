// A caller tries an address or a port where nothing answers, while its peer listens next door.
import { isIP } from 'node:net';
import { endOf, startOf } from '../../findings/spans';
import { nfLabel, PLUMBING } from '../../flows/nf';
import { unique } from '../../wording';
import { ground, rival } from '../grounds';
import { type Family, type Hypothesis, manual, needing, OUTAGES, reconfigure } from '../hypothesis';
import { planeOf } from '../instances';
import { hasSiblings } from '../life';
import { endpointOf, INDIRECT, type Instance, type Item, packetsFirst, type Scene } from '../scene';
import { unreachedInstances } from '../unreached';
import { addressesLostWith, queuedBehind } from '../waiting';

/** A caller that still had the old address would have tried it again within this time. */
const LATER_RUN_SECONDS = 30;

const subnetOf = (address: string): string => address.replace(/[.:][^.:]*$/, '');
const isLoopback = (address: string): boolean => address.startsWith('127.') || address === '::1';
const isAnyAddress = (address: string): boolean => address === '0.0.0.0' || address === '::';

/** Its own word of where it listens, and where it is seen to answer, on the plane of the call. */
function listenersFor(scene: Scene, nf: string, call: Item): Item[] {
  const all = scene.about(nf, 'listening', 'alive').filter((each) => each.address && planeOf(each) === planeOf(call));
  const said = all.filter(({ signal }) => signal === 'listening');
  // Each start says it anew, and only the latest holds, unless several run side by side.
  const latest = hasSiblings(scene, nf) ? said : said.filter(({ end }) => end >= endOf(said) - 1);
  const lastStart = said.length > latest.length ? endOf(said) : 0;
  const answers = all.filter((each) => each.signal === 'alive' && each.source === 'pcap' && each.how !== 'active');
  return [...latest, ...answers.filter(({ end }) => end > lastStart)];
}

function reaches(call: Item, { address = '', port }: Item): boolean {
  const isSamePort = port === undefined || call.port === undefined || port === call.port;
  return isSamePort && (address === call.address || isAnyAddress(address));
}

/** An address of another subnet may be a service's or a NAT's, and lead to the listener all the same. */
function isNextDoor({ address: called = '' }: Item, { address = '', signal }: Item): boolean {
  if (isLoopback(called) && !isLoopback(address)) return signal === 'listening';
  return subnetOf(address) === subnetOf(called) || (isLoopback(address) && !isLoopback(called));
}

/** Where the peer listens, if that is not where any of `own` went, and it has not gone away. */
export function listensElsewhere({ scene, nf, own }: Instance<Item>): Item | undefined {
  const calls = own.filter(({ address }) => address && isIP(address));
  const call = calls.find(({ port }) => port) ?? calls[0];
  if (!call || nf === null || calls.some(({ address }) => address !== call.address)) return undefined;
  const listeners = listenersFor(scene, nf, call);
  const hasGone = scene.about(nf, 'left', 'dropped', 'crash', 'stopped').some(({ end }) => end > endOf(listeners));
  if (hasGone || listeners.some((listener) => reaches(call, listener))) return undefined;
  // A start after the last call is another run, whose callers may have the new address too.
  const isOfLaterRun = ({ signal, start }: Item): boolean =>
    signal === 'listening' && endOf(own) > 0 && start > endOf(own) + LATER_RUN_SECONDS;
  return listeners.find((listener) => isNextDoor(call, listener) && !isOfLaterRun(listener));
}

export const wrongAddress: Family = (whole) =>
  unreachedInstances(whole).flatMap((instance) => {
    const listener = listensElsewhere(instance);
    const callers = unique(instance.own.flatMap(({ reporter }) => reporter ?? []));
    return listener && callers.length > 0 ? mismatch(instance, listener, callers) : [];
  });

/** What shows that the listener is the one out of place. */
function againstListener({ scene, nf, own }: Instance<Item>, listener: Item, callers: readonly string[]): Item[] {
  const [call] = own.filter(({ address }) => address) as [Item];
  if (isLoopback(listener.address ?? '') && !isLoopback(call.address ?? '')) return [listener];
  const usedToAnswer = scene
    .about(nf, 'alive')
    .filter((sign) => sign.start < startOf(own) && sign.address && reaches(call, sign));
  // An address that the NRF hands out is the one that its owner registered.
  return callers.length > 1 ? [...own] : [...usedToAnswer, ...scene.about(nf, 'discovered')];
}

function mismatch(instance: Instance<Item>, listener: Item, callers: readonly string[]): Hypothesis {
  const { scene, nf, own } = instance;
  const [caller = null] = callers;
  const call = (own.find(({ address, port }) => address && port) ?? own.find(({ address }) => address)) as Item;
  const [called, listens] =
    call.port && listener.port ? [call, listener].map(endpointOf) : [call.address, listener.address];
  const [label, from] = [nfLabel(nf), callers.length > 1 ? 'Its peers call' : `The ${nfLabel(caller)} calls`];
  const misplaced = againstListener(instance, listener, callers);
  const isListener = misplaced.length > 0;
  const blamed = isListener ? nf : caller;
  // No second instance can hide at another port of the same host.
  const served = scene
    .about(nf, 'alive')
    .filter(
      (sign) => sign.address === call.address && sign.address === listener.address && sign.port === listener.port,
    );
  const unregistered = nf === 'nrf' || nf === 'scp' ? scene.about(caller, ...INDIRECT) : [];
  const step = `Make the ${label}'s address the same at both ends: ${listens} or ${called}.`;
  const mayBeFromNrf =
    !isListener &&
    isLoopback(call.address ?? '') &&
    !isLoopback(listener.address ?? '') &&
    !['upf', ...PLUMBING].includes(nf ?? '');
  return {
    nf: blamed,
    category: 'wrong-address',
    title: `${label} called at the wrong address`,
    summary: `${from} the ${label} at ${called}, where nothing answers, and the ${label} listens on ${listens}.`,
    grounds: ground('contrast', 'The address that is called is not the one where it listens.', [listener, ...own]),
    supersedes: OUTAGES,
    causes: own.toSorted(packetsFirst),
    explains: [
      ...scene.about(nf, ...INDIRECT),
      ...unregistered,
      ...queuedBehind(scene, nf),
      ...addressesLostWith(scene, nf),
    ],
    support: [listener],
    breaks: needing(nf),
    forEveryone: true,
    comparison: [
      { holder: 'Called', value: `${called}`, odd: !isListener },
      { holder: `The ${label} listens on`, value: `${listens}`, odd: isListener },
    ],
    rivals: [
      isListener
        ? rival(caller, 'The callers are wrong', 'Either end can be changed to match the other.')
        : rival(
            nf,
            `The ${label} should listen there, or a second one there is down`,
            served.length > 0
              ? `Others reach it at ${listens}.`
              : `Nothing around that time was answered from ${called}.`,
            served,
          ),
    ],
    remedy: mayBeFromNrf
      ? manual(step, `If the caller asks the NRF for it, correct what the ${label} registers.`)
      : reconfigure(blamed, step),
  };
}
