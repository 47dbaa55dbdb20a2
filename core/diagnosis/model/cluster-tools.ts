// The tools of the loop on a Kubernetes target. Each becomes a kubectl command that only reads.
import * as z from 'zod';
import type { Tool } from './chat';

const LOG_LINES = 80;
const Name = z.string().regex(/^[a-z0-9][a-z0-9.-]*$/, 'not the name of an object');

interface ClusterTool extends Tool {
  /** kubectl's arguments, or a whole line that has yet to be checked. */
  command(args: unknown): string[] | string;
}

function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  command: (args: z.output<z.ZodObject<Shape>>) => string[] | string,
): ClusterTool {
  const properties = Object.fromEntries(Object.keys(shape).map((key) => [key, { type: 'string' }]));
  return {
    name,
    description,
    parameters: { type: 'object', properties, required: Object.keys(shape) },
    command: (args) => command(z.object(shape).parse(args)),
  };
}

export const CLUSTER_TOOLS: readonly ClusterTool[] = [
  tool('get_pods', 'Lists the pods with their status.', {}, () => ['get', 'pods', '--output=wide']),
  tool('get_events', 'Lists the recent events.', {}, () => ['get', 'events', '--sort-by=.lastTimestamp']),
  tool('describe_pod', 'Describes one pod.', { pod_name: Name }, ({ pod_name }) => ['describe', 'pod', pod_name]),
  tool('get_pod_logs', `Gives a pod's last ${LOG_LINES} log lines.`, { pod_name: Name }, ({ pod_name }) => [
    'logs',
    pod_name,
    '--all-containers',
    `--tail=${LOG_LINES}`,
  ]),
  tool('get_deployment', 'Gives one Deployment as YAML.', { deployment_name: Name }, ({ deployment_name }) => [
    'get',
    'deployment',
    deployment_name,
    '--output=yaml',
  ]),
  tool('get_networkpolicies', 'Gives the NetworkPolicies as YAML.', {}, () => [
    'get',
    'networkpolicies',
    '--output=yaml',
  ]),
  tool(
    'run_kubectl',
    'Runs a kubectl command that only reads, such as: get deployments',
    { command: z.string() },
    ({ command }) => command,
  ),
];
