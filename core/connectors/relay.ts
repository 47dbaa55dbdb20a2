// The webhook listener. It answers 202 only once an alert is stored.
import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { formatBytes, LIMITS } from '../capture/limits';
import { DispatchError, messageOf, toFault } from '../errors';

const PATHS = { '/fault-alert': 'splunk', '/alertmanager': 'alertmanager' } as const;

export interface RelayOptions {
  readonly host: string;
  readonly port: number;
  readonly token: string;
  store(body: string, from: (typeof PATHS)[keyof typeof PATHS]): readonly object[];
}

export interface Relay {
  readonly url: string;
  close(): void;
}

const hashed = (text: string): Buffer => createHash('sha256').update(text).digest();

export async function startRelay({ host, port, token, store }: RelayOptions): Promise<Relay> {
  const app = new Hono();
  app.use(async (context, next) => {
    // Splunk cannot set a header.
    const offered = [/^Bearer +(.+)/i.exec(context.req.header('authorization') ?? '')?.[1], context.req.query('token')];
    if (offered.some((each) => each && timingSafeEqual(hashed(each), hashed(token)))) return next();
    return context.json(
      { error: "The relay's token is missing or wrong. Send it as a bearer token, or as ?token=." },
      401,
    );
  });
  app.use(
    bodyLimit({
      maxSize: LIMITS.alertBytes,
      onError: (context) =>
        context.json({ error: `The body is larger than the limit of ${formatBytes(LIMITS.alertBytes)}.` }, 413),
    }),
  );
  for (const [path, from] of Object.entries(PATHS)) {
    app.post(path, async (context) => {
      const accepted = store(await context.req.text(), from);
      return context.json({ ...accepted[0], ...(from === 'alertmanager' && { alerts: accepted }) }, 202);
    });
  }
  app.notFound((context) => context.json({ error: `Alerts are posted to ${Object.keys(PATHS).join(' or ')}.` }, 404));
  // Alertmanager tries again after a 5xx, so an alert that could not be stored is not lost.
  app.onError((error, context) => context.json({ error: error.message }, toFault(error).kind === 'input' ? 400 : 503));

  const server = serve({ fetch: app.fetch, hostname: host, port, overrideGlobalObjects: false }) as Server;
  await once(server, 'listening').catch((error) => {
    throw new DispatchError('failed', `The relay cannot listen on ${host}, port ${port}: ${messageOf(error)}.`);
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
