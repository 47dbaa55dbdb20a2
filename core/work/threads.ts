// Starts workers. It imports next to nothing, so that one can be loading while the rest of the program does.
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { LIMITS } from '../capture/limits';

/** Nearly all that decoding allocates dies at once. A larger nursery takes more memory, and is no faster. */
const YOUNG_HEAP_MB = 24;

/** Each calls `serveJobs`. */
export type Script = 'worker.js' | 'gatherer.js';

export class Threads {
  private readonly spares = new Map<Script, Worker>();

  /** `scripts` is the folder of the built ones, and `compiled` the one for Node's compile cache. */
  constructor(
    private readonly scripts: string,
    private readonly compiled?: string,
  ) {}

  /** For a job that is about to be asked for. If it never is, the worker keeps nothing waiting. */
  prepare(script: Script): void {
    const spare = this.start(script);
    spare.once('error', () => this.spares.delete(script)).unref();
    this.spares.set(script, spare);
  }

  /** A worker that waits for its one order. */
  take(script: Script): Worker {
    const worker = this.spares.get(script) ?? this.start(script);
    this.spares.delete(script);
    worker.ref();
    return worker;
  }

  private start(script: Script): Worker {
    return new Worker(join(this.scripts, script), {
      env: { ...process.env, ...(this.compiled && { NODE_COMPILE_CACHE: this.compiled }) },
      resourceLimits: { maxOldGenerationSizeMb: LIMITS.heapBytes / 2 ** 20, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
  }
}
