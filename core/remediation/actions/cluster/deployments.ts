import * as z from 'zod';
import { itemsOf, memberOf, textOf } from '../../../protocols/sbi/body';
import type { Action } from '../../action';
import { getOutput, ObjectName } from '../../kubectl';
import { Unfit } from '../../target';
import { changeObject, clusterOf, Json, PatchType } from './object-change';

const deployment = ObjectName;
/** `*` is every container. */
const container = z.union([ObjectName, z.literal('*')]);
const on = (name: string) => ({ kind: 'deployment', name }) as const;

export const scaleDeployment: Action<{ deployment: string; replicas: string }> = {
  label: 'Scale a Deployment',
  args: z.strictObject({ deployment, replicas: z.string().regex(/^[1-9]\d?$/, 'expected 1 to 99') }),
  plan: ({ deployment, replicas }, setting) =>
    changeObject(setting, {
      ...on(deployment),
      title: `Scale ${deployment} to ${replicas}`,
      args: ['scale', `deployment/${deployment}`, `--replicas=${replicas}`],
      like: ['merge', { spec: { replicas: Number(replicas) } }],
      drops: 'Only those on a pod that is taken away.',
    }),
};

export const rolloutRestart: Action<{ deployment: string }> = {
  label: 'Restart a Deployment',
  args: z.strictObject({ deployment }),
  async plan({ deployment }, setting) {
    const annotations = { 'kubectl.kubernetes.io/restartedAt': 'the time of the execution' };
    const plan = await changeObject(setting, {
      ...on(deployment),
      title: `Restart ${deployment}`,
      args: ['rollout', 'restart', `deployment/${deployment}`],
      like: ['merge', { spec: { template: { metadata: { annotations } } } }],
    });
    return { ...plan, undo: 'A restart cannot be undone. It changes no setting.', rollback: null };
  },
};

export const rolloutUndo: Action<{ deployment: string; revision?: string }> = {
  label: 'Take a Deployment back to a revision',
  args: z.strictObject({
    deployment,
    revision: z
      .string()
      .regex(/^[1-9]\d{0,8}$/, 'expected a number')
      .optional(),
  }),
  async plan({ deployment, revision }, setting) {
    const revisionOf = (set: unknown): string | undefined =>
      textOf(set, 'metadata', 'annotations', 'deployment.kubernetes.io/revision');
    const sets = itemsOf(
      memberOf(JSON.parse(await getOutput(clusterOf(setting), ['get', 'replicasets', '--output=json'])), 'items'),
    )
      .filter((set) => textOf(set, 'metadata', 'ownerReferences', '0', 'name') === deployment)
      .sort((a, b) => Number(revisionOf(b)) - Number(revisionOf(a)));
    const chosen = revision ? sets.find((set) => revisionOf(set) === revision) : sets[1];
    if (!chosen)
      throw new Unfit(`the deployment ${deployment} has no ${revision ? `revision ${revision}` : 'earlier revision'}`);
    return changeObject(setting, {
      ...on(deployment),
      title: `Take ${deployment} back to revision ${revisionOf(chosen)}`,
      args: ['rollout', 'undo', `deployment/${deployment}`, `--to-revision=${revisionOf(chosen)}`],
      like: [
        'json',
        [
          { op: 'replace', path: '/spec/template', value: memberOf(chosen, 'spec', 'template') },
          { op: 'remove', path: '/spec/template/metadata/labels/pod-template-hash' },
        ],
      ],
    });
  },
};

export const setImage: Action<{ deployment: string; container: string; image: string }> = {
  label: "Change a Deployment's image",
  args: z.strictObject({ deployment, container, image: z.string().regex(/^\w[\w./:@-]{0,400}$/, 'not an image') }),
  plan: ({ deployment, container, image }, setting) =>
    changeObject(setting, {
      ...on(deployment),
      title: `Run ${image} in ${deployment}`,
      args: ['set', 'image', `deployment/${deployment}`, `${container}=${image}`],
    }),
};

export const setEnv: Action<{ deployment: string; container: string; name: string; value: string }> = {
  label: 'Set a variable in a Deployment',
  args: z.strictObject({
    deployment,
    container,
    name: z.string().regex(/^[A-Za-z_][\w.]*$/, 'not the name of a variable'),
    value: z.string().regex(/^[^\p{Cc}]{0,500}$/u, 'expected one line of text'),
  }),
  plan: ({ deployment, container, name, value }, setting) =>
    changeObject(setting, {
      ...on(deployment),
      title: `Set ${name} in ${deployment}`,
      args: ['set', 'env', `deployment/${deployment}`, `--containers=${container}`, `${name}=${value}`],
    }),
};

export const patchDeployment: Action<{ deployment: string; type: string; patch: string }> = {
  label: 'Patch a Deployment',
  args: z.strictObject({ deployment, type: PatchType, patch: Json }),
  plan: ({ deployment, type, patch }, setting) =>
    changeObject(setting, {
      ...on(deployment),
      title: `Patch ${deployment}`,
      args: ['patch', 'deployment', deployment, `--type=${type}`, `--patch=${patch}`],
    }),
};
