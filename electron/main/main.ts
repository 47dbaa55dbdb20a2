import '../../core/jitless';
import { mkdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { app, dialog, nativeTheme } from 'electron';
import { recover } from '../../core/decisions/recovery';
import { messageOf } from '../../core/errors';
import { gatherBy } from '../../core/gathering/gather-job';
import { connected, dataFolder, openDesk } from '../../core/incident/desk';
import { serveDesk } from '../../core/service/service';
import { Watches } from '../../core/watching/watches';
import { workInWorker } from '../../core/work/in-worker';
import { askInWorkers } from '../../core/work/standing';
import { Threads } from '../../core/work/threads';
import { handlersFor, preferencesOf } from './handlers';
import { notify, serve } from './ipc';
import { installMenu } from './menu';
import { keyOf, modelProblem } from './model';
import { AppRelay } from './relay';
import { lockDown, registerScheme } from './security';
import { watchStore } from './watch';
import { openWindow, raise } from './window';

const root = dirname(import.meta.dirname);
const home = dataFolder();

/** The launcher marks each path. A file association on Windows gives it bare. */
const pathsIn = (argv: readonly string[]): string[] =>
  argv
    .slice(1)
    .flatMap((arg) =>
      arg.startsWith('--open=')
        ? arg.slice('--open='.length)
        : app.isPackaged && isAbsolute(arg) && arg !== root
          ? arg
          : [],
    );

const toOpen = pathsIn(process.argv);
let openPaths = (paths: string[]): unknown => toOpen.push(...paths);
// macOS gives it as an event, which can come before there is a window.
app.on('open-file', (_, path) => openPaths([path]));

async function start(): Promise<void> {
  const work = workInWorker(new Threads(import.meta.dirname, join(app.getPath('userData'), 'compiled')));
  const desk = connected({ ...openDesk(home, root, 'window', gatherBy(work)), work }, keyOf);
  const problems: string[] = [];
  await Promise.all([app.whenReady(), recover(desk, (error) => problems.push(messageOf(error)))]);
  problems.push(...[modelProblem(desk)].filter(Boolean));
  nativeTheme.themeSource = preferencesOf(desk).theme;
  lockDown(join(import.meta.dirname, 'renderer'));
  const window = openWindow(desk, join(import.meta.dirname, 'preload.cjs'), join(root, 'assets/icon.png'));
  const [relay, quitting] = [new AppRelay(desk), new AbortController()];
  const report = (text: string): void => notify(window, { kind: 'problem', text });
  void relay.restart().then((problem) => problem && problems.push(problem));
  void serveDesk(desk, quitting.signal, report).catch((error) => report(messageOf(error)));
  const watches = new Watches(desk, report);
  const watcher = watchStore(desk, window);
  const ask = askInWorkers(join(import.meta.dirname, 'queries.js'));
  serve(window, handlersFor({ desk, window, root, open: toOpen, problems, relay, watches, ask }), watcher.look);
  installMenu(window);
  window.webContents.once('did-finish-load', () => {
    openPaths = (paths) => notify(window, { kind: 'open', paths });
    watches.startAll();
  });
  app.on('second-instance', (_, argv) => {
    raise(window);
    openPaths(pathsIn(argv));
  });
  // Chromium's own handlers are lost as soon as anything in Node listens for these.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => app.quit());
  app.on('will-quit', () => {
    quitting.abort();
    relay.stop();
    watches.stopAll();
    watcher.stop();
    desk.store.close();
  });
}

// One window for each data folder: Chromium's lock lives in its own folder, inside that one.
mkdirSync(home, { recursive: true, mode: 0o700 });
app.setPath('userData', join(home, 'window'));
if (app.requestSingleInstanceLock()) {
  registerScheme();
  app.on('window-all-closed', () => app.quit());
  start().catch((error) => {
    console.error(`dispatch: ${messageOf(error)}`);
    dialog.showErrorBox('Dispatch cannot start', messageOf(error));
    app.exit(1);
  });
} else app.quit();
