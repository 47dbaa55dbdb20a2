// An element that is frozen, dead or cut off, as those who call it see it.
import { calledBy, dependsOn, nfLabel, PLUMBING } from '../../flows/nf';
import { listed, unique } from '../../wording';
import { type Family, type Hypothesis, manual, needing, rival, WEIGHT } from '../hypothesis';
import { DIRECT, endOf, INDIRECT, type Item, type Scene, startOf } from '../scene';
import { blockedOn, queuedBehind, setOffBy, WAIT_SECONDS } from '../waiting';
import { blockedPath } from './blocked-path';
import { listensElsewhere } from './wrong-address';

export const silentPeer: Family = (scene) => {
  const troubles = scene.of(...DIRECT);
  const blamesScp = scpIsSilent(scene);
  const byPeer = Map.groupBy(troubles, (item) =>
    blamesScp && item.values.relayed ? 'scp' : (identify(scene, item, troubles) ?? `at ${item.address}`),
  );
  return [...byPeer].map(([peer, own]) => outage(scene, peer.startsWith('at ') ? null : peer, own));
};

/** A call through an SCP times out alike whichever is silent, the SCP or the NF behind it. The NRF, cut off from NFs that still run, tells. */
function scpIsSilent(scene: Scene): boolean {
  const cutOff = scene
    .of('unanswered')
    .filter(({ values, reporter }) => values.relayed && reporter && scene.about(reporter, 'dropped').length > 0);
  return scene.about('scp', ...DIRECT).length > 0 || unique(cutOff.map(({ reporter }) => reporter)).length > 2;
}

/** An address that never said what it is can still be told by who calls it, and by who is missing. */
function identify(scene: Scene, item: Item, troubles: readonly Item[]): string | undefined {
  if (item.about) return item.about;
  const same = troubles.filter(({ address }) => address !== undefined && address === item.address);
  const known = same.find(({ about }) => about)?.about;
  if (known) return known;
  const callers = unique(same.flatMap(({ reporter }) => reporter ?? []));
  const elsewhere = (nf: string): boolean =>
    scene.facts.elements.some(
      (each) => each.nf === nf && each.addresses.length > 0 && !each.addresses.includes(item.address ?? ''),
    );
  // What stops NFs from registering is the NRF, or the SCP in front of it.
  if (
    scene.alongside(same, 'not-registered').length > 0 ||
    scene.of('not-registered').some((each) => callers.includes(each.reporter ?? '')) ||
    callers.length > 2
  ) {
    return elsewhere('nrf') ? 'scp' : 'nrf';
  }
  const [caller] = callers;
  const [failure] = scene.alongside(same, 'failed');
  const wanted = calledBy(caller ?? '').filter(
    (nf) => !elsewhere(nf) && failure?.procedure && needing(nf).includes(failure.procedure),
  );
  return callers.length === 1 && scene.sees('sbi')
    ? failure?.procedure === 'registration'
      ? wanted[0]
      : wanted.findLast((nf) => nf !== 'chf')
    : undefined;
}

