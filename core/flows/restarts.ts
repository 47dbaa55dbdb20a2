import type { Origin } from '../capture/packet';
import { PFCP } from '../protocols/pfcp/names';
import type { PfcpPdu } from '../protocols/pfcp/pfcp';
import type { Happening } from './calls';
import { areOfOneSet } from './horizon';
import type { Peer } from './peers';

interface History {
  stamp: number;
  sequence: number;
  lastSeen: Pick<Origin, 'file' | 'time'>;
  /** How often it was seen again, unchanged, a second or more later. */
  stood: number;
  readonly changes: Origin[];
  /** Those of the changes that come with another recording, and so do not show the stamp to be a running clock. */
  across: number;
  /** The latest heartbeat that changed it to the time at which it was sent. */
  ticked?: Origin;
}

const NTP_TO_EPOCH = 2_208_988_800;

const showsRestarts = ({ changes, across, stood }: History): boolean =>
  changes.length > 0 && stood >= Math.max(1, changes.length - across);

/**
 * TS 23.007, clause 19A: a later PFCP Recovery Time Stamp means that the node has restarted. Some nodes put the current
 * time in every request instead, so requests and responses are followed apart, and a stamp that never stands still is no restart.
 */
export class Restarts {
  private readonly histories = new Map<Peer, [inResponses?: History, inRequests?: History]>();

  /** To be called before `peer` is told that it was heard. */
  note(peer: Peer, { isRequest: inRequest, sequence, type }: PfcpPdu, stamp: number, origin: Origin): void {
    const both = this.histories.get(peer) ?? [];
    this.histories.set(peer, both);
    const history = both[inRequest ? 1 : 0];
    const seen = { file: origin.file, time: origin.time };
    if (!history) {
      const wasAlreadyOld = origin.time + NTP_TO_EPOCH - stamp > 2;
      // The first stamp in view can tell too: the node was heard before the time at which it says that it started.
      const changes = peer.lastHeard > 0 && stamp - NTP_TO_EPOCH > peer.lastHeard + 1 && wasAlreadyOld ? [origin] : [];
      both[inRequest ? 1 : 0] = { stamp, sequence, lastSeen: seen, stood: Number(wasAlreadyOld), changes, across: 0 };
      return;
    }
    // A late copy, as from a second capture with another clock, tells nothing.
    if (stamp < history.stamp || (stamp === history.stamp && sequence === history.sequence)) return;
    const { file, time } = history.lastSeen;
    if (stamp > history.stamp) {
      history.changes.push(origin);
      if (type === PFCP.heartbeatRequest && Math.abs(origin.time + NTP_TO_EPOCH - stamp) < 2) history.ticked = origin;
      if (file !== origin.file && !areOfOneSet(file, origin.file)) history.across++;
    } else if (origin.time - time >= 1) history.stood++;
    history.stamp = stamp;
    history.sequence = sequence;
    history.lastSeen = seen;
  }

  found(): Happening[] {
    return [...this.histories].flatMap(([peer, both]) => {
      const [changes = []] = both
        .flatMap((history) => (history && showsRestarts(history) ? [history.changes] : []))
        .sort((a, b) => (a[0]?.time ?? 0) - (b[0]?.time ?? 0));
      const seen = { nf: undefined, peer, address: peer.endpoint.address };
      const ticked = changes.length === 0 ? both[1]?.ticked : undefined;
      return ticked
        ? [{ ...seen, kind: 'stamp-runs', origin: ticked } as const]
        : changes.map((origin): Happening => ({ ...seen, kind: 'restarted', origin }));
    });
  }
}
