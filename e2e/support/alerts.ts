import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CaseFile } from '../../core/incident/case-file';
import type { Desk } from '../../core/incident/desk';
import { addTarget } from '../../core/incident/targets';
import { type Incident, viewOf } from '../../core/incident/view';
import { environment, NODE } from './cli';
import { saved } from './packets';
import { ROOT } from './recordings';
import { scratch } from './scratch';
import { eventually } from './services';

export const TOKEN = 'token-of-the-test';

export function splunk(fields: object = {}, more: object = {}): object {
  const result = {
    alert_def_id: 'AD000002',
    device_name: 'xr-1',
    neighbor_ip: '192.0.2.2',
    vrf_name: 'default',
    neighbor_as: '65002',
    ...fields,
  };
  return {
    sid: `scheduler_${performance.now()}`,
    search_name: null,
    app: 'search',
    owner: 'noc',
    results_link: 'http://splunk.invalid/',
    result,
    ...more,
  };
}

/** Adds the target `xr-1`, whose neighbour is shut down. Gives its state's folder, and each batch that it has got. */
export function addRadkitRouter(desk: Desk, tool = 'exec_command'): { folder: string; calls(): string[][] } {
  const folder = scratch();
  for (const name of ['shutdown', 'calls']) saved(folder, name, '');
  addTarget(desk, {
    name: 'xr-1',
    kind: 'mcp',
    platform: 'IOS XR',
    server: `'${NODE}' '${join(ROOT, 'e2e/support/radkit-server.mjs')}' '${folder}' ${tool}`,
  });
  return {
    folder,
    calls: () =>
      readFileSync(join(folder, 'calls'), 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

export interface Serving {
  readonly url: string;
  post(body: unknown, path?: string): Promise<Response>;
  kill(): Promise<unknown>;
}

/** `dispatch serve` with no launcher in between, so that a kill lands on the relay itself. */
export async function serve(home: string, extra: NodeJS.ProcessEnv = {}): Promise<Serving> {
  const env = environment(home, { ELECTRON_RUN_AS_NODE: '1', DISPATCH_RELAY_TOKEN: TOKEN, ...extra });
  const child: ChildProcess = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), 'serve', '--port', '0'], {
    env,
    stdio: ['ignore', 'pipe', process.env.DISPATCH_TEST_VERBOSE ? 'inherit' : 'ignore'],
  });
  const kill = async (): Promise<unknown> => child.kill('SIGKILL') && once(child, 'exit');
  onTestFinished(async () => void (await kill()));
  const url = /http\S+/.exec(String(await once(child.stdout ?? child, 'data')))?.[0] ?? '';
  return {
    url,
    kill,
    post: (body, path = `/fault-alert?token=${TOKEN}`) =>
      fetch(`${url}${path}`, { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) }),
  };
}

export function reaches(desk: Desk, id: string, status: string): Promise<Incident> {
  return eventually(() => {
    const incident = viewOf(CaseFile.open(desk, id));
    if (incident.status === status) return incident;
    throw new Error(
      `${id} is ${incident.status}, and not ${status}: ${JSON.stringify(incident.journal.map(({ text }) => text))}`,
    );
  }, 40);
}
