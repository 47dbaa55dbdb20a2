import { expect, it } from 'vitest';
import { Namespace, selects } from './objects';
import { workloadStatements } from './workloads';

const labels = { app: 'smf' };

function workload({ name = 'smf', replicas = 1, revision, ...container } = {}) {
  const owned = {
    annotations: { 'deployment.kubernetes.io/revision': `${revision}` },
    ownerReferences: [{ kind: 'Deployment', name }],
  };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'smf:2', ...container }] } };
  return {
    kind: revision ? 'ReplicaSet' : 'Deployment',
    metadata: revision ? { name: `${name}-${revision}`, ...owned } : { name },
    spec: { replicas, selector: { matchLabels: labels }, template },
  };
}

function pod(status, metadata) {
  const containerStatuses = [{ name: 'main', ready: false, restartCount: 0, ...status }];
  return { kind: 'Pod', metadata: { name: 'pod', labels, ...metadata }, status: { containerStatuses } };
}

const firstOf = (...items) => workloadStatements(Namespace.parse({ items }))[0];
const waiting = (reason) => ({ state: { waiting: { reason } } });
const exited = (restartCount, exitCode) => ({ restartCount, state: { terminated: { exitCode } } });
const history = [workload({ revision: 1, image: 'smf:1' }), workload({ revision: 3 }), workload({ revision: 2 })];

it.each([
  [{ signal: 'bad-image', image: 'smf:2', before: 'smf:1' }, waiting('ImagePullBackOff')],
  [{ signal: 'out-of-memory', limit: '1Gi' }, { lastState: { terminated: { reason: 'OOMKilled', exitCode: 137 } } }],
  [{ signal: 'crash-loop', revision: 2 }, waiting('CrashLoopBackOff')],
  [{ signal: 'crash-loop' }, exited(3, 1)],
  [{ signal: 'state' }, exited(2, 1)],
  [{ signal: 'state' }, exited(3, 0)],
  [{ signal: 'state' }, waiting('ContainerCreating')],
  [{ signal: 'state' }, { ready: true, lastState: { terminated: { reason: 'OOMKilled', exitCode: 137 } } }],
])('reads %j from a container that is %j', (what, status) => {
  expect(firstOf(workload({ resources: { limits: { memory: '1Gi' } } }), ...history, pod(status)).what).toMatchObject(
    what,
  );
});

it.each([
  ['being deleted', { deletionTimestamp: '2027-01-01T00:00:00Z' }],
  ["another workload's", { labels: { app: 'amf' } }],
  ['of an earlier revision', { ownerReferences: [{ kind: 'ReplicaSet', name: 'smf-2' }] }],
])('passes over a failing pod that is %s', (_, metadata) => {
  expect(firstOf(workload(), ...history, pod(waiting('CrashLoopBackOff'), metadata)).what.signal).toBe('state');
});

it('takes no replicas to be on purpose only for a spare, a phone or a radio', () => {
  const isDeliberate = (name, ...others) => firstOf(workload({ name, replicas: 0 }), ...others).deliberate;
  const second = (replicas) => workload({ name: 'smf-b', replicas });
  expect([
    isDeliberate('smf'),
    isDeliberate('smf', second(0)),
    isDeliberate('smf', second(1)),
    isDeliberate('gnb'),
  ]).toEqual([false, false, true, true]);
});

it('finds the ConfigMap that is missing, and the latest revision that does without it', () => {
  const needs = (optional) => workload({ envFrom: [{ configMapRef: { name: 'env', optional } }] });
  const pointer = '/spec/template/spec/containers/0/envFrom/0';
  expect(firstOf(needs(), ...history).what).toMatchObject({
    signal: 'config-missing',
    configmap: 'env',
    revision: 2,
    pointer,
  });
  expect(
    [firstOf(needs(true)), firstOf(needs(), { kind: 'ConfigMap', metadata: { name: 'env' } })].map(
      ({ what }) => what.signal,
    ),
  ).toEqual(['state', 'state']);
});

it('selects by each operator of an expression', () => {
  const chooses = (operator) =>
    [labels, { app: 'amf' }, {}].map((own) =>
      selects({ matchLabels: {}, matchExpressions: [{ key: 'app', operator, values: ['smf'] }] }, own),
    );
  expect(['In', 'NotIn', 'Exists', 'DoesNotExist'].map(chooses)).toEqual([
    [true, false, false],
    [false, true, true],
    [true, true, false],
    [false, false, true],
  ]);
});
