// What the actions on Kubernetes objects share: the diff comes from the API server's own dry run.
import { stringify } from 'yaml';
import * as z from 'zod';
import { elementNamed } from '../../../logs/writers';
import { checkOf, dropsOnRestart, type Setting } from '../../action';
import { diffLines } from '../../diff';
import { changing, getObject, getOutput, intentOf, type KubeObject, parseObject, rolloutStatus } from '../../kubectl';
import { digest, type Plan } from '../../proposal';
import { type Cluster, OutOfReach, Unfit } from '../../target';

export const KINDS = ['deployment', 'configmap', 'networkpolicy'] as const;

export const Json = z
  .string()
  .max(20_000)
  .refine((text) => {
    try {
      return typeof JSON.parse(text) === 'object';
    } catch {
      return false;
    }
  }, 'expected JSON');

export const PatchType = z.enum(['strategic', 'merge', 'json']);

export interface ObjectChange {
  readonly title: string;
  readonly kind: (typeof KINDS)[number];
  readonly name: string;
  readonly args: readonly string[];
  readonly input?: string;
  /** A patch with the same effect, for a command whose own dry run does not print its result. */
  readonly like?: readonly [type: z.infer<typeof PatchType>, patch: unknown];
  readonly drops?: string;
  readonly cautions?: readonly string[];
}

export function clusterOf({ target }: Setting): Cluster {
  if (!target.cluster) throw new Unfit(`the target "${target.name}" is not a Kubernetes one`);
  return target.cluster;
}

export async function changeObject(setting: Setting, change: ObjectChange): Promise<Plan> {
  const cluster = clusterOf(setting);
  const { title, kind, name, args, input, like, cautions = [] } = change;
  const before = await getObject(cluster, kind, name);
  const [verb] = args;
  if (!before && verb !== 'create') throw new Unfit(`there is no ${kind} ${name} in ${cluster.namespace}`);
  const trial = like ? ['patch', kind, name, `--type=${like[0]}`, `--patch=${JSON.stringify(like[1])}`] : args;
  const printed = await getOutput(
    cluster,
    [...trial, '--dry-run=server', `--output=${verb === 'delete' ? 'name' : 'json'}`],
    input,
  );
  const after = verb === 'delete' ? undefined : printed.trim() === '' ? before : parseObject(printed);
  const [old, fresh] = [before, after].map((object?: KubeObject) =>
    object ? stringify(intentOf(object), { lineWidth: 0 }) : '',
  ) as [string, string];
  if (old === fresh) throw new OutOfReach(`that would change nothing in the ${kind} ${name}`);
  const nf = elementNamed(name);
  const rolled = kind === 'deployment' ? `Its pods are replaced. ${nf ? dropsOnRestart(nf) : ''}`.trim() : 'Nobody.';
  return {
    title,
    operations: [changing(cluster, args, input)],
    diff: { subject: `${kind}/${name} (server-side dry run)`, lines: diffLines(old, fresh) },
    against: digest(old),
    drops: change.drops ?? rolled,
    undo: 'The object as it is now is kept with the incident. Roll back proposes to put it back.',
    check: checkOf(setting.cause),
    probes: [kind === 'deployment' ? rolloutStatus(cluster, `deployment/${name}`) : cluster.kubectl(['get', kind])],
    cautions: [...cautions],
    rollback: { action: 'restore_object', args: { kind, name, text: before ? JSON.stringify(intentOf(before)) : '' } },
  };
}
