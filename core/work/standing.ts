// Short jobs that come often. They share workers that stay, since starting one takes longer than they do.
import { parentPort, Worker } from 'node:worker_threads';
import * as z from 'zod';
import { DispatchError, FAULT_KINDS, toFault } from '../errors';
import { memo } from '../protocols/memo';
import type { Job } from './job';

/** A job that needs no aid, and is over too soon to be cancelled. */
export interface Query<Request = unknown, Result = unknown> extends Pick<Job<Request, Result>, 'name' | 'request'> {
  /** Those of one lane share a worker, and wait for no other lane's. */
  readonly lane?: string;
  answer(request: Request): Result;
}

export type Ask = <Request, Result>(query: Query<Request, Result>, request: Request) => Promise<Result>;

const Question = z.object({ name: z.string(), request: z.unknown() });
const Answer = z.object({
  result: z.unknown().optional(),
  fault: z.object({ kind: z.enum(FAULT_KINDS), message: z.string() }).optional(),
});

/** `script` calls `serveQueries`. */
export function askInWorkers(script: string): Ask {
  const inLane = memo((_: string | undefined) => askInWorker(script));
  return (query, request) => inLane(query.lane)(query, request);
}

/** The worker starts with the first question, and again after it has failed. */
function askInWorker(script: string): Ask {
  let worker: Worker | undefined;
  /** Answers come in the order of their questions. */
  const waiting: PromiseWithResolvers<unknown>[] = [];
  const start = (): Worker => {
    const started = new Worker(script);
    started.on('message', (data) => {
      const [{ result, fault }, asker] = [Answer.parse(data), waiting.shift()];
      if (fault) asker?.reject(new DispatchError(fault.kind, fault.message));
      else asker?.resolve(result);
    });
    started.on('error', (error) => {
      worker = undefined;
      for (const { reject } of waiting.splice(0)) reject(error);
    });
    started.unref();
    return started;
  };
  return <Request, Result>({ name }: Query<Request, Result>, request: Request) => {
    const asker = Promise.withResolvers<unknown>();
    worker ??= start();
    worker.postMessage({ name, request } satisfies z.infer<typeof Question>);
    waiting.push(asker);
    return asker.promise as Promise<Result>;
  };
}

export function serveQueries(queries: readonly Query[]): void {
  parentPort?.on('message', (data) => {
    try {
      const { name, request } = Question.parse(data);
      const query = queries.find((each) => each.name === name);
      if (!query) throw new Error(`No worker knows the query "${name}".`);
      parentPort?.postMessage({ result: query.answer(query.request.parse(request)) });
    } catch (error) {
      parentPort?.postMessage({ fault: toFault(error) });
    }
  });
}
