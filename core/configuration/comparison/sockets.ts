// Two programs cannot listen on one address and port. Whichever starts second fails.
import { depthOf, nfLabel } from '../../flows/nf';
import { setting } from '../change';
import type { Socket } from '../picture';
import { isAddress, isLoopback, type Owned, type Site } from '../site';
import { describeAddress } from '../spelling';
import { type Comparison, type End, endOf, type Mismatch, type Way, way } from './mismatch';

/** A gNB calls on N2, from whatever port it gets. */
const isBound = ({ nf, link }: Socket): boolean => nf !== 'gnb' || link !== 'n2';

/** The elements of other kinds that listen where `socket` points. */
export function occupantsOf(site: Site, { nf, link, value: { host, port } }: Socket): Owned[] {
  return site
    .listenersAt(host)
    .filter(
      ({ socket }) =>
        socket.nf !== nf && isBound(socket) && socket.link === link && !!port && socket.value.port === port,
    );
}

export const sharedSockets: Comparison = (site) =>
  site.elements.flatMap((element) =>
    element.listens.filter(isBound).flatMap((socket) =>
      occupantsOf(site, socket)
        .filter((other) => movesBefore(element.nf, other.element.nf))
        .filter((other) => areOnOneHost({ element, socket }, other))
        .map((other) => clash({ element, socket }, other)),
    ),
  );

/** Fewer others have the address of a gNB than of a UPF, and of a UPF than of an SMF. */
function movesBefore(nf: string, other: string): boolean {
  const easeOf = (each: string): number => (each === 'gnb' ? Number.MAX_SAFE_INTEGER : depthOf(each));
  return easeOf(nf) === easeOf(other) ? nf > other : easeOf(nf) > easeOf(other);
}

/** Every host has the same loopback addresses. There, one has to call the other, or both the same peer. */
function areOnOneHost(one: Owned, other: Owned): boolean {
  const nearOf = ({ element }: Owned): string[] => [
    element.nf,
    ...element.calls.flatMap(({ nf, value }) => (isLoopback(value.host) ? nf : [])),
  ];
  const { host } = one.socket.value;
  return isLoopback(host) ? nearOf(one).some((nf) => nearOf(other).includes(nf)) : isAddress(host);
}

function clash(moved: Owned, kept: Owned): Mismatch {
  const endpoint = describeAddress(moved.socket.value);
  const endAt = ({ element, socket }: Owned): End => endOf(element, endpoint, socket.node, 'listening');
  const wayAt = (each: Owned): Way => way(each.element, endAt(each), setting(each.socket.node));
  return {
    aspect: 'socket',
    title: `The ${nfLabel(kept.element.nf)} and the ${nfLabel(moved.element.nf)} listen on one socket`,
    summary: `The ${nfLabel(kept.element.nf)} and the ${nfLabel(moved.element.nf)} both listen on ${endpoint}, so whichever starts second fails.`,
    ends: [endAt(moved), endAt(kept)],
    ways: [wayAt(moved), wayAt(kept)],
    certain: true,
  };
}
