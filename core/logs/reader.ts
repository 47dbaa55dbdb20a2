// Reads each log once: into the trace's folder, into its index of lines, and into statements.
import { copyFileSync, mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { DispatchError, unreadable } from '../errors';
import { LineIndex } from '../trace/line-index';
import { LineWriter } from '../trace/line-writer';
import { extractedPath } from '../trace/lines';
import type { Calendar } from './clock';
import { containedLines } from './containers';
import type { LogFile } from './files';
import { Identities } from './identities';
import { Log, type Sinks } from './log';
import { release } from './scanning/batch';
import { type Range, RangeScanner, writeAt } from './scanning/ranges';
import { ScanThread, scanInOrder } from './scanning/threads';
import { Statements } from './statements';

const RANGE_BYTES = 1024 * 1024;
/** Starting a thread takes about as long as scanning this much. */
const BYTES_WORTH_A_THREAD = 8 * RANGE_BYTES;
/** The thread that takes the batches in order cannot keep up with more. */
const MOST_THREADS = 3;

export interface ReadingPlan {
  readonly calendar: Calendar;
  /** The trace's folder. */
  readonly trace: string;
  /** Whether the files are to be copied into it. */
  readonly keep: boolean;
  readonly scratch: string;
  /** The built `scan-worker.ts`. Without it, this thread does all the scanning. */
  readonly scanner?: string;
  readonly rangeBytes?: number;
  readonly onProgress?: (name: string, bytesRead: number) => void;
}

/** How a log's times are put on the trace's clock. */
export interface LogClock {
  readonly name: string;
  readonly offset?: number | null;
  readonly start: number;
}

/** All the logs of a trace, as they were read. */
export class Logs implements Sinks {
  readonly all: readonly Log[];
  readonly index: LineWriter;
  readonly identities = new Identities();
  readonly statements: Statements;

  private constructor(
    private readonly files: readonly LogFile[],
    private readonly plan: ReadingPlan,
  ) {
    this.index = new LineWriter(plan.trace);
    this.statements = new Statements(plan.scratch);
    this.all = files.map(({ name, path }, id) => {
      const text = extract({ name, path }, extractedPath(plan.trace, id));
      return new Log(id, name, text, statSync(text).size, this);
    });
  }

  static async read(files: readonly LogFile[], plan: ReadingPlan): Promise<Logs> {
    const logs = new Logs(files, plan);
    await logs.scan();
    return logs;
  }

  /** Completes the index, once it is known how each log's clock stands. */
  publish(clocks: readonly LogClock[]): LineIndex {
    const byName = new Map(clocks.map((clock) => [clock.name, clock]));
    const files = this.all.map((log) => {
      const { name, bytes, lines, elements } = log;
      const { offset, start = 0 } = byName.get(name) ?? {};
      return { name, extracted: this.isExtracted(log), bytes, lines, elements, offset: offset ?? 0, start };
    });
    this.index.publish(files, this.identities.codes);
    const paths = this.all.map(({ path }) => path);
    return new LineIndex(this.plan.trace, this.plan.keep ? undefined : paths);
  }

  private isExtracted({ id, path }: Log): boolean {
    return path !== this.files[id]?.path;
  }

  private async scan(): Promise<void> {
    const { calendar, scanner: script, onProgress } = this.plan;
    const total = this.all.reduce((sum, { bytes }) => sum + bytes, 0);
    const wanted = Math.min(MOST_THREADS, availableParallelism() - 1, Math.floor(total / BYTES_WORTH_A_THREAD));
    const threads = script ? Array.from({ length: wanted }, () => new ScanThread(script, calendar)) : [];
    const scanner = new RangeScanner(calendar);
    let done = 0;
    try {
      for await (const { range, batch } of scanInOrder(this.ranges(), (each) => scanner.scan(each), threads)) {
        const log = this.all[range.log] as Log;
        log.push(log.follows(batch) ? batch : scanner.scan({ ...range, format: log.format }));
        release(batch);
        done += range.to - range.from;
        onProgress?.(log.name, done);
      }
    } finally {
      await Promise.all(threads.map((thread) => thread.close()));
    }
    for (const log of this.plan.keep ? this.all : []) this.finishCopy(log);
  }

  private *ranges(): Generator<Range> {
    const { keep, rangeBytes = RANGE_BYTES } = this.plan;
    for (const log of this.all) {
      const { id, name, path, bytes: size } = log;
      if (keep) mkdirSync(dirname(this.copyOf(log)), { recursive: true, mode: 0o700 });
      const copy = keep && !this.isExtracted(log) ? this.copyOf(log) : undefined;
      for (let from = 0; from < size; from += rangeBytes)
        yield { log: id, name, path, copy, from, to: Math.min(size, from + rangeBytes), size, format: log.format };
    }
  }

  private copyOf({ name }: Log): string {
    return join(this.plan.trace, name);
  }

  private finishCopy(log: Log): void {
    const { path } = this.files[log.id] as LogFile;
    if (this.isExtracted(log) || log.bytes === 0) copyFileSync(path, this.copyOf(log));
    // A log's date gives the year to stamps that have none.
    const { atime, mtime } = statSync(path);
    utimesSync(this.copyOf(log), atime, mtime);
  }
}

/** The path of a file's text: its own, or `into` if that has to be taken out of a container. */
function extract({ name, path }: LogFile, into: string): string {
  const lines = containedLines(path);
  if (!lines) return path;
  writeFileSync(into, '', { mode: 0o600 });
  let [written, pending] = [0, ''];
  const flush = (): void => {
    const bytes = Buffer.from(pending);
    writeAt(into, written, bytes);
    [written, pending] = [written + bytes.length, ''];
  };
  try {
    for (const line of lines) {
      pending += `${line}\n`;
      if (pending.length > RANGE_BYTES) flush();
    }
  } catch (error) {
    throw error instanceof DispatchError ? error : unreadable(name, error);
  }
  flush();
  return into;
}
