// An element that is frozen, dead or cut off, as those who call it see it.
import { overlap } from '../../evidence/evidence';
import { calledBy, dependsOn, depthOf, nfLabel, PLUMBING } from '../../flows/nf';
import { listed, unique } from '../../wording';
import { type Family, type Hypothesis, manual, needing, rival, WEIGHT } from '../hypothesis';
import { DIRECT, endOf, INDIRECT, type Item, type Scene, startOf } from '../scene';

export const silentPeer: Family = (scene) => {
  const troubles = scene.of(...DIRECT);
  const byPeer = Map.groupBy(troubles, (item) => identify(scene, item, troubles) ?? `at ${item.address}`);
  return [...byPeer].map(([peer, own]) => outage(scene, peer.startsWith('at ') ? null : peer, own));
};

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
  const active = signs.find(({ source, end }) => source === 'pcap' && end > startOf(own) + 3);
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
  if (
    active &&
    !kinds.has('refused') &&
    (kinds.has('undelivered') ||
      (!back && own.every(({ values }) => values.plane === 'n4') && active.values.plane === 'n4'))
  ) {
    const caller = own.find(({ reporter }) => reporter)?.reporter ?? null;
    // Either end may hold the filter. The inner one is named, since the outer one still serves its other peers.
    const [blamed, other] =
      depthOf(caller) > depthOf(nf) && !PLUMBING.includes(caller ?? '') ? [caller, nf] : [nf, caller];
    return {
      ...common,
      nf: blamed,
      breaks: needing(blamed),
      category: 'blocked-path',
      title: `Path from ${callers} to ${nfLabel(nf)} blocked`,
      summary: `Packets from the ${callers} do not reach the ${peer}, although it is running and talks to others: something on that path drops them.`,
      weight: WEIGHT.inferred,
      support: [active],
      rivals: [
        rival(
          other,
          `A filter at the ${nfLabel(other)}'s end`,
          'The capture cannot tell which end drops the packets. Check both.',
        ),
      ],
      collect: [`The firewall rules, network policies and routes between the ${callers} and the ${nfLabel(nf)}.`],
      remedy: manual(
        `Find and remove what drops traffic from the ${callers} to the ${peer}: a firewall rule, a network policy or a route. Both ends are running, so a restart would not help.`,
      ),
    };
  }

  const [category, title, what] = kinds.has('refused')
    ? ['dead-peer', 'is down', 'is not running: it refuses connections from']
    : kinds.has('undelivered')
      ? ['unreachable-peer', 'unreachable', 'cannot be reached by']
      : ['silent-peer', 'silent', nf === 'upf' ? 'stopped answering PFCP from' : 'stopped answering'];
  const named = own.some(({ about }) => about === nf);
  // From N2 alone, an AMF that waits for ever on a peer looks like one that has stopped.
  const blind = own.every(({ values }) => values.plane === 'n2') && !scene.sees('sbi');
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
    weight: waitingOn
      ? WEIGHT.excused
      : nf === null
        ? WEIGHT.hinted + 0.1
        : !named || blind || hearsay
          ? WEIGHT.likely
          : WEIGHT.shown,
    excuse: waitingOn && `It was itself waiting for the ${nfLabel(waitingOn.about)}.`,
    support: [...stale, ...(back ? [back] : signs.filter(({ values }) => values.how === 'answered'))],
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
      ...(blind
        ? [
            rival(
              'ausf',
              'The AMF waits for a peer',
              'An AMF that is only waiting usually rejects the UE after a while. SBI would settle it.',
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
  return source === 'pcap' && signal !== 'refused' ? Math.max(start, end - 11) : end;
}

/** An element that takes requests and says nothing may be queued behind one of its own calls. */
function blockedOn(scene: Scene, nf: string | null, own: readonly Item[]): Item | undefined {
  if (nf === null || own.some(({ signal }) => signal !== 'unanswered')) return undefined;
  return scene
    .of(...DIRECT, 'not-discovered', 'database-unreachable')
    .filter(
      ({ reporter, about, values }) =>
        (reporter === nf || nf === 'scp') &&
        about !== nf &&
        dependsOn(nf, about ?? 'nrf') &&
        values.step !== 'profile' &&
        !values.incidental,
    )
    .find((deeper) => own.some((item) => overlap(item, deeper)) && deeper.start <= startOf(own) + 11);
}

/** What goes wrong elsewhere because this element is away. */
function consequences(scene: Scene, nf: string | null, own: readonly Item[]): Item[] {
  const since = (item: Item): boolean => item.end >= startOf(own) - 11 && item.start <= endOf(own) + 60;
  const queued = scene
    .of('unanswered')
    .filter(
      ({ about }) => about !== null && nf !== null && dependsOn(about, nf) && !dependsOn(nf, about) && about !== nf,
    );
  const stuck = queued.filter((item) => blockedOn(scene, item.about, scene.about(item.about, ...DIRECT)) !== undefined);
  const plumbing =
    nf === null || PLUMBING.includes(nf)
      ? scene
          .of('not-registered', 'not-discovered', 'dropped')
          .filter(({ about }) => about === 'nrf' || scene.about(about, ...DIRECT).length === 0)
      : [];
  const noAddress = nf === 'upf' ? scene.of('pool-exhausted') : [];
  return [...stuck, ...plumbing, ...noAddress, ...scene.about(null, ...INDIRECT)].filter(since);
}
