import type { Endpoint } from '../capture/address';
import { type Origin, originOf } from '../capture/packet';

export interface Tally {
  count: number;
  readonly first: Origin;
}

/** Everything that the decoders saw and could not read. None of it may pass for silence. */
export class Losses {
  readonly malformedMessages = new Map<string, Tally>();
  cipheredMessages: Tally | undefined;
  /** HTTP/2 header blocks with a field that refers to compression state from before the capture. */
  partialHeaders: Tally | undefined;
  /** Holes in the TCP streams of SBI connections. */
  gaps: Tally | undefined;
  /** Encrypted connections that could be SBI. */
  tls: (Tally & { readonly ports: Set<number> }) | undefined;

  malformed(protocol: string, origin: Origin): void {
    this.malformedMessages.set(protocol, counted(this.malformedMessages.get(protocol), origin));
  }

  ciphered(origin: Origin): void {
    this.cipheredMessages = counted(this.cipheredMessages, origin);
  }

  partialHeader(origin: Origin): void {
    this.partialHeaders = counted(this.partialHeaders, origin);
  }

  gap(origin: Origin): void {
    this.gaps = counted(this.gaps, origin);
  }

  encrypted(server: Endpoint, origin: Origin): void {
    this.tls ??= { count: 0, first: originOf(origin), ports: new Set() };
    this.tls.count++;
    this.tls.ports.add(server.port);
  }
}

function counted(tally: Tally | undefined, origin: Origin): Tally {
  if (!tally) return { count: 1, first: originOf(origin) };
  tally.count++;
  return tally;
}
