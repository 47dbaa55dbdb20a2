#!/usr/bin/env node
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DispatchError } from '../../core/errors';
import { exitWith, handOver } from './child';
import { electronBinary, nodeCanHostCore } from './runtime';
import { ensureLibraries } from './system-packages';
import { hasDisplay, openWindow } from './window';

const LOADER_FAILED = 127;

const root = dirname(import.meta.dirname);
const cli = join(import.meta.dirname, 'cli.js');
const args = process.argv.slice(2);

await exitWith(async () => {
  if (args[0] === 'console' && !args.some((arg) => arg.startsWith('-'))) {
    if (!hasDisplay())
      throw new DispatchError('failed', 'There is no display to open the window on. Try: dispatch triage');
    return openWindow(root, args.slice(1));
  }
  if (nodeCanHostCore()) {
    await import(pathToFileURL(cli).href);
    return undefined;
  }
  const binary = electronBinary(root);
  const code = await handOver(binary, [cli, ...args], {
    ...process.env,
    ELECTRON_RUN_AS_NODE: '1',
    DISPATCH_LAUNCHER: `${process.pid}`,
  });
  if (code === LOADER_FAILED) ensureLibraries(binary);
  return code;
});
