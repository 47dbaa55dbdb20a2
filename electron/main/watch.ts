// The command line shares the store, so the window looks for changes that it did not make.
import { type BrowserWindow, Notification } from 'electron';
import { messageOf } from '../../core/errors';
import type { Desk } from '../../core/incident/desk';
import { listIncidents } from '../../core/incident/queue';
import { notify } from './ipc';
import { raise } from './window';

const EVERY_MS = 400;
const MOST_NOTIFICATIONS = 3;

export function watchStore(desk: Desk, window: BrowserWindow): { look(): void; stop(): void } {
  const since = desk.now();
  const announced = new Set<string>();
  let version = desk.store.version;

  const announce = (): void => {
    const fresh = listIncidents(desk, { statuses: ['pending', 'escalated', 'failed'], since }).filter(
      ({ incident_id }) => !announced.has(incident_id),
    );
    for (const { incident_id } of fresh) announced.add(incident_id);
    // Whoever is looking at the window sees the queue change. A notification may show on a locked screen, so it names no subscriber.
    for (const { incident_id: id, title, target } of window.isFocused() ? [] : fresh.slice(0, MOST_NOTIFICATIONS)) {
      const notification = new Notification({
        title: title ?? 'New incident',
        body: `It needs a person, on ${target}.`,
      });
      notification.on('click', () => {
        raise(window);
        notify(window, { kind: 'show', id });
      });
      notification.show();
    }
  };
  const look = (): void => {
    if (window.isDestroyed()) return;
    try {
      if (desk.store.version === version) return;
      version = desk.store.version;
      notify(window, { kind: 'changed' });
      announce();
    } catch (error) {
      console.error(`dispatch: ${messageOf(error)}`);
    }
  };
  const timer = setInterval(look, EVERY_MS);
  return { look, stop: () => clearInterval(timer) };
}
