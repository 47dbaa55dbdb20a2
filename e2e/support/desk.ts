import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { gatherHere } from '../../core/gathering/gather-job';
import { type Desk, openDesk } from '../../core/incident/desk';
import { addTarget } from '../../core/incident/targets';
import type { Incident } from '../../core/incident/view';
import { triage } from '../../core/intake';
import { composeNetwork, type Network } from './network';
import { ROOT, recording } from './recordings';
import { scratch } from './scratch';

/** A desk on an empty data folder, in this process. */
export function testDesk(home: string = join(scratch(), 'home')): Desk {
  const desk = openDesk(home, ROOT, 'test', gatherHere);
  onTestFinished(() => desk.store.close());
  return desk;
}

/** The same, with a Compose target called `lab`. */
export function deskWithLab(fields: Record<string, string> = {}): { desk: Desk; network: Network } {
  const [desk, network] = [testDesk(), composeNetwork(scratch())];
  const { PATH } = process.env;
  process.env.PATH = network.env.PATH;
  onTestFinished(() => void Object.assign(process.env, { PATH }));
  addTarget(desk, { name: 'lab', kind: 'compose', dir: network.dir, ...fields });
  return { desk, network };
}

export async function incidentFrom(desk: Desk, name: string, target?: string): Promise<Incident> {
  const { incident, verdict } = await triage(desk, { paths: [recording(name)], target });
  if (!incident) throw new Error(`${name} is ${verdict}, and made no incident.`);
  return incident;
}
