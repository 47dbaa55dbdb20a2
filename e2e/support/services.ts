import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Tries until `attempt` gives something, and then gives that. */
export async function eventually<Result>(
  attempt: () => Result | Promise<Result>,
  seconds = 60,
): Promise<NonNullable<Result>> {
  let failure: unknown = new Error(`Still not so after ${seconds} s: ${attempt}`);
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await setTimeout(100)) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

/** The programs that one test has started, so that it can stop exactly those. */
export class Services {
  private readonly children: ChildProcess[] = [];

  start(program: string, args: readonly string[], env: NodeJS.ProcessEnv = process.env): ChildProcess {
    const child = spawn(program, args, { env, stdio: process.env.DISPATCH_TEST_VERBOSE ? 'inherit' : 'ignore' });
    this.children.push(child);
    return child;
  }

  async stop(): Promise<void> {
    await Promise.all(this.children.splice(0).map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  }
}
