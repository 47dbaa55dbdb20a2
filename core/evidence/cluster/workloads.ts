// What keeps an NF's pods from running, and what an earlier revision had in its place.
import { nfLabel } from '../../flows/nf';
import type { LiveFinding } from '../live';
import {
  type ContainerStatus,
  configMapsNeeded,
  earlierRevisions,
  type Namespace,
  nfOf,
  podsOf,
  revisionOf,
  type Workload,
} from './objects';

export type Sighting = Omit<LiveFinding, 'command' | 'text'> & { readonly shown: unknown };

const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
/** A container that has stopped this often is in a loop, even in the moment before its next back-off. */
const LOOPING_RESTARTS = 3;

export function workloadSightings(namespace: Namespace): Sighting[] {
  return namespace.workloads.flatMap((workload) => {
    const nf = nfOf(workload);
    const { kind, metadata, spec, status } = workload;
    if (!nf) return [];
    const who = `The ${nfLabel(nf)}'s ${kind} ${metadata.name}`;
    const ready = {
      entry: `${who} has ${status.readyReplicas} of ${spec.replicas} replicas ready`,
      shown: { spec: { replicas: spec.replicas }, status },
    };
    const { values, ...found } = scaledToZero(workload, nf, namespace, who) ??
      missingConfigMap(workload, namespace, who) ??
      failingPod(workload, namespace, who) ?? { signal: 'state', ...ready };
    return { ...found, about: nf, values: { ...values, workload: metadata.name, kind } };
  });
}

type Found = Omit<Sighting, 'about'>;

function scaledToZero({ spec }: Workload, nf: string, { workloads }: Namespace, who: string): Found | undefined {
  if (spec.replicas > 0) return undefined;
  const isSpare = workloads.some((other) => nfOf(other) === nf && other.spec.replicas > 0);
  return {
    signal: 'scaled-to-zero',
    entry: `${who} is scaled to zero`,
    shown: { spec: { replicas: 0 } },
    // Simulated phones and radios are switched off between tests.
    deliberate: isSpare || nf === 'ue' || nf === 'gnb',
  };
}

function missingConfigMap(workload: Workload, namespace: Namespace, who: string): Found | undefined {
  const existing = namespace.configMaps.map(({ metadata }) => metadata.name);
  const lacking = ({ spec }: Workload): string[] =>
    configMapsNeeded(spec.template.spec).filter((name) => !existing.includes(name));
  const [configmap] = lacking(workload);
  if (!configmap) return undefined;
  const whole = earlierRevisions(workload, namespace).find((each) => lacking(each).length === 0);
  const [pointer] = workload.spec.template.spec.containers.flatMap(({ envFrom }, container) =>
    envFrom.flatMap(({ configMapRef }, at) =>
      configMapRef?.name === configmap ? `/spec/template/spec/containers/${container}/envFrom/${at}` : [],
    ),
  );
  return {
    signal: 'config-missing',
    entry: `${who} refers to the ConfigMap ${configmap}, which does not exist`,
    values: { configmap, ...(whole && { revision: `${revisionOf(whole)}` }), ...(pointer && { pointer }) },
    shown: {
      'ConfigMaps that it refers to': configMapsNeeded(workload.spec.template.spec),
      'ConfigMaps in the namespace': existing,
    },
  };
}

function failingPod(workload: Workload, namespace: Namespace, who: string): Found | undefined {
  const earlier = earlierRevisions(workload, namespace);
  const containerIn = ({ spec }: Workload, wanted: string) =>
    [...spec.template.spec.initContainers, ...spec.template.spec.containers].find(({ name }) => name === wanted);
  const judge = ({
    name: container,
    restartCount,
    state,
    lastState,
  }: ContainerStatus): Omit<Found, 'shown'> | undefined => {
    const { image = '', resources } = containerIn(workload, container) ?? {};
    const ended = state.terminated ?? lastState.terminated;
    if (PULL_FAILURES.includes(state.waiting?.reason ?? '')) {
      const before = earlier
        .map((each) => containerIn(each, container)?.image)
        .find((other) => other && other !== image);
      return {
        signal: 'bad-image',
        entry: `${who} cannot pull the image ${image} (${state.waiting?.reason})`,
        values: { container, image, ...(before && { before }) },
      };
    }
    if (ended?.reason === 'OOMKilled') {
      const limit = resources?.limits.memory;
      return {
        signal: 'out-of-memory',
        entry: `${who} is killed for running out of memory${limit ? `, at its limit of ${limit}` : ''}`,
        values: { container, ...(limit && { limit }) },
      };
    }
    const isLooping =
      state.waiting?.reason === 'CrashLoopBackOff' ||
      (restartCount >= LOOPING_RESTARTS && Boolean(state.terminated?.exitCode));
    if (!isLooping) return undefined;
    return {
      signal: 'crash-loop',
      entry: `${who} is in a crash loop: ${restartCount} restarts${ended ? `, the last after exit code ${ended.exitCode}` : ''}`,
      values: { container, ...(earlier[0] && { revision: `${revisionOf(earlier[0])}` }) },
    };
  };
  return podsOf(workload, namespace)
    .flatMap(({ metadata, status }) =>
      [...status.initContainerStatuses, ...status.containerStatuses].flatMap((each) => {
        const found = each.ready ? undefined : judge(each);
        return found ? { ...found, shown: { pod: metadata.name, status: each } } : [];
      }),
    )
    .at(0);
}
