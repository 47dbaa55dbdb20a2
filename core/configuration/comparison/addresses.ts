// Each address that is called or advertised, against where its owner listens.

import { nfLabel } from '../../flows/nf';
import { listed, unique } from '../../wording';
import { setting } from '../change';
import type { Element, Socket } from '../picture';
import { areNeighbours, hostsOf, isAddress, isLoopback, labelOf, type Owned, type Site } from '../site';
import { describeAddress, PORTS } from '../spelling';
import { OUT_OF_REACH } from './loopback';
import { type Comparison, type End, endOf, type Mismatch, onlyOne, type Way, way } from './mismatch';
import { occupantsOf } from './sockets';

export const addresses: Comparison = (site) => {
  const calls = site.elements.flatMap((element) => element.calls.map((socket) => ({ element, socket })));
  const astray = calls.filter((call) => isAstray(site, call.socket));
  const regular = calls.filter(({ socket }) => !socket.occasional);
  const alike = Map.groupBy(
    astray,
    ({ socket }) => `${socket.nf} ${socket.link} ${socket.occasional} ${describeAddress(socket.value)}`,
  );
  return [
    ...[...alike.values()].map((callers) => ofCalls(site, callers as [Owned, ...Owned[]], regular, astray)),
    ...site.elements.flatMap((element) => [
      ...element.listens.flatMap((socket) => ofAdvertised(site, element, socket)),
      ...ofAnnounced(site, element),
    ]),
    ...ofDiscovery(site),
  ];
};

function listenersFor(site: Site, { nf, link }: Socket): Owned[] {
  return site
    .of(nf)
    .flatMap((element) =>
      element.listens.filter((socket) => socket.link === link).map((socket) => ({ element, socket })),
    );
}

const isAtHost = (site: Site, listener: Socket, host: string | undefined): boolean =>
  site.isSameHost(listener.value.host, host) || site.isSameHost(listener.advertised?.value, host);

const differ = <Part>(a: Part | undefined, b: Part | undefined): boolean =>
  a !== undefined && b !== undefined && a !== b;

/**
 * A name and an address may be one host. So may two names, unless the one that is called is another element's, or a
 * Compose file knows only the listener's.
 */
function mayReach(site: Site, call: Socket, listener: Socket): boolean {
  const [{ host, port, scheme }, own] = [call.value, listener.value];
  // Where it advertises a host, something in between may change the port too.
  if (site.isSameHost(listener.advertised?.value, host) && !site.isSameHost(own.host, host) && own.host) return true;
  if (isAtHost(site, listener, host)) return !differ(port, own.port) && !differ(scheme, own.scheme);
  if (!isAddress(host) && host !== 'localhost' && occupantsOf(site, call).length > 0) return false;
  if (host === undefined || own.host === undefined) return true;
  if (isAddress(host) && isAddress(own.host)) return false;
  return isAddress(host) || !site.containers.some(({ hosts }) => hosts.includes(own.host ?? ''));
}

function isAstray(site: Site, call: Socket): boolean {
  const listeners = listenersFor(site, call);
  return listeners.length > 0 && !listeners.some(({ socket }) => mayReach(site, call, socket));
}

function ofCalls(
  site: Site,
  callers: readonly [Owned, ...Owned[]],
  calls: readonly Owned[],
  astray: readonly Owned[],
): Mismatch {
  const [{ element: caller, socket: call }] = callers;
  const listeners = listenersFor(site, call);
  const reaching = (listener: Owned): Owned[] =>
    calls.filter(
      ({ socket }) => socket.nf === call.nf && socket.link === call.link && mayReach(site, socket, listener.socket),
    );
  const atHost = listeners.filter(({ socket }) => isAtHost(site, socket, call.value.host));
  const uncalled = listeners.filter((each) => reaching(each).length === 0);
  const likeliest = [atHost, listeners, uncalled]
    .map((some) => onlyOne(some, ({ element }) => `${element.root.file.name} ${element.root.start}`))
    .find(Boolean);
  const { element: owner, socket: listener } = likeliest ?? (listeners[0] as Owned);
  const others = reaching({ element: owner, socket: listener });

  const atCaller = endOf(caller, describeAddress(call.value), call.node, `calling the ${nfLabel(call.nf)}`);
  const atOwner = endOf(owner, describeAddress(listener.value), listener.node, 'listening');
  const right = {
    ...call.value,
    ...JSON.parse(JSON.stringify(listener.value)),
    ...(atHost.length > 0 && { host: call.value.host }),
  };
  const ofCaller = way(caller, atCaller, likeliest ? call.become(right) : setting(call.node), likeliest && atOwner);
  const moved = { ...call.value, ...(atHost.length > 0 && { host: listener.value.host }) };
  const ofOwner =
    atHost.length > 0 || isOnHost(site, call.value.host, owner, callers)
      ? way(owner, atOwner, listener.become(moved), atCaller)
      : way(owner, atOwner, setting(listener.node));

  const areAgreed = astray
    .filter(({ socket }) => !socket.occasional && socket.nf === call.nf && socket.link === call.link)
    .every((each) => callers.includes(each));
  // The owner cannot be moved to where another element listens.
  const [occupant] = occupantsOf(site, call);
  const { isOwners, witness } = occupant
    ? { isOwners: false, witness: `That is where the ${labelOf(occupant.element)} listens.` }
    : oddOne(site, { callers, call, owner, listener, others, areAgreed });
  const ways: [Way, Way] = isOwners ? [ofOwner, ofCaller] : [ofCaller, ofOwner];
  const names = unique(callers.map(({ element }) => `the ${labelOf(element)}`));
  const calling = (each: Owned): End =>
    endOf(each.element, describeAddress(each.socket.value), each.socket.node, `calling the ${nfLabel(call.nf)}`);
  return {
    aspect: call.link === 'radio' ? 'cell' : 'address',
    title: isOwners
      ? `The ${nfLabel(call.nf)} listens at the wrong address`
      : `The ${nfLabel(caller.nf)} has the wrong address for the ${nfLabel(call.nf)}`,
    summary: `The ${labelOf(owner)} listens on ${atOwner.value}, and ${listed(names)} ${names.length > 1 ? 'call' : 'calls'} it at ${atCaller.value}.`,
    ends: [atCaller, atOwner, ...[...callers.slice(1), ...others].slice(0, 2).map(calling)],
    ways,
    witness,
    certain: isCertain(callers, call, owner, listener, others, atHost.length > 0),
    touches: {
      callers: unique(callers.map(({ element }) => element.nf)),
      peer: call.nf,
      addresses: call.value.host ? [call.value.host] : [],
      port: call.value.port,
      supis: call.link === 'radio' ? callers.flatMap(({ element }) => element.sim?.supi.value ?? []) : undefined,
    },
  };
}

