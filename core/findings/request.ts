// What a subscriber asks for: a slice, and a data network on it.
import * as z from 'zod';
import { describeSlice, sliceOf } from '../protocols/identities';
import { Slice } from '../protocols/slice';

export { Slice };

export const Request = z.object({ dnn: z.string().optional(), slice: Slice.optional() });
export type Request = z.infer<typeof Request>;

/** From the form in which the decoders join slices, which is that of `sliceOf`. */
export function sliceKeyed(key: string | undefined): Slice | undefined {
  const [, sst, sd] = /^(\d+)(?:-([0-9a-f]+))?$/.exec(key ?? '') ?? [];
  if (sst === undefined) return undefined;
  return sd === undefined ? { sst: Number(sst) } : { sst: Number(sst), sd: Number.parseInt(sd, 16) };
}

export function slicesKeyed(keys: readonly string[]): Slice[] {
  return keys.flatMap((key) => sliceKeyed(key) ?? []);
}

export function sliceKey({ sst, sd }: Slice): string {
  return sliceOf(sst, sd);
}

export function isSameSlice(a: Slice | undefined, b: Slice | undefined): boolean {
  return a?.sst === b?.sst && a?.sd === b?.sd;
}

export function requestKey({ dnn, slice }: Request): string {
  return `${dnn} ${slice && sliceKey(slice)}`;
}

/** What either leaves unsaid does not tell them apart. */
export function mayBeSameRequest(a: Request, b: Request): boolean {
  return (!a.dnn || !b.dnn || a.dnn === b.dnn) && (!a.slice || !b.slice || isSameSlice(a.slice, b.slice));
}

export function describeSlices(slices: readonly Slice[]): string {
  return slices.map((slice) => describeSlice(sliceKey(slice))).join(', ');
}

/** Empty if nothing is known of it. */
export function describeRequest({ dnn, slice }: Request): string {
  return [dnn && `DNN "${dnn}"`, slice && describeSlices([slice])].filter(Boolean).join(' on ');
}
