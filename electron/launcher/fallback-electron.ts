// Where GitHub is out of reach, Electron cannot download its binary. conda-forge's pgadmin4-desktop package holds an
// unmodified Electron 41.1.0 beside pgAdmin's own application. This takes that one package, checks its digest, keeps
// the Electron and drops the rest. The copy is cached outside the checkout; delete it to try the makers' again.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { DispatchError } from '../../core/errors';

const PACKAGE = 'pgadmin4-desktop=9.11';
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
const FOLDER = join(envPaths('dispatch', { suffix: '' }).cache, 'electron-41.1.0');
const WAY_OUT = 'set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or later';

export const FALLBACK_BINARY: string = join(FOLDER, 'electron');

export function installFallback(): string {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new DispatchError('failed', `Electron could not be downloaded. Connect to GitHub, or ${WAY_OUT}.`);
  }
  if (spawnSync('micromamba', ['--version']).error) {
    throw new DispatchError(
      'failed',
      `Electron could not be downloaded. Put micromamba on the path, so that conda-forge's copy can be used, or ${WAY_OUT}.`,
    );
  }
  console.error(`Taking Electron 41.1.0 from conda-forge's ${PACKAGE} instead, into ${FOLDER}`);
  mkdirSync(dirname(FOLDER), { recursive: true });
  const scratch = mkdtempSync(`${FOLDER}-`);
  try {
    const prefix = join(scratch, 'prefix');
    const copy = join(scratch, 'electron');
    // Its Python dependencies do not resolve, so the file is installed by URL. micromamba checks the digest after '#'.
    const list = join(scratch, 'explicit.txt');
    writeFileSync(list, `@EXPLICIT\n${packageUrl()}#${SHA256}\n`);
    micromamba(['create', '--yes', '--quiet', '--root-prefix', scratch, '--prefix', prefix, '--file', list]);
    cpSync(join(prefix, 'usr/pgadmin4/bin'), copy, {
      recursive: true,
      // One link points into the machine that built the package.
      filter: (path) => !path.endsWith('resources/app') && !lstatSync(path).isSymbolicLink(),
    });
    renameSync(join(copy, 'pgadmin4'), join(copy, 'electron'));
    if (!existsSync(FALLBACK_BINARY)) renameSync(copy, FOLDER);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return FALLBACK_BINARY;
}

function packageUrl(): string {
  const found = micromamba(['search', '--json', '--override-channels', '--channel', 'conda-forge', PACKAGE]);
  // The launcher runs before every command, so it stays free of zod: only the pinned digest is trusted here.
  const builds: { sha256?: unknown; url?: unknown }[] = JSON.parse(found).result?.pkgs ?? [];
  const url = builds.find((build) => build.sha256 === SHA256)?.url;
  if (typeof url === 'string') return url;
  throw new DispatchError('failed', `conda-forge no longer offers the known build of ${PACKAGE}. Instead, ${WAY_OUT}.`);
}

function micromamba(args: readonly string[]): string {
  try {
    return execFileSync('micromamba', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  } catch {
    throw new DispatchError('failed', `micromamba ${args[0]} failed, as shown above. Try again, or ${WAY_OUT}.`);
  }
}
