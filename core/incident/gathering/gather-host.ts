import { tmpdir } from 'node:os';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { LIMITS } from '../../capture/limits';
import { DispatchError, FAULT_KINDS } from '../../errors';
import { cancelled, type Gather, Gathered, gather, Progress } from './gather';
import { withOwnedFolder } from './owned-folders';

/** Nearly all that decoding allocates dies at once. A larger nursery costs 50 MB more, and is no faster. */
const YOUNG_HEAP_MB = 12;

const WorkerMessage = z.union([
  z.object({ progress: Progress }),
  z.object({ gathered: Gathered }),
  z.object({ fault: z.object({ kind: z.enum(FAULT_KINDS), message: z.string() }) }),
]);
export type WorkerMessage = z.infer<typeof WorkerMessage>;

/** An owned folder in the system's temporary folder. */
export function withScratch<Result>(work: (scratch: string) => Promise<Result>): Promise<Result> {
  return withOwnedFolder(tmpdir(), work);
}

export const gatherHere: Gather = (request, { onProgress = () => {} } = {}) =>
  withScratch((scratch) => gather(request, scratch, onProgress));

/** The host owns the scratch folder, so that it goes even when the worker is stopped midway. */
export function gatherInWorker(script: string): Gather {
  return (request, { signal, onProgress } = {}) =>
    withScratch(async (scratch) => {
      const resourceLimits = {
        maxOldGenerationSizeMb: LIMITS.heapBytes / 2 ** 20,
        maxYoungGenerationSizeMb: YOUNG_HEAP_MB,
      };
      const worker = new Worker(script, { workerData: { request, scratch }, resourceLimits });
      const { promise, resolve, reject } = Promise.withResolvers<Gathered>();
      const cancel = (): void => reject(cancelled());
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
      worker.on('error', (error: Error & { code?: string }) => {
        const tooMuch = `${request.paths.join(', ')}: there is more signalling here than fits in memory. Give a shorter stretch of it, cut with editcap -A and -B.`;
        reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? new DispatchError('input', tooMuch) : error);
      });
      worker.on('exit', () => reject(new DispatchError('failed', 'The decoder stopped without a result.')));
      worker.on('message', (data) => {
        const { data: message, error } = WorkerMessage.safeParse(data);
        if (!message) reject(error);
        else if ('progress' in message) onProgress?.(message.progress);
        else if ('gathered' in message) resolve(message.gathered);
        else reject(new DispatchError(message.fault.kind, message.fault.message));
      });
      try {
        return await promise;
      } finally {
        signal?.removeEventListener('abort', cancel);
        await worker.terminate();
      }
    });
}
