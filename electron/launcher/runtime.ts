import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { DispatchError } from '../../core/errors';
import { devDependencies } from '../../package.json';
import { FALLBACK_BINARY, installFallback } from './fallback-electron';
import { ensureLibraries } from './system-packages';

const DOWNLOAD_TIME_LIMIT_MS = 300_000;
/** An installed package has no `electron` beside it, since electron-builder refuses that as a dependency. */
const CACHE = join(envPaths('dispatch', { suffix: '' }).cache, 'makers-electron');

/** better-sqlite3 13 crashes the process on an older Node, so there the command line runs on Electron's own. */
export function nodeCanHostCore(): boolean {
  return Number.parseInt(process.versions.node, 10) >= 22;
}

/** The Electron binary for the package at `root`, fetched if this machine has none. */
export function electronBinary(root: string): string {
  if (process.versions.electron) return process.execPath;
  const holder = existsSync(join(root, 'node_modules/electron')) ? root : CACHE;
  const installed = overriddenBinary() ?? downloadedBinary(holder);
  if (installed) return installed;
  if (existsSync(FALLBACK_BINARY)) return FALLBACK_BINARY;
  const fetched = download(holder) ?? installFallback();
  ensureLibraries(fetched);
  return fetched;
}

function overriddenBinary(): string | undefined {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!folder) return undefined;
  const binary = ['electron', 'electron.exe', 'Electron.app/Contents/MacOS/Electron']
    .map((name) => join(folder, name))
    .find((path) => existsSync(path));
  if (binary) return binary;
  throw new DispatchError('failed', `ELECTRON_OVERRIDE_DIST_PATH is ${folder}, which holds no Electron binary.`);
}

function downloadedBinary(root: string): string | undefined {
  const pointer = join(root, 'node_modules/electron/path.txt');
  if (!existsSync(pointer)) return undefined;
  const binary = join(root, 'node_modules/electron/dist', readFileSync(pointer, 'utf8'));
  return existsSync(binary) ? binary : undefined;
}

function download(root: string): string | undefined {
  console.error('Downloading Electron from its makers…');
  const installer = join(root, 'node_modules/electron/install.js');
  if (!existsSync(installer)) {
    const args = [
      'install',
      '--no-audit',
      '--no-fund',
      '--ignore-scripts',
      '--prefix',
      '.',
      `electron@${devDependencies.electron.replace('^', '')}`,
    ];
    mkdirSync(root, { recursive: true });
    spawnSync('npm', args, {
      cwd: root,
      stdio: 'ignore',
      shell: process.platform === 'win32',
      timeout: DOWNLOAD_TIME_LIMIT_MS,
    });
  }
  const { stderr, error } = spawnSync(process.execPath, [installer], {
    encoding: 'utf8',
    timeout: DOWNLOAD_TIME_LIMIT_MS,
  });
  const binary = downloadedBinary(root);
  if (!binary)
    console.error(
      `That download failed: ${error?.message ?? /^\w*Error.*/m.exec(stderr)?.[0] ?? stderr.trim().split('\n')[0]}`,
    );
  return binary;
}
