// The fields of Kubernetes objects that the investigator reads. The rest passes through, for citations and diffs.
import * as z from 'zod';
import { elementNamed } from '../../logs/writers';

const Labels = z.record(z.string(), z.string()).default({});
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);

const Metadata = z.looseObject({
  name: z.string().default(''),
  labels: Labels,
  annotations: Labels,
  deletionTimestamp: z.string().optional(),
  ownerReferences: list(z.object({ kind: z.string(), name: z.string() })),
});

const Selector = z.object({
  matchLabels: Labels,
  matchExpressions: list(z.object({ key: z.string(), operator: z.string(), values: list(z.string()) })),
});
export type Selector = z.output<typeof Selector>;

const Reference = z.object({ name: z.string(), optional: z.boolean().optional() }).optional();

const Container = z.object({
  name: z.string(),
  image: z.string().default(''),
  ports: list(z.object({ name: z.string().optional(), containerPort: z.int(), protocol: z.string().default('TCP') })),
  envFrom: list(z.object({ configMapRef: Reference })),
  env: list(z.object({ valueFrom: z.object({ configMapKeyRef: Reference }).optional() })),
  resources: z.object({ limits: Labels }).prefault({}),
});
export type Container = z.output<typeof Container>;

const PodSpec = z.object({
  containers: list(Container),
  initContainers: list(Container),
  volumes: list(
    z.object({
      configMap: Reference,
      projected: z.object({ sources: list(z.object({ configMap: Reference })) }).optional(),
    }),
  ),
});
export type PodSpec = z.output<typeof PodSpec>;

export const Workload = z.object({
  kind: z.enum(['Deployment', 'StatefulSet', 'ReplicaSet']),
  metadata: Metadata,
  spec: z.object({
    replicas: z.int().default(1),
    selector: Selector,
    template: z.object({ metadata: Metadata, spec: PodSpec }),
  }),
  status: z.object({ readyReplicas: z.int().default(0) }).prefault({}),
});
export type Workload = z.output<typeof Workload>;

const State = z
  .object({
    waiting: z.object({ reason: z.string().optional(), message: z.string().optional() }).optional(),
    terminated: z.object({ reason: z.string().optional(), exitCode: z.int() }).optional(),
  })
  .prefault({});
const ContainerStatus = z.object({
  name: z.string(),
  ready: z.boolean(),
  restartCount: z.int(),
  state: State,
  lastState: State,
});
export type ContainerStatus = z.output<typeof ContainerStatus>;

const Pod = z.object({
  kind: z.literal('Pod'),
  metadata: Metadata,
  status: z
    .object({
      podIP: z.string().optional(),
      containerStatuses: list(ContainerStatus),
      initContainerStatuses: list(ContainerStatus),
    })
    .prefault({}),
});
export type Pod = z.output<typeof Pod>;

const Peers = z
  .array(
    z.object({
      podSelector: Selector.optional(),
      namespaceSelector: Selector.optional(),
      ipBlock: z.object({ cidr: z.string(), except: z.array(z.string()).optional() }).optional(),
    }),
  )
  .optional();
const Rule = z.object({
  from: Peers,
  to: Peers,
  ports: z
    .array(
      z.object({
        protocol: z.string().default('TCP'),
        port: z.union([z.int(), z.string()]).optional(),
        endPort: z.int().optional(),
      }),
    )
    .optional(),
});
export type Rule = z.output<typeof Rule>;

const Policy = z.object({
  kind: z.literal('NetworkPolicy'),
  metadata: Metadata,
  spec: z.object({
    podSelector: Selector.prefault({}),
    policyTypes: list(z.string()),
    ingress: list(Rule),
    egress: list(Rule),
  }),
});
export type Policy = z.output<typeof Policy>;

const ConfigMap = z.object({ kind: z.literal('ConfigMap'), metadata: Metadata, data: Labels });
export type ConfigMap = z.output<typeof ConfigMap>;

/** What `kubectl get` is asked for. Secrets are never among it. */
export const KINDS_READ = 'deployments,statefulsets,replicasets,pods,networkpolicies,configmaps';

export const Namespace = z
  .object({ items: z.array(z.union([Workload, Pod, Policy, ConfigMap])) })
  .transform(({ items }) => ({
    workloads: items.filter((item): item is Workload => item.kind === 'Deployment' || item.kind === 'StatefulSet'),
    replicaSets: items.filter((item): item is Workload => item.kind === 'ReplicaSet'),
    pods: items.filter((item) => item.kind === 'Pod'),
    policies: items.filter((item) => item.kind === 'NetworkPolicy'),
    configMaps: items.filter((item) => item.kind === 'ConfigMap'),
  }));
export type Namespace = z.output<typeof Namespace>;

export function selects(
  { matchLabels, matchExpressions }: Selector,
  labels: Readonly<Record<string, string>>,
): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }) => {
      const holds = operator.endsWith('In') ? values.includes(labels[key] ?? '\0') : key in labels;
      return holds !== operator.includes('Not');
    })
  );
}

/** Jobs and exporters that are named after an NF are not that NF. */
const BYSTANDERS = /exporter|metrics|webui|populate|express|backup|operator/;

export function nfOf({ metadata, spec }: Workload): string | undefined {
  const { labels } = spec.template.metadata;
  const names = [
    metadata.name,
    labels.nf,
    labels['app.kubernetes.io/component'],
    labels['app.kubernetes.io/name'],
    labels.app,
  ];
  return BYSTANDERS.test(metadata.name) ? undefined : names.map((name) => elementNamed(name ?? '')).find(Boolean);
}

export const revisionOf = ({ metadata }: Workload): number =>
  Number(metadata.annotations['deployment.kubernetes.io/revision'] ?? 0);

/** A Deployment's ReplicaSets before its present one, the latest first. */
export function earlierRevisions(workload: Workload, { replicaSets }: Namespace): Workload[] {
  return replicaSets
    .filter(({ metadata }) => metadata.ownerReferences.some(({ name }) => name === workload.metadata.name))
    .sort((a, b) => revisionOf(b) - revisionOf(a))
    .slice(1);
}

/** The pods of its present revision. Those of an earlier one are on their way out. */
export function podsOf(workload: Workload, namespace: Namespace): Pod[] {
  const earlier = earlierRevisions(workload, namespace).map(({ metadata }) => metadata.name);
  return namespace.pods.filter(
    ({ metadata }) =>
      !metadata.deletionTimestamp &&
      selects(workload.spec.selector, metadata.labels) &&
      !metadata.ownerReferences.some(({ name }) => earlier.includes(name)),
  );
}

/** The ConfigMaps without which a pod does not start. */
export function configMapsNeeded({ containers, initContainers, volumes }: PodSpec): string[] {
  return [
    ...[...initContainers, ...containers].flatMap(({ envFrom, env }) => [
      ...envFrom.map(({ configMapRef }) => configMapRef),
      ...env.map(({ valueFrom }) => valueFrom?.configMapKeyRef),
    ]),
    ...volumes.flatMap(({ configMap, projected }) => [
      configMap,
      ...(projected?.sources.map((source) => source.configMap) ?? []),
    ]),
  ].flatMap((reference) => (reference && !reference.optional ? reference.name : []));
}

export function configMapsOf(workload: Workload, { configMaps }: Namespace): ConfigMap[] {
  return configMaps.filter(({ metadata }) => configMapsNeeded(workload.spec.template.spec).includes(metadata.name));
}
