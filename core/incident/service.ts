// What a host that stays up does in the background: `dispatch serve`, and the window.
import { webexFromEnvironment } from '../connectors/webex';
import { messageOf } from '../errors';
import { workOnAlerts } from './alerts/alert-work';
import type { Desk } from './desk';
import { serveChat } from './sharing/chat';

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
    webex && serveChat(desk, webex, signal, reporter('Webex: ')),
  ]);
}
