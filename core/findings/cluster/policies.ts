// Works out what NetworkPolicies allow, as the Kubernetes documentation defines it, for each call that a core has to make.
import { BlockList, isIPv6 } from 'node:net';
import { calledBy, nfLabel, PLUMBING } from '../../flows/nf';
import { listed, unique } from '../../wording';
import { configMapsOf, type Namespace, nfOf, type Policy, podsOf, type Rule, selects, type Workload } from './objects';
import type { ClusterStatement } from './workloads';

interface Port {
  readonly protocol: string;
  readonly containerPort: number;
  readonly name?: string;
}

const FIXED_PORTS: Readonly<Record<string, Port>> = {
  'gnb amf': { protocol: 'SCTP', containerPort: 38_412 },
  'smf upf': { protocol: 'UDP', containerPort: 8805 },
  'upf smf': { protocol: 'UDP', containerPort: 8805 },
  'udr mongodb': { protocol: 'TCP', containerPort: 27_017 },
  'udr mysql': { protocol: 'TCP', containerPort: 3306 },
};
/** Where a pod declares no port, SBI is taken to be blocked only if all of the usual ones are. */
const USUAL_SBI_PORTS = [7777, 80, 443, 8000, 8080];
const NO_SBI = ['ue', 'gnb', 'upf', 'mongodb', 'mysql'];

type Direction = 'ingress' | 'egress';

function calleesOf(nf: string): string[] {
  if (nf === 'ue') return [];
  return [...calledBy(nf), ...(nf === 'smf' ? ['amf'] : []), ...(NO_SBI.includes(nf) || nf === 'nrf' ? [] : ['nrf'])];
}

function portsOf(from: Workload, to: Workload): Port[] {
  const declared = to.spec.template.spec.containers.flatMap(({ ports }) => ports);
  const fixed = FIXED_PORTS[`${nfOf(from)} ${nfOf(to)}`];
  if (fixed) return [declared.find(({ containerPort }) => containerPort === fixed.containerPort) ?? fixed];
  const tcp = declared.filter(
    ({ protocol, name = '', containerPort }) =>
      protocol === 'TCP' && !/metric|prom|diam/.test(name) && containerPort !== 9090,
  );
  const named = tcp.filter(({ name = '' }) => /sbi|^n[a-z]{3,4}$/.test(name));
  return (
    [named, tcp].find((ports) => ports.length > 0) ??
    USUAL_SBI_PORTS.map((containerPort) => ({ protocol: 'TCP', containerPort }))
  );
}

