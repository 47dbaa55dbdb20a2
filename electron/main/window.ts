import { BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import * as z from 'zod';
import type { Desk } from '../../core/incident/desk';
import { listIncidents } from '../../core/incident/queue';
import { Settings } from '../../core/store/settings';
import { PAGE } from './security';

const Placement = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });
const FIRST_SIZE = { width: 1480, height: 920 } as const;

export function openWindow(desk: Desk, preload: string, icon: string): BrowserWindow {
  const placements = new Settings(desk.store, 'window', Placement);
  const last = placements.get('placement');
  // The screen that it was on may have been unplugged.
  const { workArea } = last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay();
  const isOnScreen =
    last &&
    last.x < workArea.x + workArea.width &&
    last.y < workArea.y + workArea.height &&
    last.x + last.width > workArea.x;
  const window = new BrowserWindow({
    ...(isOnScreen && { x: last.x, y: last.y }),
    width: Math.min((last ?? FIRST_SIZE).width, workArea.width),
    height: Math.min((last ?? FIRST_SIZE).height, workArea.height),
    minWidth: 1100,
    minHeight: 620,
    title: 'Dispatch',
    icon,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111418' : '#ffffff',
    webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
  });
  if (last?.maximized) window.maximize();
  window.on('close', (event) => {
    const [running] = listIncidents(desk, { statuses: ['executing'] });
    const question = {
      type: 'warning',
      message: 'A fix is being executed.',
      detail: 'If this window started it, quitting cuts it off.',
      buttons: ['Wait', 'Quit anyway'],
      cancelId: 0,
    } satisfies Electron.MessageBoxSyncOptions;
    if (running && dialog.showMessageBoxSync(window, question) === 0) event.preventDefault();
    else placements.set('placement', { ...window.getNormalBounds(), maximized: window.isMaximized() });
  });
  void window.loadURL(PAGE);
  return window;
}

export function raise(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.focus();
}