/** An address that is called from afar may be a Service's or a NAT's, on which its owner cannot listen. */
function isOnHost(site: Site, called: string | undefined, owner: Element, callers: readonly Owned[]): boolean {
  if (!isAddress(called) || isLoopback(called) || site.sent.addresses.has(called)) return true;
  return [owner, ...callers.map(({ element }) => element)].flatMap(hostsOf).some((own) => areNeighbours(own, called));
}

interface Parties {
  readonly callers: readonly Owned[];
  readonly call: Socket;
  readonly owner: Element;
  readonly listener: Socket;
  /** Those who call it where it listens. */
  readonly others: readonly Owned[];
  /** Nobody calls it at a third address. */
  readonly areAgreed: boolean;
}

function oddOne(
  site: Site,
  { callers, call, owner, listener, others, areAgreed }: Parties,
): { isOwners: boolean; witness?: string } {
  const [called, listening] = [call.value.host, listener.value.host];
  const alsoAt = (host: string | undefined): boolean =>
    called !== listening &&
    owner.listens.some((socket) => socket !== listener && socket.value.host === host && socket.link !== listener.link);
  const isSeen = (host = ''): boolean => called !== listening && site.sent.addresses.has(host);
  if (others.length > 0) return { isOwners: false, witness: 'Others call it where it listens.' };
  if (callers.length > 1 && areAgreed)
    return { isOwners: true, witness: 'All its callers have the same address for it.' };
  if (alsoAt(called)) return { isOwners: true, witness: `Its other interfaces are at ${called}.` };
  if (isLoopback(listening) && !isLoopback(called)) return { isOwners: true, witness: OUT_OF_REACH };
  if (alsoAt(listening)) return { isOwners: false, witness: `Its other interfaces are at ${listening} too.` };
  if (isSeen(listening) && !isSeen(called))
    return { isOwners: false, witness: `The captures show it at ${listening}.` };
  if (isSeen(called) && !isSeen(listening) && site.sent.at(call.nf).includes(called ?? ''))
    return { isOwners: true, witness: `The captures show it at ${called}.` };
  const ports = site.elements.flatMap(({ listens }) =>
    listens.filter((socket) => socket !== listener && socket.link === call.link),
  );
  const usual = PORTS[call.link] ?? onlyOne(ports.flatMap(({ value }) => value.port ?? []));
  const isUsualPort = (port: number | undefined): boolean =>
    called === listening && port !== undefined && port === usual && call.value.port !== listener.value.port;
  if (isUsualPort(call.value.port) || isUsualPort(listener.value.port))
    return { isOwners: isUsualPort(call.value.port), witness: `The usual port is ${usual}.` };
  return { isOwners: false };
}

/** A translated address, or a second instance whose file was not given, would make it work. */
function isCertain(
  callers: readonly Owned[],
  call: Socket,
  owner: Element,
  listener: Socket,
  others: readonly Owned[],
  isAtOwner: boolean,
): boolean {
  const [called, listening] = [call.value.host, listener.value.host];
  if (call.occasional) return false;
  // Each has another entry that reaches it, as in a UE's search list.
  if (callers.every(({ element }) => others.some((other) => other.element === element))) return false;
  if (isAtOwner || hostsOf(owner).includes(called ?? '')) return true;
  if (!isAddress(called)) return others.length > 0;
  const isNextTo = (host: string | undefined): boolean =>
    callers.some(({ element }) => hostsOf(element).some((own) => areNeighbours(own, host)));
  if (isLoopback(listening) !== isLoopback(called)) return isLoopback(listening) || others.length > 0;
  if (call.link === 'radio') return others.length > 0 || callers.length > 1;
  return isNextTo(listening) || (call.link !== 'n2' && others.length === 0 && isNextTo(called));
}

