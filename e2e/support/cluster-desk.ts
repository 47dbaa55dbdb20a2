import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import type { Desk } from '../../core/incident/desk';
import { addTarget } from '../../core/incident/targets';
import { type Core, deployCore, startCluster } from './cluster';
import { testDesk } from './desk';
import { Services } from './services';

/** One cluster for the file's tests. Each call deploys a core of its own in it, as the target `prod`. */
export function useCluster(): () => Promise<{ core: Core; desk: Desk }> {
  const [services, folder] = [new Services(), mkdtempSync(join(tmpdir(), 'dispatch-test-'))];
  let kubeconfig = '';
  beforeAll(async () => {
    kubeconfig = await startCluster(services, folder);
  });
  afterAll(async () => {
    await services.stop();
    rmSync(folder, { recursive: true, force: true });
  });
  return async () => {
    const [core, testing] = [await deployCore(kubeconfig), testDesk()];
    // No pod becomes ready here, so a rollout's status is asked for once and not waited on.
    const desk: Desk = {
      ...testing,
      run: ({ argv, ...command }, ...rest) =>
        testing.run({ ...command, argv: argv.includes('status') ? [...argv, '--watch=false'] : argv }, ...rest),
    };
    addTarget(desk, { name: 'prod', kind: 'kubernetes', context: 'test', namespace: core.namespace, kubeconfig });
    return { core, desk };
  };
}
