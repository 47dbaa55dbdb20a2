import { messageOf } from '../errors';
import { type Desk, dataFolder, openDesk } from '../incident/desk';
import type { Gather, Watch } from '../incident/gather';
import { recover } from '../incident/recovery';
import { note } from './terminal';

const CLEAR_LINE = '\r\x1b[K';

/** What the commands share. The store is opened only for a command that needs it. */
export class Host {
  private opened: Desk | undefined;

  constructor(
    readonly root: string,
    private readonly inWorker: Gather,
  ) {}

  /** Shows progress on a terminal, and treats Ctrl+C as a cancel, so that no unpacked file is left behind. */
  readonly gather: Gather = async (request) => {
    const cancel = new AbortController();
    const onInterrupt = (): void => cancel.abort();
    const onProgress: Watch['onProgress'] = ({ step, fraction }) => {
      if (process.stderr.isTTY)
        process.stderr.write(`${CLEAR_LINE}${step.split(' ', 1)[0]}… ${Math.round(fraction * 100)}%`);
    };
    process.on('SIGINT', onInterrupt).on('SIGTERM', onInterrupt);
    try {
      return await this.inWorker(request, { signal: cancel.signal, onProgress });
    } finally {
      process.off('SIGINT', onInterrupt).off('SIGTERM', onInterrupt);
      if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
    }
  };

  async desk(): Promise<Desk> {
    if (!this.opened) {
      this.opened = openDesk(dataFolder(), this.root, 'command line', this.gather);
      await recover(this.opened, (error) => note(`dispatch: ${messageOf(error)}`));
    }
    return this.opened;
  }

  close(): void {
    this.opened?.store.close();
  }
}
