import { afterEach, expect, it, vi } from 'vitest';
import * as z from 'zod';
import { fails, says, scriptedModel } from '../../e2e/support/model';
import { objectIn } from '../diagnosis/model/chat';
import { accessFromEnvironment, complete } from './model';

const QUESTION = { purpose: 'test', messages: [{ role: 'user', content: 'word '.repeat(9000) }], mostTokens: 4096 };
const patience = (more) => ({
  signal: new AbortController().signal,
  deadline: Date.now() + 30_000,
  retries: 1,
  ...more,
});
const asking = async (script, more) => {
  const { env, asked, received } = await scriptedModel(...script);
  return {
    asked,
    received,
    answer: complete(accessFromEnvironment({ ...env, GROQ_API_KEY: 'gsk_secret' }), QUESTION, patience(more)),
  };
};
afterEach(() => void vi.unstubAllEnvs().unstubAllGlobals());

it("is off with nothing set, and gives Groq's key to Groq alone", async () => {
  expect(accessFromEnvironment({ DISPATCH_MODEL: 'x' })).toBeUndefined();
  vi.stubEnv('GROQ_API_KEY', 'gsk_secret').stubEnv('GROQ_BASE_URL', 'http://127.0.0.1:9');
  const { answer, received } = await asking([says('ready')]);
  expect([(await answer).content, received[0].path]).toEqual(['ready', '/v1/chat/completions']);
  expect(JSON.stringify(received)).not.toContain('gsk_secret');

  const fetch = vi.fn(async () => Response.json(says('ready').json));
  vi.stubGlobal('fetch', fetch);
  await complete(accessFromEnvironment({ GROQ_API_KEY: 'gsk_secret' }), QUESTION, patience());
  const [url, { headers, body }] = fetch.mock.calls[0];
  expect([url, headers.get('authorization'), JSON.parse(body).model]).toEqual([
    'https://api.groq.com/openai/v1/chat/completions',
    'Bearer gsk_secret',
    'openai/gpt-oss-120b',
  ]);
});

it('fits a request and its cap in 8,000 tokens, and halves it once after a 413', async () => {
  const { answer, asked } = await asking([fails(413, 'rate_limit_exceeded'), says('ready')]);
  await answer;
  const [first, second] = asked.map(({ messages, max_tokens }) => JSON.stringify(messages).length / 2.5 + max_tokens);
  expect([first < 8000, second < 4000]).toEqual([true, true]);
});

it.each([
  ['401', [fails(401, 'invalid_api_key')], 1, /401 \(invalid_api_key/],
  ['404', [fails(404, 'model_not_found')], 1, /404 \(model_not_found/],
  ['a second 413', [fails(413, 'too_large')], 2, /413/],
  ['a second bad generation', [fails(400, 'tool_use_failed')], 2, /tool_use_failed/],
  ['500 after its retries', [fails(500, 'internal')], 2, /500/],
  [
    'a 429 that asks for more time than is left',
    [fails(429, 'rate_limit_exceeded', { 'retry-after': '3600' })],
    1,
    /429/,
  ],
  ['a body that is cut off', [{ raw: '{"choices":[{"mess' }], 2, /not a chat completion/],
])('gives up on %s', async (_, script, requests, message) => {
  const { answer, asked } = await asking(script);
  await expect(answer).rejects.toThrow(message);
  expect(asked).toHaveLength(requests);
});

it('waits as long as a 429 says, and retries a 500', async () => {
  const times = [];
  const timed = (line) => () => times.push(Date.now()) && line;
  const { answer } = await asking(
    [fails(429, 'rate_limit_exceeded', { 'retry-after': '2' }), fails(500, 'internal'), says('ready')].map(timed),
  );
  expect((await answer).content).toBe('ready');
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
});

it('ends a hang at the deadline, and a wait at a cancel', async () => {
  await expect((await asking([undefined], { deadline: Date.now() + 500 })).answer).rejects.toThrow(
    'did not answer in time',
  );
  const cancel = new AbortController();
  const { answer } = await asking([fails(429, 'x', { 'retry-after': '25' })], {
    signal: cancel.signal,
    onError: () => cancel.abort(),
  });
  await expect(answer).rejects.toMatchObject({ name: 'AbortError' });
});

it.each([
  ['bare', '{"a": "x}y"}', 'x}y'],
  ['fenced', 'Here:\n```json\n{"a": "x"}\n```', 'x'],
  ['buried after other braces', 'Use {name} or {"b": 1}, so { "a": "x", "c": {"d": "\\""} } it is.', 'x'],
  ['nested', '{"result": {"a": "x"}}', 'x'],
  ['cut off', '{"a": "x', undefined],
  ['empty', '', undefined],
])('reads JSON that is %s', (_, reply, a) => {
  expect(objectIn(reply, z.object({ a: z.string() }))?.a).toBe(a);
});
