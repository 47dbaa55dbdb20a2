import * as z from 'zod';

/** TS 23.003, clause 28.4.2. */
const NO_SD = 0xffffff;

/** An S-NSSAI. SD 0 is a value, and not the same as none. */
export const Slice = z.object({ sst: z.int(), sd: z.int().optional() });
export type Slice = z.infer<typeof Slice>;

export function sliceWith(sst: number, sd: number = NO_SD): Slice {
  return sd === NO_SD ? { sst } : { sst, sd };
}
