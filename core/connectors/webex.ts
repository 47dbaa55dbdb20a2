// Webex: messages go out by REST, and clicks on cards come in on a websocket that we open. Nothing listens.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';

const REQUEST_MS = 15_000;
const PING_MS = 30_000;
const LONGEST_PAUSE_MS = 30_000;
const DEVICE = {
  name: 'dispatch',
  deviceName: 'dispatch',
  deviceType: 'DESKTOP',
  localizedModel: 'node',
  model: 'node',
  systemName: 'dispatch',
  systemVersion: '1',
};

export interface WebexAccess {
  readonly token: string;
  readonly room: string;
  /** Email addresses or person ids. With none, no click counts. */
  readonly approvers: readonly string[];
  readonly api: string;
  readonly catalogue: string;
}

export function webexFromEnvironment(env: NodeJS.ProcessEnv): WebexAccess | undefined {
  const { WEBEX_BOT_TOKEN: token, WEBEX_ROOM_ID: room, WEBEX_APPROVERS: approvers = '' } = env;
  if (!token || !room) return undefined;
  return {
    token,
    room,
    approvers: approvers.split(/[\s,]+/).filter(Boolean),
    api: env.WEBEX_API_URL ?? 'https://webexapis.com/v1',
    catalogue: env.WEBEX_U2C_URL ?? 'https://u2c.wbx2.com/u2c/api/v1/catalog',
  };
}

export class WebexError extends Error {
  constructor(
    readonly status: number,
    readonly retryAfterSeconds: number,
  ) {
    super(`Webex answered ${status}`);
  }
}

const Click = z.object({ personId: z.string(), roomId: z.string(), inputs: z.unknown() });
export type Click = z.infer<typeof Click>;

const Device = z.object({ name: z.string().optional(), webSocketUrl: z.string() });
const CardAction = z.object({
  data: z.object({
    eventType: z.literal('conversation.activity'),
    activity: z.object({
      id: z.string(),
      verb: z.literal('cardAction'),
      target: z.object({ id: z.string(), url: z.string() }),
    }),
  }),
});

export class Webex {
  constructor(
    readonly access: WebexAccess,
    private readonly signal: AbortSignal,
  ) {}

  async post(markdown: string, card?: object): Promise<void> {
    const attachments = card && [{ contentType: 'application/vnd.microsoft.card.adaptive', content: card }];
    await this.request(`${this.access.api}/messages`, z.unknown(), { roomId: this.access.room, markdown, attachments });
  }

  /** A click names a person by id alone. Gives the entry of the list that is theirs, if there is one. */
  async approver(personId: string): Promise<string | undefined> {
    const { approvers, api } = this.access;
    if (approvers.includes(personId)) return personId;
    const { emails } = await this.request(
      `${api}/people/${encodeURIComponent(personId)}`,
      z.object({ emails: z.array(z.string()).default([]) }),
    );
    return approvers.find((listed) => emails.some((email) => email.toLowerCase() === listed.toLowerCase()));
  }

  /** Until the signal, and through every lost connection. */
  async listen(onClick: (click: Click) => Promise<void>, onProblem: (error: unknown) => void): Promise<void> {
    for (let failures = 0; !this.signal.aborted; ) {
      try {
        // A device's address goes stale, and then only a new device helps.
        const opened = await this.connect(await this.socketUrl(failures >= 3), onClick, onProblem);
        failures = opened ? 0 : failures + 1;
      } catch (error) {
        failures++;
        if (!this.signal.aborted) onProblem(error);
      }
      await sleep(Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS), undefined, { signal: this.signal }).catch(() => {});
    }
  }

  private async socketUrl(afresh: boolean): Promise<string> {
    const { serviceLinks } = await this.request(
      `${this.access.catalogue}?format=hostmap`,
      z.object({ serviceLinks: z.object({ wdm: z.string() }) }),
    );
    const url = `${serviceLinks.wdm}/devices`;
    const known = await this.request(url, z.object({ devices: z.array(Device) })).catch(() => undefined);
    const own = afresh ? undefined : known?.devices.findLast(({ name }) => name === DEVICE.name);
    return (own ?? (await this.request(url, Device, DEVICE))).webSocketUrl;
  }

  /** Ends with the connection, and says whether it had opened. */
  private connect(
    url: string,
    onClick: (click: Click) => Promise<void>,
    onProblem: (error: unknown) => void,
  ): Promise<boolean> {
    const socket = new WebSocket(url);
    const send = (frame: object): void => socket.send(JSON.stringify(frame));
    let [opened, heard] = [false, Date.now()];
    const receive = async (data: string | Blob): Promise<void> => {
      heard = Date.now();
      const activity = CardAction.safeParse(JSON.parse(typeof data === 'string' ? data : await data.text())).data?.data
        .activity;
      if (!activity) return;
      const { id } = await this.request(
        activity.target.url.replace(`conversations/${activity.target.id}`, `attachment/actions/${activity.id}`),
        z.object({ id: z.string() }),
      );
      const click = await this.request(`${this.access.api}/attachment/actions/${encodeURIComponent(id)}`, Click);
      send({ type: 'ack', messageId: id });
      await onClick(click);
    };
    return new Promise((resolve) => {
      const end = (): void => {
        clearInterval(pings);
        this.signal.removeEventListener('abort', end);
        socket.onerror = null;
        socket.close();
        resolve(opened);
      };
      const pings = setInterval(
        () => (!opened || Date.now() - heard > 3 * PING_MS ? end() : send({ id: randomUUID(), type: 'ping' })),
        PING_MS,
      );
      this.signal.addEventListener('abort', end);
      socket.onopen = () => {
        opened = true;
        send({ id: randomUUID(), type: 'authorization', data: { token: `Bearer ${this.access.token}` } });
      };
      socket.onmessage = ({ data }) => receive(data).catch(onProblem);
      socket.onclose = end;
      socket.onerror = end;
    });
  }

  private async request<Schema extends z.ZodType>(
    url: string,
    schema: Schema,
    body?: object,
  ): Promise<z.output<Schema>> {
    const response = await fetch(url, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${this.access.token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([this.signal, AbortSignal.timeout(REQUEST_MS)]),
    });
    if (!response.ok) throw new WebexError(response.status, Number(response.headers.get('retry-after')) || 0);
    return schema.parse(await response.json());
  }
}
