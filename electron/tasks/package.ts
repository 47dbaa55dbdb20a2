// npm run package [-- FOLDER]. Makes this platform's packages, in release/ unless told otherwise.
import { execFileSync } from 'node:child_process';
import { dirname, join, resolve } from 'node:path';
import { build } from 'electron-builder';
import { name, version } from '../../package.json';
import { exitWith } from '../launcher/child';
import { electronBinary } from '../launcher/runtime';
import { CONFIGURATION } from '../packaging/configuration';
import { writeDeb } from '../packaging/debian';
import { ROOT } from './root';

await exitWith(async () => {
  const [output, binary] = [resolve(process.argv[2] ?? join(ROOT, 'release')), electronBinary(ROOT)];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const electronVersion = execFileSync(binary, ['-p', 'process.versions.electron'], { env, encoding: 'utf8' }).trim();
  const electronDist = process.platform === 'darwin' ? resolve(binary, '../../../..') : dirname(binary);
  await build({
    projectDir: ROOT,
    publish: 'never',
    config: { ...CONFIGURATION, directories: { output }, electronVersion, electronDist },
  });
  if (process.platform !== 'linux') return 0;

  const [app, stem] = [`linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`, `${name}-${version}`];
  const archive = join(output, `${stem}-linux-${process.arch}.tar.gz`);
  execFileSync('tar', [
    '--create',
    '--gzip',
    '--owner=0',
    '--group=0',
    `--transform=s/^${app}/${stem}/`,
    '--file',
    archive,
    '--directory',
    output,
    app,
  ]);
  console.log(`Wrote ${archive}\nWrote ${writeDeb(join(output, app), output)}`);
  return 0;
});