function ofAdvertised(site: Site, element: Element, socket: Socket): Mismatch[] {
  const {
    advertised,
    value: { host },
    link,
    node,
  } = socket;
  if (!advertised || !isAddress(advertised.value) || !isAddress(host) || site.isSameHost(host, advertised.value))
    return [];
  const [told, real] = [
    endOf(element, advertised.value, advertised.node, 'advertised'),
    endOf(element, host, node, 'listening'),
  ];
  const certain = isLoopback(advertised.value) && !isLoopback(host);
  const ways = [
    way(element, told, advertised.become(host), real),
    way(element, real, socket.become({ ...socket.value, host: advertised.value }), told),
  ] as const;
  const hasOtherAt = (address: string): boolean =>
    element.listens.some((other) => other !== socket && other.value.host === address);
  const isListenerOdd = !certain && !hasOtherAt(host) && (hasOtherAt(advertised.value) || isLoopback(host));
  return [
    {
      aspect: link === 'n3' ? 'tunnel' : 'address',
      title: `The ${nfLabel(element.nf)} ${isListenerOdd ? 'listens at' : 'advertises'} the wrong address`,
      summary: `The ${nfLabel(element.nf)} listens on ${host} and advertises ${advertised.value}${certain ? ', which no other host can reach' : ', which works only if something translates it'}.`,
      ends: [told, real],
      ways: isListenerOdd ? [ways[1]] : [ways[0]],
      witness: 'Both are in its own file.',
      certain,
      touches: { peer: element.nf, addresses: [advertised.value] },
    },
  ];
}

function ofAnnounced(site: Site, element: Element): Mismatch[] {
  // With fewer files than it has peers, this may be the address of one whose file was not given.
  const isWhole = site.of('upf').length >= element.calls.filter(({ link }) => link === 'n4').length;
  return (element.announces ?? []).flatMap((socket): Mismatch[] => {
    const listener = onlyOne(listenersFor(site, socket), (each) => `${each.socket.value.host}`);
    if (!listener || !isWhole || !isAstray(site, socket)) return [];
    const told = endOf(element, `${socket.value.host}`, socket.node, "as the UPF's N3");
    const real = endOf(listener.element, `${listener.socket.value.host}`, listener.socket.node, 'listening');
    const ofSmf = way(element, told, socket.become(listener.socket.value), real);
    const ofUpf = way(listener.element, real, listener.socket.become(socket.value), told);
    const hasOtherAt = (host: string): boolean =>
      listener.element.listens.some(({ link, value }) => link === 'n4' && value.host === host);
    const isUpfOnLoopback = isLoopback(real.value) && !isLoopback(told.value);
    const byN4 =
      hasOtherAt(told.value) || hasOtherAt(real.value) ? "The UPF's N4 address agrees with the other end." : undefined;
    return [
      {
        aspect: 'tunnel',
        title: 'SMF and UPF disagree on the N3 address',
        summary: `The SMF sends gNBs to ${told.value}, and the UPF listens on ${real.value}.`,
        ends: [told, real],
        ways: isUpfOnLoopback || hasOtherAt(told.value) ? [ofUpf, ofSmf] : [ofSmf, ofUpf],
        witness: isUpfOnLoopback ? OUT_OF_REACH : byN4,
        certain: isLoopback(told.value) !== isLoopback(real.value) || areNeighbours(told.value, real.value),
        touches: { peer: 'upf', addresses: [told.value] },
      },
    ];
  });
}

function ofDiscovery(site: Site): Mismatch[] {
  const [upf] = site.of('upf');
  if (!upf?.unregistered || site.of('upf').some(({ unregistered }) => !unregistered)) return [];
  const atUpf = endOf(upf, `${upf.software}, which never registers`, upf.unregistered);
  return site.of('smf').flatMap((smf): Mismatch[] => {
    if (!smf.findsUpfByNrf) return [];
    const atSmf = endOf(smf, 'Takes its UPF from the NRF', smf.findsUpfByNrf);
    return [
      {
        aspect: 'discovery',
        title: 'The SMF waits for a UPF that never registers',
        summary: `The SMF takes its UPF only from the NRF, and ${upf.software} does not register there.`,
        ends: [atSmf, atUpf],
        ways: [
          {
            ...way(smf, atSmf, setting(smf.findsUpfByNrf, 'no')),
            source: "the switch's only other value, with which the SMF uses the UPF address that it is given",
          },
        ],
        witness: `${upf.software} has no setting for it.`,
        certain: true,
        touches: { peer: 'upf', callers: ['smf'] },
      },
    ];
  });
}
