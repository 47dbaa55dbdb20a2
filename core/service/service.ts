// What a host that stays up does in the background: `dispatch serve`, and the window.
import { setTimeout as sleep } from 'node:timers/promises';
import { workOnAlerts } from '../alerts/alert-work';
import { webexFromEnvironment } from '../connectors/webex';
import { messageOf } from '../errors';
import type { Desk } from '../incident/desk';
import { expireShelved } from '../incident/traces/shelf';
import { serveChat } from './chat';

const HOUR_MS = 3_600_000;

/** Until `signal`. A problem that goes on is reported once. */
export async function serveDesk(desk: Desk, signal: AbortSignal, report: (problem: string) => void): Promise<void> {
  const reporter = (prefix: string): ((error: unknown) => void) => {
    let last = '';
    return (error) => {
      if (messageOf(error) !== last) report(`${prefix}${messageOf(error)}`);
      last = messageOf(error);
    };
  };
  const webex = webexFromEnvironment(process.env);
  await Promise.all([
    workOnAlerts(desk, signal, reporter('')),
    expireHourly(desk, signal, reporter('')),
    webex && serveChat(desk, webex, signal, reporter('Webex: ')),
  ]);
}

async function expireHourly(desk: Desk, signal: AbortSignal, onProblem: (error: unknown) => void): Promise<void> {
  while (await sleep(HOUR_MS, true, { signal }).catch(() => false)) {
    try {
      expireShelved(desk);
    } catch (error) {
      onProblem(error);
    }
  }
}
