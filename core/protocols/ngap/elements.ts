// The NGAP information elements that triage needs. Layouts follow the ASN.1 of TS 38.413, clause 9.4.5.
import { formatAddress } from '../../capture/address';
import { readPlmn, sliceOf, tunnelOf } from '../identities';
import { type NgapCause, readCause } from './cause';
import type { PerReader } from './per';

const UPLINK_TUNNEL_IE = 139;
const LOCATION = { eutra: 0, nr: 1 } as const;

/** A PLMN with its slices, and for a gNB the tracking area that they are offered in. */
export interface Served {
  readonly plmn: string;
  readonly slices: readonly string[];
  readonly tac?: number;
}

export interface SessionItem {
  readonly id: number;
  readonly slice?: string;
  /** The UPF's end of the N3 tunnel. */
  readonly tunnel?: string;
  readonly failure?: NgapCause;
}

export function readAmfUeId(per: PerReader): number {
  return per.number(per.bits(3) + 1);
}

export function readRanUeId(per: PerReader): number {
  return per.number(per.bits(2) + 1);
}

/** The 5G-TMSI of a FiveG-S-TMSI, after its preamble, AMF set and pointer. */
export function readTmsi(per: PerReader): number {
  per.bits(2 + 10 + 6);
  return per.number(4);
}

export function readName(per: PerReader): string | undefined {
  if (per.flag()) return undefined;
  const start = per.octets(per.bits(8) + 1);
  return per.bytes.toString('latin1', start, per.at);
}

export function plmnOf(per: PerReader): string {
  return readPlmn(per.bytes, per.octets(3));
}

export function readLocation(per: PerReader): { plmn: string; tac: number } | undefined {
  const choice = per.bits(2);
  if (choice !== LOCATION.eutra && choice !== LOCATION.nr) return undefined;
  const cellExtended = (per.bits(3 + 2) & 1) === 1;
  per.octets(3);
  per.octets(choice === LOCATION.nr ? 4 : 3);
  per.bits(4);
  per.skipExtensions(cellExtended);
  per.bits(2);
  return { plmn: plmnOf(per), tac: per.number(3) };
}

function readSlice(per: PerReader): string {
  const preamble = per.bits(3);
  const sst = per.bits(8);
  const slice = preamble & 2 ? sliceOf(sst, per.number(3)) : sliceOf(sst);
  per.skipExtensions((preamble & 1) === 1);
  return slice;
}

/** Reads `count` sequences whose only optional member is their extension container. */
function readItems<Item>(per: PerReader, count: number, read: () => Item): Item[] {
  const items: Item[] = [];
  while (items.length < count) {
    const extended = (per.bits(2) & 1) === 1;
    items.push(read());
    per.skipExtensions(extended);
  }
  return items;
}

export function readPlmnList(per: PerReader): Served[] {
  return readItems(per, per.bits(4) + 1, () => ({
    plmn: plmnOf(per),
    slices: readItems(per, per.number(2) + 1, () => readSlice(per)),
  }));
}

export function readSupportedAreas(per: PerReader): Served[] {
  return readItems(per, per.number(1) + 1, () => {
    const tac = per.number(3);
    return readPlmnList(per).map((served) => ({ ...served, tac }));
  }).flat();
}

/** The items of a set-up or modify request, which may each carry a NAS message. */
export function readRequestedSessions(
  per: PerReader,
  isSetup: boolean,
  onNas: (nas: PerReader) => void,
): SessionItem[] {
  const items: SessionItem[] = [];
  for (let left = per.number(1) + 1; left > 0; left--) {
    const preamble = per.bits(3);
    const id = per.number(1);
    if (preamble & 2) onNas(per.contents());
    const slice = isSetup ? readSlice(per) : undefined;
    const transfer = per.contents();
    items.push({ id, slice, tunnel: isSetup ? readUplinkTunnel(transfer) : undefined });
    per.skipExtensions((preamble & 1) === 1);
  }
  return items;
}

export function readAnsweredSessions(per: PerReader): SessionItem[] {
  return readItems(per, per.number(1) + 1, () => {
    const id = per.number(1);
    per.contents();
    return { id };
  });
}

export function readFailedSessions(per: PerReader): SessionItem[] {
  return readItems(per, per.number(1) + 1, () => {
    const id = per.number(1);
    const transfer = per.contents();
    transfer.bits(3);
    return { id, failure: readCause(transfer) };
  });
}

function readUplinkTunnel(transfer: PerReader): string | undefined {
  let tunnel: string | undefined;
  transfer.eachIe((id, value) => {
    if (id !== UPLINK_TUNNEL_IE || value.flag()) return;
    value.bits(2 + 1);
    // 32 bits of IPv4, 128 of IPv6, or 160 of both with IPv4 first (TS 38.414, clause 5.1).
    const size = (value.bits(8) + 1) >> 3;
    const at = value.octets(size);
    if (size >= 4) tunnel = tunnelOf(formatAddress(value.bytes, at, size === 16 ? 16 : 4), value.number(4));
  });
  return tunnel;
}
