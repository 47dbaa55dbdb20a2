/** Where something was seen. Frames count from 1 in their file; `time` is in epoch seconds. */
export interface Origin {
  readonly file: string;
  readonly frame: number;
  readonly time: number;
}

/** The packet under a reader's cursor. It is overwritten by the next one: nothing is allocated for a packet. */
export class Packet implements Origin {
  frame = 0;
  time = 0;
  linkType = 0;
  start = 0;
  end = 0;
  /** Bytes that were on the wire but cut off by the snap length. */
  snapped = 0;

  constructor(
    readonly file: string,
    public bytes: Buffer,
  ) {}
}

export function originOf({ file, frame, time }: Origin): Origin {
  return { file, frame, time };
}

/** `end`: the file ended between packets. `cut`: it ended inside one. `damaged`: a record made no sense. */
export type ReadResult = 'packet' | 'end' | 'cut' | 'damaged';

export interface PacketFormat {
  next(packet: Packet): ReadResult;
}
