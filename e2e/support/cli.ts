import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './recordings';

export interface Result {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

export type Cli = (...args: string[]) => Promise<Result>;

export const BIN: string = join(ROOT, 'dist/dispatch.js');
/** The Node that started the tests, on which users start the launcher. */
export const NODE: string = process.env.DISPATCH_TEST_NODE ?? 'node';

export function environment(home: string, extra: NodeJS.ProcessEnv = {}): Record<string, string> {
  // A developer's own keys must not send a test's incidents anywhere.
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(ELECTRON_RUN_AS_NODE$|GROQ_|DISPATCH_(MODEL|RELAY)|LANGSMITH_|WEBEX_)/.test(name),
    ),
  );
  return { ...inherited, DISPATCH_HOME: home, ...extra } as Record<string, string>;
}

/** The built command line, as a user runs it. */
export function cliAt(home: string, extra?: NodeJS.ProcessEnv): Cli {
  return (...args) =>
    new Promise((resolve) => {
      execFile(NODE, [BIN, ...args], { env: environment(home, extra), maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
      );
    });
}
