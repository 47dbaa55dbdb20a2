import * as z from 'zod';
import { memo } from './memo';

/** An S-NSSAI. SD 0 is a value, and not the same as none. */
export const Slice = z.object({ sst: z.int(), sd: z.int().optional() });
export type Slice = z.infer<typeof Slice>;

const NO_SD = 0xffffff;

const slicesWith = memo((sst: number) => memo((sd: number): Slice => (sd === NO_SD ? { sst } : { sst, sd })));

/** The same object for equal slices. */
export function sliceOf(sst: number, sd: number = NO_SD): Slice {
  return slicesWith(sst)(sd);
}

export const NO_SLICES: readonly Slice[] = [];

const listsAfter = memo((list: readonly Slice[]) => memo((slice: Slice): readonly Slice[] => [...list, slice]));

/** The same object for equal lists that were built up from `NO_SLICES`. */
export function withSlice(list: readonly Slice[], slice: Slice): readonly Slice[] {
  return listsAfter(list)(slice);
}

/** As TS 29.571 writes it in map keys: `1`, or `1-000001`. */
export function sliceKey({ sst, sd }: Slice): string {
  return sd === undefined ? `${sst}` : `${sst}-${sd.toString(16).padStart(6, '0')}`;
}

export function describeSlice(slice: Slice): string {
  return `SST ${sliceKey(slice).replace('-', ' SD ')}`;
}
