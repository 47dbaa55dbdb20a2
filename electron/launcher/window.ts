import { resolve } from 'node:path';
import { handOver } from './child';
import { electronBinary } from './runtime';
import { ensureLibraries, isRoot } from './system-packages';

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Chromium refuses to start its sandbox as root. Everyone else keeps it. */
export function windowArguments(root: string, paths: readonly string[]): string[] {
  return [...(isRoot() ? ['--no-sandbox'] : []), root, ...paths.map((path) => `--open=${resolve(path)}`)];
}

export function openWindow(root: string, paths: readonly string[]): Promise<number> {
  const binary = electronBinary(root);
  ensureLibraries(binary);
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  return handOver(binary, windowArguments(root, paths), env);
}
