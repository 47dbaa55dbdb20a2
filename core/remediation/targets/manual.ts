import * as z from 'zod';
import { nfLabel, RESTARTABLE } from '../../flows/nf';
import { type Target, type TargetKind, Unfit } from '../target';

export const MANUAL = 'manual';

/** A network that this machine cannot reach. Its proposals are steps for a person. */
export function manualTarget(name: string = MANUAL): Target {
  return {
    name,
    byHand: true,
    elements: async () => [...RESTARTABLE],
    async restart(nf, address) {
      if (!RESTARTABLE.includes(nf))
        throw new Unfit(`"${nf}" is an unknown NF. The known ones are ${RESTARTABLE.join(', ')}`);
      return [{ byHand: `Restart the ${nfLabel(nf)}${address ? ` at ${address}` : ''}.` }];
    },
    probe: async () => [],
    reseed: (imsi) => [
      { byHand: `Provision IMSI ${imsi} again, from the SIM's issued keys and its intended slices and DNNs.` },
    ],
    capture: (scenario) => [{ byHand: `Capture N2, SBI and N4 again while ${scenario} is reproduced.` }],
  };
}

export const manual: TargetKind<{ kind: 'manual'; name: string }> = {
  label: 'Manual: out of reach from here',
  fields: [],
  definition: z.object({ kind: z.literal('manual'), name: z.string() }),
  open: ({ name }) => manualTarget(name),
};
