import * as z from 'zod';
import { type Action, checkOf, NOTHING_MORE } from '../action';

export const observeOnly: Action = {
  label: 'Change nothing',
  args: z.strictObject({}),
  plan: async (_, { cause }) => ({
    ...NOTHING_MORE,
    title: cause.healed
      ? 'Change nothing: it has recovered'
      : cause.nf === null
        ? 'Collect more before changing anything'
        : 'Fix it by hand',
    operations: [],
    diff: { subject: 'the network', lines: [' Dispatch changes nothing.'] },
    drops: 'Nobody.',
    undo: 'There is nothing to undo.',
    check: checkOf(cause),
  }),
};
