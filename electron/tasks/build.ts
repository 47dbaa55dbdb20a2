import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { exitWith } from '../launcher/child';
import { electronBinary, nodeCanHostCore } from '../launcher/runtime';
import { writeNotices } from './notices';
import { ROOT } from './root';

const COMMON: BuildOptions = { absWorkingDir: ROOT, outdir: 'dist', bundle: true, metafile: true, logLevel: 'warning' };

const NODE: BuildOptions = {
  ...COMMON,
  platform: 'node',
  format: 'esm',
  external: ['electron', 'better-sqlite3'],
  // Bundled CommonJS packages use require and __filename, which a module does not have.
  define: { __filename: 'import.meta.filename' },
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
};

const BUNDLES: readonly BuildOptions[] = [
  { ...NODE, target: 'node20', entryPoints: { dispatch: 'electron/launcher/bin.ts' } },
  {
    ...NODE,
    target: 'node22',
    minifyWhitespace: true,
    minifySyntax: true,
    splitting: true,
    entryPoints: {
      cli: 'core/cli/main.ts',
      worker: 'core/worker.ts',
      queries: 'core/query-worker.ts',
      scanner: 'core/logs/scanning/scan-worker.ts',
      decoder: 'core/cli/decode-worker.ts',
      main: 'electron/main/main.ts',
    },
  },
  // A sandboxed preload has to be one CommonJS file.
  {
    ...COMMON,
    format: 'cjs',
    external: ['electron'],
    outExtension: { '.js': '.cjs' },
    entryPoints: { preload: 'electron/preload.ts' },
  },
  {
    ...COMMON,
    outdir: 'dist/renderer',
    format: 'esm',
    target: 'chrome140',
    minify: true,
    splitting: true,
    loader: { '.html': 'copy', '.woff2': 'file' },
    define: { 'process.env.NODE_ENV': '"production"' },
    entryPoints: ['renderer/main.tsx', 'renderer/index.html'],
  },
];

await exitWith(async () => {
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
  const results = await Promise.all(BUNDLES.map((options) => build(options)));
  writeNotices(results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})));
  chmodSync(join(ROOT, 'dist/dispatch.js'), 0o755);
  if (process.argv.includes('--with-runtime') && !nodeCanHostCore()) electronBinary(ROOT);
  return 0;
});
