// The PDU session lists of TS 38.413, clause 9.4.5, and the transfers inside them, of clause 9.3.4.
import { readTunnel, type Tunnel } from '../identities';
import { appended } from '../lists';
import type { Encoded } from '../messages';
import type { Slice } from '../slices';
import { type NgapCause, readCause } from './cause';
import { readItems, readSlice } from './elements';
import type { PerReader } from './per';

const IE = { ambr: 130, flows: 136, uplinkTunnel: 139 } as const;
const NON_DYNAMIC_5QI = 0;

/** For each answer's transfer, the bits of preamble that come before the gNB's tunnel. */
export const BEFORE_TUNNEL = { setUp: 5 + 2, switched: 4, admitted: 6 } as const;

export class SessionItem {
  slice: Slice | undefined;
  /** The sender's side of the N3 tunnel: the UPF's in the AMF's message, and the gNB's in the gNB's. */
  tunnel: Tunnel | undefined;
  /** Of its first QoS flow. */
  fiveQi: number | undefined;
  /** Its AMBR, in bits a second. */
  downlinkRate: number | undefined;
  uplinkRate: number | undefined;
  failure: NgapCause | undefined;

  constructor(readonly id: number) {}
}

/** The items of a set-up or modify request. The NAS message that each may carry is added to the `carrier`'s. */
export function readRequestedSessions(
  per: PerReader,
  isSetup: boolean,
  carrier: { nasPdus: readonly Encoded[] },
): readonly SessionItem[] {
  let items: readonly SessionItem[] = [];
  for (let left = per.number(1) + 1; left > 0; left--) {
    const preamble = per.bits(3);
    const item = new SessionItem(per.number(1));
    if (preamble & 2) carrier.nasPdus = appended(carrier.nasPdus, per.encoded());
    if (isSetup) item.slice = readSlice(per);
    const transfer = per.contents();
    if (isSetup) readSetupTransfer(transfer, item);
    items = appended(items, item);
    per.skipExtensions((preamble & 1) === 1);
  }
  return items;
}

export function readAnsweredSessions(per: PerReader, bitsBeforeTunnel: number): SessionItem[] {
  return readItems(per, per.number(1) + 1, () => {
    const item = new SessionItem(per.number(1));
    const transfer = per.contents();
    // Some test tools send an empty transfer.
    if (transfer.end - transfer.at > 8) {
      transfer.bits(bitsBeforeTunnel);
      item.tunnel = readTransportLayer(transfer);
    }
    return item;
  });
}

export function readFailedSessions(per: PerReader): SessionItem[] {
  return readItems(per, per.number(1) + 1, () => {
    const item = new SessionItem(per.number(1));
    const transfer = per.contents();
    transfer.bits(3);
    item.failure = readCause(transfer);
    return item;
  });
}

export function readReleasedSessions(per: PerReader): SessionItem[] {
  return readItems(per, per.number(1) + 1, () => {
    const item = new SessionItem(per.number(1));
    per.contents();
    return item;
  });
}

function readSetupTransfer(transfer: PerReader, item: SessionItem): void {
  for (let left = transfer.ieCount(); left > 0; left--) {
    const id = transfer.ieId();
    const value = transfer.contents();
    if (id === IE.uplinkTunnel) item.tunnel = readTransportLayer(value);
    else if (id === IE.flows) item.fiveQi = readFirstFiveQi(value);
    else if (id === IE.ambr) {
      value.bits(2);
      item.downlinkRate = readBitRate(value);
      item.uplinkRate = readBitRate(value);
    }
  }
}

function readTransportLayer(per: PerReader): Tunnel | undefined {
  if (per.flag()) return undefined;
  per.bits(2 + 1);
  // 32 bits of IPv4, 128 of IPv6, or 160 of both with IPv4 first (TS 38.414, clause 5.1).
  const size = (per.bits(8) + 1) >> 3;
  const at = per.octets(size);
  return size >= 4 ? readTunnel(per.bytes, at, size === 16 ? 16 : 4, per.number(4)) : undefined;
}

function readBitRate(per: PerReader): number {
  return per.number(per.flag() ? per.number(1) : per.bits(3) + 1);
}

/** After the list's length, the item's preamble, its QFI and the preamble of its parameters. */
function readFirstFiveQi(per: PerReader): number | undefined {
  per.bits(6 + 3 + 7 + 5);
  if (per.bits(2) !== NON_DYNAMIC_5QI) return undefined;
  return (per.bits(5 + 1) & 1) === 0 ? per.number(1) : undefined;
}