function outage(scene: Scene, nf: string | null, own: readonly Item[]): Hypothesis {
  const address = own.find((item) => item.address)?.address;
  const peer = [nfLabel(nf), address].filter(Boolean).join(' ');
  const direct = own.toSorted(
    (a, b) => Number(b.source === 'pcap') - Number(a.source === 'pcap') || b.subscribers.length - a.subscribers.length,
  );
  const signs = scene
    .about(nf, 'alive')
    .filter((sign) => nf !== null && (!address || !sign.address || sign.address === address));
  const lastTrouble = Math.max(...own.map(lastAttempt));
  const back =
    signs.find(
      (sign) =>
        sign.values.how !== 'active' &&
        sign.end > lastTrouble &&
        own.some(({ values }) => !sign.values.plane || !values.plane || values.plane === sign.values.plane),
    ) ?? scene.readyAfter(nf, [...own, ...scene.about(nf, 'not-discovered')]);
  const common = {
    nf,
    causes: [...direct, ...scene.about(nf, ...INDIRECT, 'left', 'association-ended').filter(() => nf !== null)],
    explains: consequences(scene, nf, own),
    breaks: needing(nf),
    forEveryone: true,
  };

  const waitingOn = blockedOn(scene, nf, own);
  const kinds = new Set(own.map(({ signal }) => signal));
  const callers = listed(unique(own.flatMap(({ reporter }) => (reporter ? nfLabel(reporter) : [])))) || 'its peers';
  const blocked = waitingOn
    ? undefined
    : blockedPath(scene, { nf, own, signs, isBack: back !== undefined, peer, callers });
  if (blocked) return { ...common, ...blocked };

  const elsewhere = listensElsewhere(scene, nf, own);
  const neverAnswered = own.some(({ source }) => source === 'pcap') && signs.length === 0;
  const stopped = neverAnswered ? 'does not answer' : 'stopped answering';
  const [category, title, what] = kinds.has('refused')
    ? ['dead-peer', 'is down', 'is not running: it refuses connections from']
    : kinds.has('undelivered')
      ? ['unreachable-peer', 'unreachable', 'cannot be reached by']
      : ['silent-peer', 'silent', nf === 'upf' ? `${stopped} PFCP from` : stopped];
  const named = own.some(({ about, values }) => about === nf || (nf === 'scp' && values.relayed));
  // From N2 alone, an AMF that waits for ever on a peer looks like one that has stopped.
  const blind = own.every(({ values }) => values.plane === 'n2') && !scene.sees('sbi');
  // A frozen NF misses its heartbeats too. Logs cannot tell one that the NRF still has from a blocked path.
  const isStillRegistered =
    own.every(({ source, signal }) => source === 'log' && signal === 'unanswered') &&
    scene.hasLogOf('nrf') &&
    nf !== null &&
    dependsOn(nf, 'nrf') &&
    scene.about(nf, ...INDIRECT, 'left').length === 0;
  const stale = scene.about(nf, 'discovered');
  const hearsay = own.every(({ source, address }) => source === 'log' && !address) && stale.length > 0;
  return {
    ...common,
    category,
    title: `${nf ? nfLabel(nf) : (address ?? 'A peer')} ${title}${back ? ', since recovered' : ''}`,
    summary: `The ${peer} ${what} the ${callers}.${back ? ' It has since come back.' : ''}`.replace(
      'the its peers',
      'its peers',
    ),
    weight:
      waitingOn || elsewhere
        ? WEIGHT.excused
        : nf === null
          ? WEIGHT.hinted + 0.1
          : !named || blind || hearsay
            ? WEIGHT.likely
            : isStillRegistered
              ? WEIGHT.likely + 0.14
              : WEIGHT.shown,
    excuse: waitingOn
      ? `It was itself waiting for the ${nfLabel(waitingOn.about)}.`
      : elsewhere && `It listens on ${elsewhere.address}.`,
    support: [...stale, ...(back ? [back] : signs.filter(({ values }) => values.how === 'answered'))],
    follows: kinds.has('refused')
      ? setOffBy(scene, nf, startOf(own.filter(({ signal }) => signal === 'refused')))
      : undefined,
    healed: back !== undefined,
    rivals: [
      ...(hearsay
        ? [
            rival(
              'nrf',
              `The NRF hands out a stale address for the ${nfLabel(nf)}`,
              `The logs do not show which address was called. Compare the NRF's ${nfLabel(nf)} profiles with where it really listens.`,
            ),
          ]
        : []),
      ...(isStillRegistered
        ? [
            rival(
              own[0]?.reporter ?? null,
              `The path from the ${callers} is blocked`,
              `It looks the same in logs, and the NRF still hears from the ${nfLabel(nf)}. A capture would settle it.`,
            ),
          ]
        : []),
      ...(blind
        ? [
            rival(
              'ausf',
              'The AMF waits for a peer',
              'An AMF that is only waiting usually rejects the UE after a while. SBI would settle it.',
            ),
          ]
        : []),
      ...(nf === 'udr' && !kinds.has('refused')
        ? [
            rival(
              'mongodb',
              'The UDR hangs on its database',
              'Nothing from the database is in view. Check it before the restart.',
            ),
          ]
        : []),
      ...(!named && nf && PLUMBING.includes(nf)
        ? [
            rival(
              nf === 'scp' ? 'nrf' : 'scp',
              `The address is the ${nf === 'scp' ? 'NRF' : 'SCP'}'s`,
              nf === 'scp' ? 'The NRF listens at another address.' : 'No SCP is in view.',
            ),
          ]
        : []),
    ],
    collect: [`The ${nfLabel(nf)}'s own log and process state, to learn why.`],
    remedy:
      nf === null
        ? manual(`Find out what should be listening at ${address}, and start it or correct the callers' configuration.`)
        : hearsay
          ? manual(
              `Check that the ${nfLabel(nf)} is running, and that the NRF's profiles for it hold the address where it listens. Remove outdated profiles.`,
            )
          : { kind: 'restart', nf },
  };
}

/** An unanswered call's span runs on for as long as its caller waited. */
function lastAttempt({ source, signal, start, end }: Item): number {
  return source === 'pcap' && signal !== 'refused' ? Math.max(start, end - WAIT_SECONDS) : end;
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
  const noAddress = nf === 'upf' ? scene.of('pool-exhausted') : [];
  return [...queuedBehind(scene, nf), ...plumbing, ...noAddress, ...scene.about(null, ...INDIRECT)].filter(since);
}
