import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Starts an X server of the tests' own, so that they neither need a display nor take over the developer's. */
export default async function startDisplay(): Promise<() => void> {
  if (process.platform !== 'linux') return () => {};
  const server = spawn(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', process.env.DISPATCH_TEST_SCREEN ?? '1920x1200x24', '-nolisten', 'tcp'],
    { stdio: ['ignore', 'pipe', 'ignore'] },
  );
  const [number] = await once(server.stdout, 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
  delete process.env.WAYLAND_DISPLAY;
  return () => void server.kill();
}
