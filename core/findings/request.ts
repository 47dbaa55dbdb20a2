// What a subscriber asks for: a slice, and a data network on it.
import * as z from 'zod';
import { describeSlice, Slice, sliceKey } from '../protocols/slices';

export const Request = z.object({ dnn: z.string().optional(), slice: Slice.optional() });
export type Request = z.infer<typeof Request>;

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
  return slices.map(describeSlice).join(', ');
}

/** Empty if nothing is known of it. */
export function describeRequest({ dnn, slice }: Request): string {
  return [dnn && `DNN "${dnn}"`, slice && describeSlices([slice])].filter(Boolean).join(' on ');
}
