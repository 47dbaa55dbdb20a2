// What keeps an NF's pods from running, and what an earlier revision had in its place.
import { nfLabel } from '../../flows/nf';
import type { Statement } from '../live';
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

/** `shown` is the part of the cluster's objects that proves it. */
export type ClusterStatement = Omit<Statement, 'command' | 'text'> & { readonly shown: unknown };

interface Subject {
  readonly about: string;
  readonly workload: string;
  readonly kind: string;
}

const describe = ({ about, kind, workload }: Subject): string => `The ${nfLabel(about)}'s ${kind} ${workload}`;

const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
/** A container that has stopped this often is in a loop, even in the moment before its next back-off. */
const LOOPING_RESTARTS = 3;

export function workloadStatements(namespace: Namespace): ClusterStatement[] {
  return namespace.workloads.flatMap((workload) => {
    const about = nfOf(workload);
    const { kind, metadata, spec, status } = workload;
    if (!about) return [];
    const subject = { about, workload: metadata.name, kind };
    return (
      scaledToZero(workload, namespace, subject) ??
      missingConfigMap(workload, namespace, subject) ??
      failingPod(workload, namespace, subject) ?? {
        what: { signal: 'state', about },
        entry: `${describe(subject)} has ${status.readyReplicas} of ${spec.replicas} replicas ready`,
        shown: { spec: { replicas: spec.replicas }, status },
      }
    );
  });
}

function scaledToZero({ spec }: Workload, { workloads }: Namespace, subject: Subject): ClusterStatement | undefined {
  const nf = subject.about;
  if (spec.replicas > 0) return undefined;
  const isSpare = workloads.some((other) => nfOf(other) === nf && other.spec.replicas > 0);
  return {
    what: { signal: 'scaled-to-zero', ...subject },
    entry: `${describe(subject)} is scaled to zero`,
    shown: { spec: { replicas: 0 } },
    // Simulated phones and radios are switched off between tests.
    deliberate: isSpare || nf === 'ue' || nf === 'gnb',
  };
}

function missingConfigMap(workload: Workload, namespace: Namespace, subject: Subject): ClusterStatement | undefined {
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
    what: { signal: 'config-missing', ...subject, configmap, revision: whole && revisionOf(whole), pointer },
    entry: `${describe(subject)} refers to the ConfigMap ${configmap}, which does not exist`,
    shown: {
      'ConfigMaps that it refers to': configMapsNeeded(workload.spec.template.spec),
      'ConfigMaps in the namespace': existing,
    },
  };
}

function failingPod(workload: Workload, namespace: Namespace, subject: Subject): ClusterStatement | undefined {
  const earlier = earlierRevisions(workload, namespace);
  const containerIn = ({ spec }: Workload, wanted: string) =>
    [...spec.template.spec.initContainers, ...spec.template.spec.containers].find(({ name }) => name === wanted);
  const judge = ({
    name: container,
    restartCount,
    state,
    lastState,
  }: ContainerStatus): Omit<ClusterStatement, 'shown'> | undefined => {
    const { image = '', resources } = containerIn(workload, container) ?? {};
    const ended = state.terminated ?? lastState.terminated;
    if (PULL_FAILURES.includes(state.waiting?.reason ?? '')) {
      const before = earlier
        .map((each) => containerIn(each, container)?.image)
        .find((other) => other && other !== image);
      return {
        what: { signal: 'bad-image', ...subject, container, image, before },
        entry: `${describe(subject)} cannot pull the image ${image} (${state.waiting?.reason})`,
      };
    }
    if (ended?.reason === 'OOMKilled') {
      const limit = resources?.limits.memory;
      return {
        what: { signal: 'out-of-memory', ...subject, container, limit },
        entry: `${describe(subject)} is killed for running out of memory${limit ? `, at its limit of ${limit}` : ''}`,
      };
    }
    const isLooping =
      state.waiting?.reason === 'CrashLoopBackOff' ||
      (restartCount >= LOOPING_RESTARTS && Boolean(state.terminated?.exitCode));
    if (!isLooping) return undefined;
    return {
      what: { signal: 'crash-loop', ...subject, container, revision: earlier[0] && revisionOf(earlier[0]) },
      entry: `${describe(subject)} is in a crash loop: ${restartCount} restarts${ended ? `, the last after exit code ${ended.exitCode}` : ''}`,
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
