// Opt-in tracing to LangSmith. It is given only masked data, and can never fail a run.
import { randomUUID } from 'node:crypto';

const TIME_LIMIT_MS = 3000;

export interface Span {
  readonly name: string;
  readonly type: 'chain' | 'llm';
  /** Epoch milliseconds. */
  readonly start: number;
  readonly end: number;
  readonly inputs: Record<string, unknown>;
  readonly outputs: Record<string, unknown>;
}

/** Posts the first span as a run, and the rest as its children. */
export type Tracer = (spans: readonly Span[]) => Promise<void>;

/** Whatever its options say, the SDK retries for 20 s, and holds the command line up. A cancel is all that stops it. */
const fetchOnce: typeof fetch = async (...request) => {
  const response = await fetch(...request).catch(() => undefined);
  if (response?.ok) return response;
  throw new Error('Cancelled, as LangSmith did not take it');
};

export function tracerFromEnvironment(env: NodeJS.ProcessEnv): Tracer | undefined {
  const {
    LANGSMITH_TRACING: on,
    LANGSMITH_API_KEY: apiKey,
    LANGSMITH_PROJECT: project_name,
    LANGSMITH_ENDPOINT: apiUrl,
  } = env;
  if (on?.toLowerCase() !== 'true' || !apiKey || !project_name) return undefined;
  return async (spans) => {
    const trace_id = randomUUID();
    const order = (start: number, id: string): string =>
      `${new Date(start).toISOString().replace(/[-:.Z]/g, '')}000Z${id}`;
    const root = order(spans[0]?.start ?? 0, trace_id);
    try {
      const { Client } = await import('langsmith/client');
      const client = new Client({
        apiKey,
        apiUrl,
        autoBatchTracing: false,
        omitTracedRuntimeInfo: true,
        timeout_ms: TIME_LIMIT_MS,
        fetchImplementation: fetchOnce,
      });
      for (const [at, { name, type, start, end, inputs, outputs }] of spans.entries()) {
        const id = at === 0 ? trace_id : randomUUID();
        const place =
          at === 0 ? { dotted_order: root } : { parent_run_id: trace_id, dotted_order: `${root}.${order(start, id)}` };
        await client.createRun({
          id,
          trace_id,
          ...place,
          project_name,
          name,
          run_type: type,
          start_time: start,
          end_time: end,
          inputs,
          outputs,
          extra: { metadata: { source: 'dispatch' } },
        });
      }
    } catch {
      // Whoever turned tracing on will see that the traces are missing. The incident matters more.
    }
  };
}
