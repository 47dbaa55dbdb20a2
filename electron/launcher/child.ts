import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { messageOf } from '../../core/errors';

/** Runs a program in this one's place: same terminal, same signals, same exit code. */
export function handOver(program: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}

/** Runs a script's main function, and turns an error into its message and exit code 1. */
export async function exitWith(main: () => Promise<number | undefined>): Promise<void> {
  try {
    process.exitCode = (await main()) ?? process.exitCode;
  } catch (error) {
    console.error(`dispatch: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
