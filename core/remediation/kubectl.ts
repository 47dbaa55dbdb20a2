// What the Kubernetes target and its actions share.
import * as z from 'zod';
import type { Command } from './proposal';
import { answerOf, type Cluster } from './target';

const STEP_SECONDS = z.coerce.number().positive().catch(60).parse(process.env.REMEDIATION_STEP_TIMEOUT);
/** Long enough for most NFs to become ready. The analyst can check again. */
const ROLLOUT_SECONDS = 10;

/** RFC 1123, so that it can never be read as an option. */
export const ObjectName = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/, 'not the name of a Kubernetes object');

const KubeObject = z.looseObject({ metadata: z.looseObject({ resourceVersion: z.string().optional() }) });
export type KubeObject = z.infer<typeof KubeObject>;

export async function getOutput(cluster: Cluster, args: readonly string[], input?: string): Promise<string> {
  return answerOf(await cluster.run(cluster.kubectl(args, { input })), cluster.name);
}

export const parseObject = (json: string): KubeObject => KubeObject.parse(JSON.parse(json));

export async function getObject(cluster: Cluster, kind: string, name: string): Promise<KubeObject | undefined> {
  const json = await getOutput(cluster, ['get', kind, name, '--ignore-not-found', '--output=json']);
  return json.trim() === '' ? undefined : parseObject(json);
}

export function changing(cluster: Cluster, args: readonly string[], input?: string): Command {
  return cluster.kubectl(args, { seconds: STEP_SECONDS, ...(input !== undefined && { input }) });
}

export function rolloutStatus(cluster: Cluster, workload: string): Command {
  return cluster.kubectl(['rollout', 'status', workload, `--timeout=${ROLLOUT_SECONDS}s`]);
}

/** Without the empty lists and maps that reading an object fills in. */
export function withoutBookkeeping(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (key, each) =>
    /^match|^(ingress|egress|lastState)$/.test(key) && Object.keys(each).length === 0 ? undefined : each,
  );
}

/** What a person or a chart set, without what the server and its controllers keep up. */
export function intentOf({ status: _, metadata, ...rest }: KubeObject): KubeObject {
  const { name, namespace, labels, annotations } = metadata;
  const own = Object.entries(Object(annotations)).filter(
    ([key]) => !/^(deployment|kubectl)\.kubernetes\.io\//.test(key),
  );
  const kept = { name, namespace, labels, ...(own.length > 0 && { annotations: Object.fromEntries(own) }) };
  return { apiVersion: rest.apiVersion, kind: rest.kind, metadata: kept, ...rest };
}
