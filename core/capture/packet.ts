import { Census } from './census';
import { TrafficCounter } from './traffic/counter';

/** Where something was seen. Frames count from 1 in their file; `time` is in epoch seconds. */
export interface Origin {
  readonly file: string;
  readonly frame: number;
  readonly time: number;
}

export interface Interface {
  readonly linkType: number;
  readonly ticksPerSecond: number;
  readonly offsetSeconds: number;
}

/** What a file's headers have said so far: all that it takes to read on from any packet. */
export interface Framing {
  readonly format: 'pcap' | 'modified-pcap' | 'pcapng';
  readonly littleEndian: boolean;
  readonly interfaces: readonly Interface[];
}

/** The packet under a reader's cursor. It is overwritten by the next one: nothing is allocated for a packet. */
export class Packet implements Origin {
  frame = 0;
  /** Its number in the file that is being read. In a kept capture, that can be less than `frame`. */
  ordinal = 0;
  time = 0;
  linkType = 0;
  start = 0;
  end = 0;
  /** Bytes that were on the wire but cut off by the snap length. */
  snapped = 0;
  /** Where `bytes` begins in the file. */
  offset = 0;
  /** Where its record begins and ends in `bytes`. */
  recordStart = 0;
  recordEnd = 0;
  framing: Framing = { format: 'pcap', littleEndian: true, interfaces: [] };
  /** Of its file. */
  readonly census = new Census();
  /** The start and the end of each block of secrets in its file so far. */
  readonly secretBlocks: number[] = [];

  constructor(
    readonly file: string,
    public bytes: Buffer,
    readonly carried = new TrafficCounter(),
  ) {}
}

export function originOf({ file, frame, time }: Origin): Origin {
  return { file, frame, time };
}

/** What some packets turn out to be. Those of a TCP connection share one, since its first few do not tell. */
export interface Nature {
  isSignalling: boolean;
}

export const SIGNALLING: Readonly<Nature> = { isSignalling: true };
export const OTHER_TRAFFIC: Readonly<Nature> = { isSignalling: false };

/** `end`: the file ended between packets. `cut`: it ended inside one. `damaged`: a record made no sense. */
export type ReadResult = 'packet' | 'end' | 'cut' | 'damaged';

export interface PacketFormat {
  next(packet: Packet): ReadResult;
}
