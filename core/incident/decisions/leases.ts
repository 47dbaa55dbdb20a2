// Which process is working on something, and whether it still is.
import { hostname } from 'node:os';
import * as z from 'zod';
import { codeOf } from '../../errors';
import { Settings } from '../../store/settings';
import type { Desk } from '../desk';

export const HEARTBEAT_MS = 2000;
/** A process that has been silent this long is gone, even if another now has its id. */
const LEASE_SECONDS = 60;

const Holder = z.object({ host: z.string(), pid: z.int(), seen: z.number() });
type Holder = z.infer<typeof Holder>;

export function isGone(desk: Desk, { host, pid, seen }: Holder): boolean {
  return (host === hostname() && !isRunning(pid)) || desk.now() - seen > LEASE_SECONDS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Gives false, and does nothing, while another holds the lease of that name. */
export async function withLease(desk: Desk, name: string, work: () => Promise<void>): Promise<boolean> {
  const leases = new Settings(desk.store, 'lease', Holder);
  const renew = (): void => leases.set(name, { host: hostname(), pid: process.pid, seen: desk.now() });
  const isFree = (): boolean => {
    const holder = leases.get(name);
    return !holder || isGone(desk, holder);
  };
  const take = (): boolean => {
    if (!isFree()) return false;
    renew();
    return true;
  };
  if (!isFree() || !desk.store.atomically(take)) return false;
  const heartbeat = setInterval(() => Promise.try(renew).catch(() => {}), HEARTBEAT_MS * 5);
  try {
    await work();
    return true;
  } finally {
    clearInterval(heartbeat);
    leases.remove(name);
  }
}
