// The NGAP information elements that triage needs. Layouts follow the ASN.1 of TS 38.413, clause 9.4.5.
import { readPlmn } from '../identities';
import { type Slice, sliceOf } from '../slices';
import type { PerReader } from './per';

const LOCATION = { eutra: 0, nr: 1 } as const;

/** A PLMN with its slices, and for a gNB the tracking area that they are offered in. */
export interface Served {
  readonly plmn: string;
  readonly slices: readonly Slice[];
  readonly tac?: number;
}

export interface Location {
  readonly plmn: string;
  readonly tac: number;
  /** The NR or E-UTRA cell identity. */
  readonly cell: number;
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

export function readLocation(per: PerReader): Location | undefined {
  const choice = per.bits(2);
  if (choice !== LOCATION.eutra && choice !== LOCATION.nr) return undefined;
  const cellExtended = (per.bits(3 + 2) & 1) === 1;
  per.octets(3);
  const cell = per.number(choice === LOCATION.nr ? 4 : 3) * 16 + per.bits(4);
  per.skipExtensions(cellExtended);
  per.bits(2);
  return { plmn: plmnOf(per), tac: per.number(3), cell };
}

/** The gNB ID of a GlobalRANNodeID, which has 22 to 32 bits. Other kinds of node give none. */
export function readGnbId(per: PerReader): number | undefined {
  if (per.bits(2) !== 0) return undefined;
  per.bits(2);
  per.octets(3);
  if (per.flag()) return undefined;
  const bits = 22 + per.bits(4);
  const octets = Math.ceil(bits / 8);
  return Math.floor(per.number(octets) / 2 ** (8 * octets - bits));
}

export function readSlice(per: PerReader): Slice {
  const preamble = per.bits(3);
  const sst = per.bits(8);
  const slice = preamble & 2 ? sliceOf(sst, per.number(3)) : sliceOf(sst);
  per.skipExtensions((preamble & 1) === 1);
  return slice;
}

/** Reads `count` sequences whose only optional member is their extension container. */
export function readItems<Item>(per: PerReader, count: number, read: () => Item): Item[] {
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
