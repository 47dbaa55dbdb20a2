import * as z from 'zod';
import { type Action, checkOf, NOTHING_MORE } from '../action';
import { Unfit } from '../target';

export const reseedSubscriber: Action<{ imsi: string }> = {
  label: 'Provision a subscriber again',
  args: z.strictObject({ imsi: z.string().regex(/^\d{14,15}$/, 'a bad IMSI: expected 14 or 15 digits') }),
  async plan({ imsi }, { target, cause, plmns }) {
    if (plmns.length > 0 && !plmns.some((plmn) => imsi.startsWith(plmn.replace('/', '')))) {
      throw new Unfit(`IMSI ${imsi} is not of this network's own PLMN (${plmns.join(', ')})`);
    }
    const { before, after } =
      cause.remedy.kind === 'reseed' ? cause.remedy : { before: 'its present record', after: 'provisioned afresh' };
    return {
      ...NOTHING_MORE,
      title: `Provision ${imsi} again`,
      operations: target.reseed(imsi),
      diff: { subject: `subscriber ${imsi}`, lines: [`-${before}`, `+${after}`] },
      drops: 'Only this subscriber, who has to register again.',
      undo: "Export the subscriber's record first, if there is one. To undo, put it back or delete the new one.",
      check: checkOf({ ...cause, affected_sample: [`imsi-${imsi}`] }),
      cautions: [
        'The SIM may be unknown or limited on purpose: barred, stolen or never sold. Check before you approve.',
        'Reseeding can reset its SQN, which the SIM may then refuse.',
      ],
    };
  },
};
