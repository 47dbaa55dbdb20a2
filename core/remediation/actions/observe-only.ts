import * as z from 'zod';
import type { RootCause } from '../../diagnosis/diagnosis';
import { type Action, checkOf, NOTHING_MORE } from '../action';

function titleFor({ healed, over, nf }: RootCause): string {
  if (healed) return 'Change nothing: it has recovered';
  if (over) return 'Change nothing in the core: the fault is over, but not every phone is back';
  return nf === null ? 'Collect more before changing anything' : 'Fix it by hand';
}

export const observeOnly: Action = {
  label: 'Change nothing',
  args: z.strictObject({}),
  plan: async (_, { cause }) => ({
    ...NOTHING_MORE,
    title: titleFor(cause),
    operations: [],
    diff: { subject: 'the network', lines: [' Dispatch changes nothing.'] },
    drops: 'Nobody.',
    undo: 'There is nothing to undo.',
    check: checkOf(cause),
  }),
};
