import { PacketIndex } from '../trace/captures/packet-index';
import { LineIndex } from '../trace/line-index';

/** A trace, opened for one request. */
export interface Indexes {
  /** Undefined with no captures. */
  readonly packets: PacketIndex | undefined;
  readonly lines: LineIndex;
}

export function openIndexes(trace: string): Indexes {
  return { packets: PacketIndex.open(trace), lines: new LineIndex(trace) };
}
