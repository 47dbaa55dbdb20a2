import { join } from 'node:path';
import { exitWith, handOver } from '../launcher/child';
import { electronBinary } from '../launcher/runtime';
import { ensureLibraries, ensureProgram } from '../launcher/system-packages';
import { ROOT } from './root';

await exitWith(() => {
  const args = process.argv.slice(2);
  const binary = electronBinary(ROOT);
  ensureLibraries(binary);
  ensureProgram('git', ['git']);
  if (process.platform === 'linux') ensureProgram('Xvfb', ['xvfb']);
  // The tests run on Electron's Node, as the product does. DISPATCH_TEST_NODE is for the ones that start the launcher.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', DISPATCH_TEST_NODE: process.execPath };
  return handOver(binary, [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', ...args], env);
});
