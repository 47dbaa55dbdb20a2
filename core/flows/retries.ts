// Servers close idle connections, and a request can be on its way when they do. Its client sends it again at once.
import type { SbiCall } from './sbi-call';

const AT_ONCE_SECONDS = 2;
const MOST_WAITING = 1000;

const keyOf = ({ client, server, path }: SbiCall): string => `${client.address} ${server.id} ${path}`;

export class Retries {
  /** The numbers of the calls that were cut off, sent again and answered. */
  readonly made = new Set<number>();
  private readonly cutOff = new Map<string, SbiCall>();

  reset(call: SbiCall): void {
    if (this.cutOff.size >= MOST_WAITING) this.cutOff.clear();
    this.cutOff.set(keyOf(call), call);
  }

  answered(call: SbiCall): void {
    const first = this.cutOff.size > 0 ? this.cutOff.get(keyOf(call)) : undefined;
    if (!first) return;
    this.cutOff.delete(keyOf(call));
    if (call.origin.time - first.origin.time < AT_ONCE_SECONDS) this.made.add(first.hop);
  }
}
