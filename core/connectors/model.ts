// The model client: Groq, or any OpenAI-compatible server, through groq-sdk.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { type Answer, type Message, type Question, ToolCall } from '../diagnosis/model/chat';
import { messageOf } from '../errors';

export const DEFAULT_MODEL = 'openai/gpt-oss-120b';
const GROQ = 'https://api.groq.com';
/** Groq's free plan allows 8,000 tokens a minute, and counts the cap on the reply. */
const REQUEST_TOKENS = 7800;
/** Digits and identifiers come to about this. Prose comes to four. */
const CHARACTERS_A_TOKEN = 2.5;
const LEAST_REPLY_TOKENS = 1200;
const LONGEST_WAIT_SECONDS = 10;
const MOST_WAITS_ON_A_LIMIT = 10;

export interface ModelAccess {
  readonly model: string;
  /** Without one, it is Groq. */
  readonly baseUrl?: string;
  readonly key?: string;
}

export function accessFromEnvironment(env: NodeJS.ProcessEnv): ModelAccess | undefined {
  const model = env.DISPATCH_MODEL?.trim() || DEFAULT_MODEL;
  if (env.DISPATCH_MODEL_BASE_URL)
    return { model, baseUrl: env.DISPATCH_MODEL_BASE_URL.trim(), key: env.DISPATCH_MODEL_API_KEY?.trim() };
  return env.GROQ_API_KEY ? { model, key: env.GROQ_API_KEY.trim() } : undefined;
}

export interface Patience {
  readonly signal: AbortSignal;
  /** Epoch milliseconds. */
  readonly deadline: number;
  /** Of passing faults. */
  readonly retries: number;
  onError?(attempt: number, error: string): void;
}

const Completion = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        message: z.object({ content: z.string().nullish(), tool_calls: z.array(ToolCall).nullish() }),
      }),
    )
    .min(1),
  usage: z.object({ prompt_tokens: z.int(), completion_tokens: z.int() }).nullish().catch(null),
});

const Failure = z.object({
  status: z.int().optional(),
  // The first mention of `Headers` loads Node's whole HTTP client.
  headers: z
    .lazy(() => z.instanceof(Headers))
    .optional()
    .catch(undefined),
  error: z
    .object({ error: z.object({ code: z.coerce.string().optional(), message: z.string().optional() }) })
    .optional()
    .catch(undefined),
});

const tokensIn = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_A_TOKEN);

/** Shortens the longest messages until the request and its reply fit in `tokens`. */
function fitted(
  { messages, tools = [], mostTokens }: Question,
  tokens: number = REQUEST_TOKENS,
): { messages: Message[]; cap: number } {
  const short = messages.map((message) => ({ ...message }));
  const room = (): number => tokens - tokensIn([short, tools]);
  while (room() < Math.min(mostTokens, LEAST_REPLY_TOKENS)) {
    const longest = short
      .filter(({ role }) => role !== 'system')
      .reduce((a, b) => (b.content.length > a.content.length ? b : a));
    if (longest.content.length < 200) throw new Error('the conversation has grown too long for one request');
    longest.content = `${longest.content.slice(0, longest.content.length * 0.85)}\n(cut short)`;
  }
  return { messages: short, cap: Math.min(mostTokens, room()) };
}

export function requestBody({ model, baseUrl }: ModelAccess, question: Question, tokens?: number) {
  const { messages, cap } = fitted(question, tokens);
  return {
    model,
    messages,
    temperature: 0,
    ...(baseUrl ? { max_tokens: cap } : { max_completion_tokens: cap }),
    // Its reasoning counts against the cap.
    ...(model.includes('gpt-oss') && { reasoning_effort: 'low' }),
    ...(question.tools && {
      tools: question.tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      })),
    }),
  };
}

/** Gives the answer, and the messages as they were sent. */
export async function complete(
  access: ModelAccess,
  question: Question,
  { signal, deadline, retries, onError }: Patience,
): Promise<Answer & { sent: Message[] }> {
  const { default: Groq } = await import('groq-sdk');
  const { baseUrl, key } = access;
  const seconds = z.coerce.number().positive().catch(240).parse(process.env.LLM_REQUEST_TIMEOUT);
  // The SDK's own wait on a 429 has no limit and ignores a cancel. Left to itself it would also read Groq's key and address from the environment.
  const client = new Groq({ apiKey: key || 'none', baseURL: baseUrl ?? GROQ, maxRetries: 0, logLevel: 'off' });
  const tried = { passing: 0, limited: 0, generation: 0, smaller: 0 };
  for (let attempt = 1; ; attempt++) {
    const body = requestBody(access, question, REQUEST_TOKENS / (1 + tried.smaller));
    const timeLimit = AbortSignal.timeout(Math.ceil(Math.max(1, Math.min(seconds * 1000, deadline - Date.now()))));
    try {
      const reply = await client.post(baseUrl ? '/chat/completions' : '/openai/v1/chat/completions', {
        body,
        signal: AbortSignal.any([signal, timeLimit]),
        timeout: seconds * 1000 + 1000,
      });
      const {
        choices: [choice],
        usage,
      } = Completion.parse(reply);
      const content = choice?.message.content ?? '';
      return {
        sent: body.messages,
        content,
        toolCalls: choice?.message.tool_calls ?? [],
        cutOff: choice?.finish_reason === 'length',
        inputTokens: usage?.prompt_tokens ?? tokensIn(body),
        outputTokens: usage?.completion_tokens ?? tokensIn(content),
      };
    } catch (error) {
      signal.throwIfAborted();
      const {
        status,
        headers,
        error: { error: { code = '', message = '' } = {} } = {},
      } = Failure.safeParse(error).data ?? {};
      const said = `${code} ${message}`.trim().slice(0, 300);
      const what = timeLimit.aborted
        ? 'it did not answer in time'
        : status
          ? `it answered ${status}${said && ` (${key ? said.replaceAll(key, '[key]') : said})`}`
          : error instanceof z.ZodError || error instanceof SyntaxError
            ? 'its answer was not a chat completion'
            : `it could not be reached (${messageOf(error).replace(/\.$/, '')})`;
      onError?.(attempt, what);
      const backOff = Math.min(2 ** tried.passing + Math.random(), LONGEST_WAIT_SECONDS);
      let wait: number | undefined;
      if (status === 429)
        wait =
          tried.limited++ < MOST_WAITS_ON_A_LIMIT
            ? Number(headers?.get('retry-after') ?? Number.NaN) || backOff
            : undefined;
      else if (status === 413) wait = tried.smaller++ < 1 ? 0 : undefined;
      else if (code === 'tool_use_failed' || code === 'json_validate_failed')
        wait = tried.generation++ < 1 ? 0 : undefined;
      else if (status === undefined || status >= 500 || status === 408)
        wait = tried.passing++ < retries ? backOff : undefined;
      if (wait === undefined || Date.now() + wait * 1000 >= deadline) throw new Error(what);
      await sleep(wait * 1000, undefined, { signal });
    }
  }
}
