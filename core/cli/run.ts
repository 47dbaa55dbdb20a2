import '../jitless';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { CommanderError } from 'commander';
import { messageOf, toFault } from '../errors';
import { gatherBy } from '../gathering/gather-job';
import { workInWorker } from '../work/in-worker';
import { sweepAbandoned } from '../work/owned-folders';
import type { Threads } from '../work/threads';
import { Host } from './host';
import { program } from './program';
import { note } from './terminal';

const EXIT_CODES = { input: 2, refused: 1, failed: 1, cancelled: 130 } as const;
const LAUNCHER_WATCH_MS = 100;

export async function runCommandLine(args: readonly string[], threads: Threads): Promise<void> {
  followLauncher();
  // A reader that has seen enough, such as `head`, must not cut an execution short.
  process.stdout.on('error', () => {});
  // Nor must a terminal that has been closed cut the tidying up short.
  process.stderr.on('error', () => {});

  // The other sweeps need the store, which `decode`, `baseline` and `detect-kpi` unpack captures without.
  await Promise.try(sweepAbandoned, tmpdir()).catch((error) => note(`dispatch: ${messageOf(error)}`));

  const host = new Host(dirname(import.meta.dirname), gatherBy(workInWorker(threads)));
  try {
    await program(host).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.input;
    else {
      const { kind, message } = toFault(error);
      note(`dispatch: ${message}`);
      process.exitCode = EXIT_CODES[kind];
    }
  } finally {
    host.close();
  }
}

/** The launcher passes on every signal that it can. When it is killed outright, this goes with it. */
function followLauncher(): void {
  // Only this process is to run as Node. The commands that it starts get the analyst's own environment.
  const { DISPATCH_LAUNCHER } = process.env;
  delete process.env.ELECTRON_RUN_AS_NODE;
  delete process.env.DISPATCH_LAUNCHER;
  if (!DISPATCH_LAUNCHER) return;
  setInterval(
    () => process.ppid === Number(DISPATCH_LAUNCHER) || process.kill(process.pid, 'SIGKILL'),
    LAUNCHER_WATCH_MS,
  ).unref();
}
