// The alert relay, inside the app.
import * as z from 'zod';
import { acceptText } from '../../core/alerts/alerts';
import type { Relay } from '../../core/connectors/relay';
import { webexFromEnvironment } from '../../core/connectors/webex';
import { DispatchError, messageOf } from '../../core/errors';
import type { Desk } from '../../core/incident/desk';
import { Settings } from '../../core/store/settings';
import type { RelayStatus, Request } from '../contract';
import { seal, unseal } from './secrets';

const RelaySetting = z.object({ host: z.string(), port: z.int(), sealedToken: z.string().optional() });

export class AppRelay {
  private readonly settings: Settings<z.infer<typeof RelaySetting>>;
  private running: Relay | undefined;
  private problem = '';

  constructor(private readonly desk: Desk) {
    this.settings = new Settings(desk.store, 'relay', RelaySetting);
  }

  get status(): RelayStatus {
    const { host = '127.0.0.1', port = 8080 } = this.settings.get('listener') ?? {};
    return {
      url: this.running?.url ?? null,
      problem: this.problem,
      host,
      port,
      hasToken: Boolean(process.env.DISPATCH_RELAY_TOKEN),
      hasWebex: webexFromEnvironment(process.env) !== undefined,
    };
  }

  /** Listens if it is set to. Gives the reason if it cannot, since alerts would then go missing unnoticed. */
  async restart(): Promise<string> {
    this.stop();
    const setting = this.settings.get('listener');
    try {
      if (!setting) return '';
      const token = process.env.DISPATCH_RELAY_TOKEN || unseal('relay', setting.sealedToken);
      if (!token)
        throw new DispatchError(
          'input',
          'The alert relay is not listening: it needs its token. Give it in Settings, or set DISPATCH_RELAY_TOKEN.',
        );
      const { startRelay } = await import('../../core/connectors/relay');
      this.running = await startRelay({ ...setting, token, store: (body, from) => acceptText(this.desk, body, from) });
    } catch (error) {
      this.problem = messageOf(error);
    }
    return this.problem;
  }

  async set(typed: Request<'setRelay'>): Promise<void> {
    if (typed)
      this.settings.set('listener', { host: typed.host, port: typed.port, sealedToken: seal('relay', typed.token) });
    else this.settings.remove('listener');
    await this.restart();
  }

  stop(): void {
    this.running?.close();
    [this.running, this.problem] = [undefined, ''];
  }
}
