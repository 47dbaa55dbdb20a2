// A stand-in for a model: a loopback server that speaks the chat completions protocol, and says what it is told to.
import type { Desk } from '../../core/incident/desk';
import { loopback, type Received, type Scripted } from './server';

export interface Asked {
  readonly model: string;
  readonly messages: { role: string; content: string }[];
  readonly tools?: unknown[];
}

type Line = Scripted | undefined | ((asked: Asked) => Scripted | undefined | Promise<Scripted | undefined>);

export function says(content: unknown, more: object = {}, finish_reason = 'stop'): Scripted {
  const message = {
    role: 'assistant',
    content: typeof content === 'string' || content === null ? content : JSON.stringify(content),
    ...more,
  };
  return {
    json: { choices: [{ index: 0, finish_reason, message }], usage: { prompt_tokens: 100, completion_tokens: 20 } },
  };
}

export function calls(...tools: readonly (readonly [name: string, args?: object])[]): Scripted {
  const tool_calls = tools.map(([name, args = {}], at) => ({
    id: `call-${at}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  return says(null, { tool_calls }, 'tool_calls');
}

export const fails = (status: number, code: string, headers?: Record<string, string>): Scripted => ({
  status,
  headers,
  json: { error: { code, message: 'As scripted' } },
});

/** The label that a prompt gives to the first line with that text. */
export function labelOf({ messages }: Asked, text: string): string {
  return (
    messages
      .at(-1)
      ?.content.split('\n')
      .find((line) => line.includes(text))
      ?.split(' ')[0] ?? `no line holds ${text}`
  );
}

/** Each request gets the next line of the script, and the last line is repeated. */
export async function scriptedModel(
  ...script: readonly Line[]
): Promise<{ env: NodeJS.ProcessEnv; received: Received[]; asked: Asked[]; on(desk: Desk): Desk }> {
  const asked: Asked[] = [];
  const { url, received } = await loopback(({ text }) => {
    const line = script[Math.min(asked.push(JSON.parse(text)), script.length) - 1];
    return typeof line === 'function'
      ? Promise.try(() => line(JSON.parse(text))).catch((error) => fails(400, `${error}`))
      : line;
  });
  const baseUrl = `${url}/v1`;
  return {
    env: { DISPATCH_MODEL_BASE_URL: baseUrl, DISPATCH_MODEL: 'scripted' },
    received,
    asked,
    on: (desk) => ({ ...desk, model: () => ({ model: 'scripted', baseUrl }) }),
  };
}
