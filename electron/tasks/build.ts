import { chmodSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { build as rolldown } from 'rolldown';
import { exitWith } from '../launcher/child';
import { electronBinary, nodeCanHostCore } from '../launcher/runtime';
import { writeNotices } from './notices';
import { ROOT } from './root';

const COMMON: BuildOptions = { absWorkingDir: ROOT, outdir: 'dist', bundle: true, metafile: true, logLevel: 'warning' };

interface NodeBundle {
  readonly input: Record<string, string>;
  readonly target?: string;
  /** For `loadBundle`. */
  readonly isCommonJs?: boolean;
}

/** esbuild would turn each `const` into a `var`, which V8 cannot fold: decoding then takes a sixth longer. */
const NODE_BUNDLES: readonly NodeBundle[] = [
  { input: { dispatch: 'electron/launcher/bin.ts' }, target: 'node20' },
  { input: { gatherer: 'core/gatherer.ts' } },
  { input: { gathering: 'core/gathering/serving.ts' }, isCommonJs: true },
  { input: { scanner: 'core/logs/scanning/scan-worker.ts' } },
  { input: { decoder: 'core/cli/decode-worker.ts' } },
  { input: { worker: 'core/worker.ts', queries: 'core/query-worker.ts' } },
  { input: { cli: 'core/cli/main.ts' } },
  { input: { program: 'core/cli/run.ts' }, isCommonJs: true },
  { input: { main: 'electron/main/main.ts' } },
];

/** Gives the paths of its sources. */
async function bundleForNode({ input, target = 'node22', isCommonJs }: NodeBundle): Promise<string[]> {
  const extension = isCommonJs ? 'cjs' : 'js';
  const { output } = await rolldown({
    cwd: ROOT,
    input,
    platform: 'node',
    external: ['electron', 'better-sqlite3'],
    // Bundled CommonJS packages use __filename, which a module does not have.
    transform: { target, define: isCommonJs ? {} : { __filename: 'import.meta.filename' } },
    preserveEntrySignatures: 'allow-extension',
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir: join(ROOT, 'dist'),
      ...(isCommonJs && { format: 'cjs', strict: true, dynamicImportInCjs: false }),
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `${Object.keys(input)[0]}-[name].${extension}`,
      // One other character would make V8 hold the whole source in two bytes each.
      charset: 'ascii',
      minify: { compress: false, mangle: false },
    },
  });
  return output
    .flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []))
    .map((id) => relative(ROOT, id).replaceAll(sep, '/'));
}

const BROWSER_BUNDLES: readonly BuildOptions[] = [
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
  const sources = await Promise.all([
    ...NODE_BUNDLES.map(bundleForNode),
    ...BROWSER_BUNDLES.map(async (options) => Object.keys((await build(options)).metafile?.inputs ?? {})),
  ]);
  writeNotices(sources.flat());
  chmodSync(join(ROOT, 'dist/dispatch.js'), 0o755);
  if (process.argv.includes('--with-runtime') && !nodeCanHostCore()) electronBinary(ROOT);
  return 0;
});
