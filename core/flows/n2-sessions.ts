// What NGAP and the NAS inside it say of the PDU sessions themselves, whatever becomes of the procedures.
import { MM, SM } from '../protocols/nas/names';
import type { NgapPdu } from '../protocols/ngap/ngap';
import type { Sessions } from './sessions';
import type { Subscriber } from './subscribers';

const NONE: readonly string[] = [];

/** `hidesAccept`: it sets up resources with a ciphered NAS message, which can only be an establishment's accept. */
export function followSessions(
  sessions: Sessions,
  subscriber: Subscriber,
  pdu: NgapPdu,
  hidesAccept: boolean,
  time: number,
): void {
  for (const { type, sessionId: id = 0, address, dnn, slices, nameServers = NONE } of pdu.nas) {
    if (type === SM.establishmentAccept) {
      const tunnel = pdu.sessions.find((item) => item.id === id)?.tunnel;
      const seen = { id, address, tunnels: tunnel ? [tunnel] : [], dnn, slice: slices?.[0] };
      sessions.establish('n2', subscriber, seen, time);
      for (const server of nameServers) sessions.nameServers.add(server);
    } else if (type === SM.releaseCommand) sessions.end(sessions.withId(subscriber, id), time);
    else if (type === MM.deregistrationRequest) sessions.endAll(subscriber, time);
  }
  for (const item of pdu.sessions) {
    const { id, tunnel } = item;
    if (!tunnel) continue;
    if (pdu.kind !== 'initiating') sessions.downlink(sessions.withId(subscriber, id), tunnel, time);
    else if (hidesAccept)
      sessions.describe(sessions.establish('n2', subscriber, { id, tunnels: [tunnel] }, time), item);
    else sessions.describe(sessions.resume(subscriber, id, tunnel, time), item);
  }
  for (const { id, tunnel } of pdu.moved) if (tunnel) sessions.downlink(sessions.withId(subscriber, id), tunnel, time);
  // With no NAS message, the gNB only lets go of the session's radio resources.
  if (pdu.cipheredBytes > 0) for (const { id } of pdu.released) sessions.end(sessions.withId(subscriber, id), time);
}
