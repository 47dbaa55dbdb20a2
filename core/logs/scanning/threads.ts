// Scans ranges on other threads as well as this one, and hands them on in their order.
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { DispatchError, FAULT_KINDS } from '../../errors';
import type { Calendar } from '../clock';
import { Batch } from './batch';
import type { Range } from './ranges';

/** What a thread is given ahead, so that it never waits, in bytes and in ranges. */
const QUEUED = { bytes: 6 * 1024 * 1024, ranges: 64 } as const;
/** This thread scans no further than this many queues ahead of the range that it is waiting for. */
const MOST_QUEUES_AHEAD = 4;
const YOUNG_HEAP_MB = 12;

const Answer = z.union([
  z.literal('ready'),
  z.object({ batch: Batch }),
  z.object({ fault: z.object({ kind: z.enum(FAULT_KINDS), message: z.string() }) }),
]);
export type Answer = z.infer<typeof Answer>;

/** A range's place in the order, once it has been given to a thread. */
interface Turn {
  readonly range: Range;
  batch?: Batch;
}

const weightOf = (turns: readonly Turn[]): number =>
  turns.reduce((sum, { range }) => sum + (range.to - range.from) / QUEUED.bytes + 1 / QUEUED.ranges, 0);

export class ScanThread {
  private readonly worker: Worker;
  private readonly queue: Turn[] = [];
  private isReady = false;
  private failure: unknown;
  private wake: () => void = () => {};

  /** `script` is the built `scan-worker.ts`. */
  constructor(script: string, calendar: Calendar) {
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB };
    this.worker = new Worker(script, { workerData: calendar, resourceLimits });
    this.worker.on('message', (data) => this.hear(data));
    this.worker.on('error', (error) => this.fail(error));
    this.worker.on('exit', () => this.fail(new DispatchError('failed', 'A log reader stopped without a result.')));
  }

  get hasRoom(): boolean {
    if (this.failure) throw this.failure;
    return this.isReady && weightOf(this.queue) < 1;
  }

  give(turn: Turn): void {
    this.queue.push(turn);
    this.worker.postMessage(turn.range);
  }

  nextAnswer(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private hear(data: unknown): void {
    const { data: answer, error } = Answer.safeParse(data);
    if (answer === undefined) this.fail(error);
    else if (answer === 'ready') this.isReady = true;
    else if ('fault' in answer) this.fail(new DispatchError(answer.fault.kind, answer.fault.message));
    else (this.queue.shift() as Turn).batch = answer.batch;
    this.wake();
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    this.wake();
  }
}

export async function* scanInOrder(
  ranges: Iterator<Range>,
  scanHere: (range: Range) => Batch,
  threads: readonly ScanThread[],
): AsyncGenerator<Required<Turn>> {
  const turns: Turn[] = [];
  const nextTurn = (): Turn | undefined => {
    const isFull = weightOf(turns) >= MOST_QUEUES_AHEAD * (1 + threads.length);
    const range: Range | undefined = isFull ? undefined : ranges.next().value;
    return range && turns[turns.push({ range }) - 1];
  };
  for (;;) {
    for (const thread of threads) {
      for (let turn = thread.hasRoom && nextTurn(); turn; turn = thread.hasRoom && nextTurn()) thread.give(turn);
    }
    if (turns[0]?.batch) {
      yield turns.shift() as Required<Turn>;
      continue;
    }
    const turn = nextTurn();
    if (turn) {
      turn.batch = scanHere(turn.range);
      // The other threads' answers come in meanwhile.
      if (threads.length > 0) await setImmediate();
    } else if (turns.length > 0) await Promise.race(threads.map((thread) => thread.nextAnswer()));
    else return;
  }
}
