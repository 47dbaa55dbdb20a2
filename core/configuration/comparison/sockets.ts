// Two programs cannot listen on one address and port. Whichever starts second fails.
import { depthOf, nfLabel } from '../../flows/nf';
import { setting } from '../change';
import type { Element, Socket } from '../picture';
import { isAddress, isLoopback, type Site } from '../site';
import { describeAddress } from '../spelling';
import { type Comparison, type End, endOf, type Mismatch, type Way, way } from './mismatch';

export interface Owned {
  readonly element: Element;
  readonly socket: Socket;
}

/** A gNB calls on N2, from whatever port it gets. */
const listenersOf = (site: Site): Owned[] =>
  site.elements.flatMap((element) =>
    element.listens.filter(({ nf, link }) => nf !== 'gnb' || link !== 'n2').map((socket) => ({ element, socket })),
  );

function isSameSocket({ link, value: { host, port } }: Socket, other: Socket): boolean {
  return link === other.link && !!host && host === other.value.host && !!port && port === other.value.port;
}

/** An element of another kind that listens where `socket` points. */
export function occupantOf(site: Site, socket: Socket): Owned | undefined {
  return listenersOf(site).find((each) => each.element.nf !== socket.nf && isSameSocket(socket, each.socket));
}

export const sharedSockets: Comparison = (site) =>
  listenersOf(site).flatMap((one, at, all) =>
    all
      .slice(at + 1)
      .filter((other) => other.element.nf !== one.element.nf && isSameSocket(one.socket, other.socket))
      .filter((other) => areOnOneHost(one, other))
      .map((other) => clash(one, other)),
  );

/** Every host has the same loopback addresses. There, one has to call the other, or both the same peer. */
function areOnOneHost(one: Owned, other: Owned): boolean {
  const nearOf = ({ element }: Owned): string[] => [
    element.nf,
    ...element.calls.flatMap(({ nf, value }) => (isLoopback(value.host) ? nf : [])),
  ];
  const { host } = one.socket.value;
  return isLoopback(host) ? nearOf(one).some((nf) => nearOf(other).includes(nf)) : isAddress(host);
}

function clash(...both: [Owned, Owned]): Mismatch {
  // Fewer others have the address of a gNB than of a UPF, and of a UPF than of an SMF.
  const easeOf = ({ element: { nf } }: Owned): number => (nf === 'gnb' ? Number.MAX_SAFE_INTEGER : depthOf(nf));
  const [moved, kept] = both.sort((a, b) => easeOf(b) - easeOf(a));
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
