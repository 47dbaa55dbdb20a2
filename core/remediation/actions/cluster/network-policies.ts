import * as z from 'zod';
import type { Action } from '../../action';
import { ObjectName } from '../../kubectl';
import { changeObject } from './object-change';

export const deleteNetworkPolicy: Action<{ networkpolicy: string }> = {
  label: 'Delete a NetworkPolicy',
  args: z.strictObject({ networkpolicy: ObjectName }),
  plan: ({ networkpolicy: name }, setting) =>
    changeObject(setting, {
      kind: 'networkpolicy',
      name,
      title: `Delete the NetworkPolicy ${name}`,
      args: ['delete', 'networkpolicy', name],
      cautions: [
        'This also lets through whatever else the policy keeps out. If it is there on purpose, add the missing rule to it instead.',
      ],
    }),
};
