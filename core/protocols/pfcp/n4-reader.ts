import type { Endpoint } from '../../capture/address';
import type { Origin } from '../../capture/packet';
import type { Losses } from '../losses';
import type { MessageListener } from '../messages';
import { decodePfcp } from './pfcp';

export const PFCP_PORT = 8805;

/** Reads the PFCP messages of UDP datagrams. */
export class N4Reader {
  /** Where PFCP has been seen to go. */
  readonly ports = new Set([PFCP_PORT]);

  constructor(
    private readonly listener: MessageListener,
    private readonly losses: Losses,
  ) {}

  datagram(source: Endpoint, destination: Endpoint, bytes: Buffer, start: number, end: number, origin: Origin): void {
    const onOwnPort = source.port === PFCP_PORT || destination.port === PFCP_PORT;
    this.ports.add(destination.port);
    for (let at = start; at < end; ) {
      const pdu = decodePfcp(bytes, at, end);
      if ((!pdu || pdu.damaged) && onOwnPort) this.losses.malformed('PFCP', origin);
      if (!pdu) return;
      const { file, frame, time } = origin;
      const until = Math.min(end, at + pdu.length);
      this.listener.pfcp({ file, frame, time, source, destination, pdu, bytes, start: at, end: until });
      at = pdu.followedByAnother ? until : end;
    }
  }
}
