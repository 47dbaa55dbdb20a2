// A real API server, etcd and controller manager on loopback. There is no kubelet, so no pod ever runs.
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { saved } from './packets';
import { eventually, freePort, type Services } from './services';

const NFS = ['amf', 'smf', 'upf', 'ausf', 'udm', 'udr', 'nrf', 'webui'];

export interface Core {
  readonly namespace: string;
  readonly kubeconfig: string;
  kubectl(...args: string[]): string;
  apply(...objects: object[]): void;
  /** Writes a container status, as a kubelet would, on the pods of an NF's latest revision. */
  report(nf: string, status: object): Promise<void>;
}

export async function startCluster(services: Services, folder: string): Promise<string> {
  const [client, peer, port] = [await freePort(), await freePort(), await freePort()];
  const [etcd, token] = [`http://127.0.0.1:${client}`, randomUUID()];
  const key = saved(
    folder,
    'accounts.key',
    generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' }),
  );
  const kubeconfig = saved(
    folder,
    'kubeconfig',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [
        {
          name: 'test',
          cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': join(folder, 'apiserver.crt') },
        },
      ],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    }),
  );
  services.start('etcd', [
    `--data-dir=${folder}/etcd`,
    `--listen-client-urls=${etcd}`,
    `--advertise-client-urls=${etcd}`,
    `--listen-peer-urls=http://127.0.0.1:${peer}`,
    '--unsafe-no-fsync',
  ]);
  services.start('kube-apiserver', [
    `--etcd-servers=${etcd}`,
    `--cert-dir=${folder}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=10.96.0.0/24',
    `--token-auth-file=${saved(folder, 'tokens', `${token},test,1,system:masters\n`)}`,
    `--service-account-key-file=${key}`,
    `--service-account-signing-key-file=${key}`,
    '--service-account-issuer=https://kubernetes.default.svc',
    '--disable-admission-plugins=ServiceAccount',
  ]);
  await eventually(() =>
    execFileSync('kubectl', ['--kubeconfig', kubeconfig, 'get', '--raw=/readyz'], { stdio: 'pipe' }),
  );
  services.start('kube-controller-manager', [
    `--kubeconfig=${kubeconfig}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--kube-api-qps=500',
    '--kube-api-burst=500',
    '--controllers=deployment,replicaset',
  ]);
  return kubeconfig;
}

const labelsOf = (nf: string): object => ({ 'app.kubernetes.io/name': nf });
export const only = (nf: string): object => ({ matchLabels: labelsOf(nf) });

export function policy(name: string, spec: object): object {
  return { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata: { name }, spec };
}

function objectsOf(nf: string): object[] {
  const name = `open5gs-${nf}`;
  const container = {
    name: nf,
    image: 'example.invalid/open5gs:2.7.0',
    ports: [
      { name: 'sbi', containerPort: 7777 },
      { name: 'metrics', containerPort: 9090 },
    ],
    resources: { limits: { memory: '128Mi' } },
  };
  const template = {
    metadata: { labels: labelsOf(nf) },
    spec: { containers: [container], volumes: [{ name: 'config', configMap: { name } }] },
  };
  return [
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name },
      data: { [`${nf}.yaml`]: `${nf}:\n  mtu: 1400 # as the site wants it\n` },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: { replicas: 1, selector: only(nf), template },
    },
  ];
}

/** A namespace of its own, with a Deployment and a ConfigMap for each NF. */
export async function deployCore(kubeconfig: string): Promise<Core> {
  const namespace = `core-${randomUUID().slice(0, 8)}`;
  const run = (args: readonly string[], input?: string): string =>
    execFileSync('kubectl', ['--kubeconfig', kubeconfig, '--namespace', namespace, ...args], {
      input,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const kubectl = (...args: string[]): string => run(args);
  const apply = (...items: object[]): void =>
    void run(['apply', '--validate=false', '--filename=-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  kubectl('create', 'namespace', namespace);
  apply(...NFS.flatMap(objectsOf));
  await eventually(() => kubectl('get', 'pods', '--output=name').split('\n').length > NFS.length);
  return {
    namespace,
    kubeconfig,
    kubectl,
    apply,
    async report(nf, status) {
      const pod = await eventually(() => {
        const condition = kubectl(
          'get',
          `deployment/open5gs-${nf}`,
          '--output=jsonpath={.metadata.generation} {.status.observedGeneration} {.status.conditions[?(@.type=="Progressing")].message}',
        );
        const hash = /^(\d+) \1 .*"open5gs-\w+-(\w+)"/.exec(condition)?.[2];
        return hash && kubectl('get', 'pods', `--selector=pod-template-hash=${hash}`, '--output=name').trim();
      });
      const containerStatuses = [{ name: nf, image: '', imageID: '', ready: false, restartCount: 0, ...status }];
      kubectl(
        'patch',
        pod,
        '--subresource=status',
        '--type=merge',
        `--patch=${JSON.stringify({ status: { containerStatuses } })}`,
      );
    },
  };
}
