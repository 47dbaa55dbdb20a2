import type { Endpoint } from '../../capture/address';
import type { Origin } from '../../capture/packet';
import type { Losses } from '../losses';
import type { MessageListener } from '../messages';
import { decodePfcp } from './pfcp';

export const PFCP_PORT = 8805;
/** A copy within this time is the same packet seen twice. PFCP's own retransmissions come seconds apart. */
const DUPLICATE_SECONDS = 0.05;

/** Reads the PFCP messages of UDP datagrams, each once. */
export class N4Reader {
  private recent = new Map<string, number>();
  private older = new Map<string, number>();
  private rotatedAt = 0;

  constructor(
    private readonly listener: MessageListener,
    private readonly losses: Losses,
  ) {}

  datagram(source: Endpoint, destination: Endpoint, bytes: Buffer, start: number, end: number, origin: Origin): void {
    const onOwnPort = source.port === PFCP_PORT || destination.port === PFCP_PORT;
    for (let at = start; at < end; ) {
      const pdu = decodePfcp(bytes, at, end);
      if ((!pdu || pdu.damaged) && onOwnPort) this.losses.malformed('PFCP', origin);
      if (!pdu) return;
      const key = `${source.address} ${destination.address} ${pdu.type} ${pdu.sequence} ${pdu.seid}`;
      const { file, frame, time } = origin;
      if (this.isFirstCopy(key, time)) this.listener.pfcp({ file, frame, time, source, destination, pdu });
      at = pdu.followedByAnother ? at + pdu.length : end;
    }
  }

  private isFirstCopy(key: string, time: number): boolean {
    if (Math.abs(time - this.rotatedAt) > 1) {
      this.older = this.recent;
      this.recent = new Map();
      this.rotatedAt = time;
    }
    const seen = this.recent.get(key) ?? this.older.get(key);
    if (seen !== undefined && Math.abs(time - seen) < DUPLICATE_SECONDS) return false;
    this.recent.set(key, time);
    return true;
  }
}
