import * as z from 'zod';
import type { Action } from '../../action';
import { ObjectName } from '../../kubectl';
import { changeObject, Json, PatchType } from './object-change';

const Literals = z.record(z.string().regex(/^[\w.-]+$/), z.string());

export const createConfigMap: Action<{ configmap: string; data: string }> = {
  label: 'Create a ConfigMap',
  args: z.strictObject({
    configmap: ObjectName,
    data: Json.pipe(
      z.string().refine((text) => Literals.safeParse(JSON.parse(text)).success, 'expected {"KEY": "value"}'),
    ),
  }),
  plan: ({ configmap: name, data }, setting) =>
    changeObject(setting, {
      kind: 'configmap',
      name,
      title: `Create the ConfigMap ${name}`,
      args: [
        'create',
        'configmap',
        name,
        ...Object.entries(Literals.parse(JSON.parse(data))).map(([key, value]) => `--from-literal=${key}=${value}`),
      ],
    }),
};

export const patchConfigMap: Action<{ configmap: string; type: string; patch: string }> = {
  label: 'Patch a ConfigMap',
  args: z.strictObject({ configmap: ObjectName, type: PatchType, patch: Json }),
  plan: ({ configmap: name, type, patch }, setting) =>
    changeObject(setting, {
      kind: 'configmap',
      name,
      title: `Patch the ConfigMap ${name}`,
      args: ['patch', 'configmap', name, `--type=${type}`, `--patch=${patch}`],
      cautions: ['An NF that is running reads it only at its next start.'],
    }),
};