function within(cidr: string, address: string): boolean {
  const [network = '', prefix] = cidr.split('/');
  const block = new BlockList();
  block.addSubnet(network, Number(prefix), isIPv6(network) ? 'ipv6' : 'ipv4');
  return block.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

class Reachability {
  /** `labels` are the namespace's own. What cannot be known is taken to be allowed. */
  constructor(
    private readonly namespace: Namespace,
    private readonly labels: Readonly<Record<string, string>> | undefined,
  ) {}

  /** The policies that between them keep `from` from reaching `to`, and the end that they isolate. */
  obstacle(from: Workload, to: Workload, without?: Policy): { policies: Policy[]; isolated: Workload } | undefined {
    for (const [direction, isolated, peer] of [
      ['ingress', to, from],
      ['egress', from, to],
    ] as const) {
      const policies = this.namespace.policies.filter(
        (policy) =>
          policy !== without &&
          policy.spec.policyTypes.some((type) => type.toLowerCase() === direction) &&
          selects(policy.spec.podSelector, isolated.spec.template.metadata.labels),
      );
      const allows = ({ spec }: Policy): boolean =>
        spec[direction].some((rule) => this.admits(rule, direction, peer) && opens(rule, portsOf(from, to)));
      if (policies.length > 0 && !policies.some(allows)) return { policies, isolated };
    }
    return undefined;
  }

  private admits(rule: Rule, direction: Direction, peer: Workload): boolean {
    const peers = direction === 'ingress' ? rule.from : rule.to;
    const address = podsOf(peer, this.namespace).find(({ status }) => status.podIP)?.status.podIP;
    return (
      !peers?.length ||
      peers.some(({ podSelector, namespaceSelector, ipBlock }) =>
        ipBlock
          ? !address || (within(ipBlock.cidr, address) && !ipBlock.except?.some((cidr) => within(cidr, address)))
          : (!namespaceSelector || !this.labels || selects(namespaceSelector, this.labels)) &&
            (!podSelector || selects(podSelector, peer.spec.template.metadata.labels)),
      )
    );
  }
}

function opens({ ports }: Rule, wanted: readonly Port[]): boolean {
  return (
    !ports?.length ||
    ports.some(({ protocol, port, endPort }) =>
      wanted.some(
        (each) =>
          each.protocol === protocol &&
          (port === undefined ||
            (typeof port === 'string'
              ? port === each.name
              : each.containerPort >= port && each.containerPort <= (endPort ?? port))),
      ),
    )
  );
}

export function policyStatements(
  namespace: Namespace,
  labels: Readonly<Record<string, string>> | undefined,
): ClusterStatement[] {
  const reach = new Reachability(namespace, labels);
  const running = Map.groupBy(
    namespace.workloads.filter(({ spec }) => spec.replicas > 0),
    nfOf,
  );
  const goesRound = (from: Workload, to: Workload): boolean =>
    !(`${nfOf(from)} ${nfOf(to)}` in FIXED_PORTS) &&
    configMapsOf(from, namespace).some(({ data }) => Object.values(data).some((text) => /^\s*scp:/m.test(text))) &&
    (running.get('scp') ?? []).some((scp) => !reach.obstacle(from, scp) && !reach.obstacle(scp, to));
  // With several instances of an NF, some are kept apart on purpose: a call is blocked only if it reaches none.
  const blocked = [...running].flatMap(([nf, callers]) =>
    callers.flatMap((from) =>
      calleesOf(nf ?? 'ue').flatMap((callee) => {
        const instances = running.get(callee) ?? [];
        const [to] = instances;
        const obstacle =
          to &&
          instances.every((each) => reach.obstacle(from, each) && !goesRound(from, each)) &&
          reach.obstacle(from, to);
        return obstacle
          ? {
              from,
              to,
              ...obstacle,
              culprit: obstacle.policies.find(
                (policy) => reach.obstacle(from, to, policy)?.isolated !== obstacle.isolated,
              ),
            }
          : [];
      }),
    ),
  );
  const namesOf = (policies: readonly Policy[]): string[] => policies.map(({ metadata }) => metadata.name);
  return [...Map.groupBy(blocked, ({ policies }) => namesOf(policies).join()).values()].flatMap((calls) => {
    const first = calls.find(({ to }) => !PLUMBING.includes(nfOf(to) ?? '')) ?? calls[0];
    if (!first) return [];
    const { policies, culprit, isolated, from, to } = first;
    const paths = unique(calls.map((call) => `${nfLabel(nfOf(call.from))} to ${nfLabel(nfOf(call.to))}`));
    const [port, ...others] = portsOf(from, to);
    const where =
      paths.length === 1 && port && others.length === 0 ? ` on ${port.protocol} port ${port.containerPort}` : '';
    return {
      what: {
        signal: 'policy-blocks',
        about: nfOf(isolated) ?? null,
        path: paths[0] ?? '',
        peers: unique(calls.flatMap((call) => [call.from, call.to].flatMap((end) => nfOf(end) ?? []))),
        policy: culprit?.metadata.name,
        has_scp: running.has('scp') || undefined,
      },
      entry: `The NetworkPolicy ${listed(namesOf(policies))} blocks calls from ${listed(paths)}${where}`,
      shown: Object.fromEntries(policies.map(({ metadata, spec }) => [metadata.name, spec])),
    };
  });
}
