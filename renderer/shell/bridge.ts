import type { Fault } from '../../core/errors';
import type { Bridge, Channel, Request, Results } from '../../electron/contract';

declare global {
  interface Window {
    readonly dispatch: Bridge;
  }
}

export const bridge: Bridge = window.dispatch;

export class Refusal extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

export async function ask<Name extends Channel>(
  channel: Name,
  ...[request]: Request<Name> extends undefined ? [] : [Request<Name>]
): Promise<Results[Name]> {
  const reply = await bridge.ask(channel, request as Request<Name>);
  if ('fault' in reply) throw new Refusal(reply.fault);
  return reply.value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
