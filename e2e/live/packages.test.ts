// Each way of installing Dispatch, by installing it.
import { execFile, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { name, version } from '../../package.json';
import { environment, NODE } from '../support/cli';
import { copyOf, ROOT } from '../support/recordings';
import { scratch } from '../support/scratch';
import { eventually, freePort, Services } from '../support/services';
import { button, headline, status } from '../support/window';

const run = (program, args, options = {}) =>
  promisify(execFile)(program, args, { env: environment(''), maxBuffer: 2 ** 26, ...options });

async function expectTriage(dispatch, extra = {}) {
  const cwd = scratch();
  const env = environment(join(cwd, 'data'), extra);
  const { stdout, stderr } = await run(dispatch, ['triage', copyOf('n4_upf_timeout', cwd), '--json'], { cwd, env });
  const { root_cause, proposal } = JSON.parse(stdout).incident;
  expect([root_cause.nf, proposal.action]).toEqual(['upf', 'restart_nf']);
  // The shipped runbooks were found.
  expect(proposal.runbook).toBe('silent-peer');
  expect(stderr).not.toMatch(/warning/i);
}

describe('the Linux packages', () => {
  const folder = mkdtempSync(join(tmpdir(), 'dispatch-packages-'));
  const built = (ending) =>
    join(
      folder,
      readdirSync(folder).find((file) => file.endsWith(ending)),
    );
  beforeAll(() => run(NODE, ['--import', 'tsx', 'electron/tasks/package.ts', folder], { cwd: ROOT }), 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it('unpacks anywhere from the archive, with its notices and nothing of the fallback Electron’s program', async () => {
    const place = scratch();
    await run('tar', ['--extract', '--file', built('.tar.gz'), '--directory', place]);
    const app = join(place, `${name}-${version}`);
    writeFileSync(join(place, 'planted.cjs'), 'process.exit(9)');
    // The fuse makes the binary deaf to NODE_OPTIONS.
    await expectTriage(join(app, 'dispatch'), { NODE_OPTIONS: `--require ${join(place, 'planted.cjs')}` });

    expect(readdirSync(join(app, 'resources'))).toEqual(['app.asar', 'app.asar.unpacked']);
    expect(readdirSync(app, { recursive: true }).filter((path) => /pgadmin/i.test(path))).toEqual([]);
    // The launcher, in app.asar, names the package that it falls back on.
    expect(spawnSync('grep', ['-rli', 'pgadmin', '--exclude=app.asar', app], { encoding: 'utf8' }).stdout).toBe('');
    expect(readFileSync(join(app, 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^better-sqlite3 .*^react .*^zod /ms);
  });

  it('installs from the .deb, and its window runs sandboxed for an ordinary user', async () => {
    expect(existsSync('/opt/dispatch'), 'Dispatch is installed already, and this test would remove it').toBe(false);
    const services = new Services();
    onTestFinished(async () => {
      await services.stop();
      await run('dpkg', ['--purge', name]);
      expect(['/opt/dispatch', '/usr/share/applications/dispatch-console.desktop'].filter(existsSync)).toEqual([]);
    });
    await run('dpkg', ['--install', built('.deb')]);
    await expectTriage('dispatch');
    const entry = readFileSync('/usr/share/applications/dispatch-console.desktop', 'utf8');
    expect(entry).toMatch(/^MimeType=application\/x-dispatch-export;.*pcap/m);

    const [home, port] = [scratch(), await freePort()];
    chmodSync(home, 0o777);
    const env = environment(join(home, 'data'), { HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home });
    const asNobody = ['--reuid=nobody', '--regid=nogroup', '--clear-groups'];
    services.start('setpriv', [...asNobody, '/opt/dispatch/dispatch-console', `--remote-debugging-port=${port}`], env);
    const browser = await eventually(() => chromium.connectOverCDP(`http://127.0.0.1:${port}`));
    const page = await eventually(() => browser.contexts()[0].pages()[0]);
    await button(page, /Phones attach but get no data/).click();
    await headline(page, 'UPF silent');
    await status(page, 'Pending');

    // What the desktop does on a double click.
    const [program, command] = /^Exec=(.*)/m.exec(entry)[1].split(' ');
    await run('setpriv', [...asNobody, program, command, copyOf('suci_key_mismatch', home)], { env, cwd: home });
    await headline(page, /SUCI/);
    await browser.close();
  });
});

describe('the npm package', () => {
  function source() {
    const folder = scratch();
    const leftOut = ['.git', 'node_modules', 'dist', 'release', 'e2e'];
    cpSync(ROOT, folder, { recursive: true, filter: (path) => !leftOut.includes(relative(ROOT, path)) });
    return folder;
  }
  const npm = (cwd, ...args) => run('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd });

  it('installs from its tarball', async () => {
    const [checkout, prefix] = [source(), scratch()];
    symlinkSync(join(ROOT, 'node_modules'), join(checkout, 'node_modules'));
    await npm(checkout, 'pack');
    await npm(prefix, 'install', '--global', '--prefix', prefix, join(checkout, `${name}-${version}.tgz`));
    rmSync(checkout, { recursive: true });
    await expectTriage(join(prefix, 'bin/dispatch'));
  });

  it('installs from a git URL', async () => {
    const [checkout, project] = [source(), scratch()];
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'All']])
      await run('git', args, { cwd: checkout });
    await npm(project, 'install', '--prefix', project, `git+file://${checkout}`);
    rmSync(checkout, { recursive: true });
    await expectTriage(join(project, 'node_modules/.bin/dispatch'));
  });
});
