// Runs tests on a source file that is changed only in memory, so that no way of stopping leaves it changed.
import { join, relative } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { BaseSequencer, createVitest, type TestModule, type TestSpecification, type Vitest } from 'vitest/node';
import { ROOT } from '../support/recordings';

/** By file, what is served in place of its source. */
export type Changes = ReadonlyMap<string, string>;

/** Some tests of one file. With no `ids`, all of them. */
export interface Tests {
  readonly file: string;
  readonly ids?: readonly string[];
}

/** `endless`: it used up its processor time or its heap, as a loop that never ends does. */
export type Outcome = 'passed' | 'failed' | 'endless';

class AsGiven extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return files;
  }
}

/** Of this process, whose threads run the tests. Unlike the clock, it does not depend on the machine's load. */
export function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function failuresIn(modules: readonly TestModule[]): string {
  const lines = modules.flatMap((module) => [
    ...module.errors().map(({ message }) => `${module.moduleId}: ${message}`),
    ...Array.from(
      module.children.allTests('failed'),
      (test) => `${module.moduleId}: ${test.fullName}: ${test.result().errors?.[0]?.message}`,
    ),
  ]);
  return lines.join('\n');
}

export class Trials {
  /** In the latest run. */
  private isOutOfMemory = false;

  private constructor(
    private readonly vitest: Vitest,
    private readonly changed: Map<string, string>,
  ) {
    process.on('worker', (worker) => this.outlive(worker));
  }

  static async open(): Promise<Trials> {
    const changed = new Map<string, string>();
    const vitest = await createVitest(
      {
        config: false,
        root: ROOT,
        watch: false,
        pool: 'threads',
        maxWorkers: 1,
        isolate: false,
        bail: 1,
        cache: false,
        // It goes by the file on disk, so it would serve that, or keep a mutant under its name.
        fsModuleCache: false,
        update: 'none',
        testTimeout: 0,
        setupFiles: [join(import.meta.dirname, 'reach.ts')],
        reporters: [{}],
        sequence: { sequencer: AsGiven },
      },
      { plugins: [{ name: 'mutant', enforce: 'pre', load: (path) => changed.get(path) }] },
    );
    return new Trials(vitest, changed);
  }

  /** Runs `tests` in their order, up to the first failure. */
  async run(tests: readonly Tests[], changes: Changes, mostSeconds: number): Promise<Outcome> {
    const deadline = processorSeconds() + mostSeconds;
    // The first cancel asks the worker to stop, and the second ends it.
    const watch = setInterval(
      () => processorSeconds() > deadline && this.vitest.cancelCurrentRun('keyboard-input'),
      500,
    );
    const { hasFailed } = await this.runWith(tests, changes);
    clearInterval(watch);
    if (this.isOutOfMemory || processorSeconds() > deadline) return 'endless';
    return hasFailed ? 'failed' : 'passed';
  }

  /** Runs `files` once on instrumented sources. Gives, for a mutant's place, the tests that reach it. */
  async reach(files: readonly string[], changes: Changes): Promise<(place: number) => Tests[]> {
    const whole = files.map((file) => ({ file }));
    const { hasFailed, modules } = await this.runWith(whole, changes);
    if (this.isOutOfMemory) throw new Error('The tests run out of memory with no fault put in, so mend them first.');
    if (hasFailed) throw new Error(`The tests fail with no fault put in, so mend them first.\n${failuresIn(modules)}`);
    const tests = modules.flatMap((module) =>
      Array.from(module.children.allTests(), (test) => ({
        file: relative(ROOT, module.moduleId),
        id: test.id,
        ...test.meta(),
      })),
    );
    return (place) => {
      if (tests.some(({ reachedOutside }) => reachedOutside?.includes(place))) return whole;
      const reaching = tests.filter(({ reached }) => reached?.includes(place));
      return [...Map.groupBy(reaching, ({ file }) => file)].map(([file, own]) => ({
        file,
        ids: own.map(({ id }) => id),
      }));
    };
  }

  close(): Promise<void> {
    return this.vitest.close();
  }

  /**
   * A worker whose heap is full gives an error and exits, in one turn. Vitest stops listening after the first, so the error
   * that it makes of the second would end this process.
   */
  private outlive(worker: Worker): void {
    worker.once('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') return;
      this.isOutOfMemory = true;
      worker.removeAllListeners('exit');
    });
  }

  private async runWith(
    tests: readonly Tests[],
    changes: Changes,
  ): Promise<{ hasFailed: boolean; modules: TestModule[] }> {
    const { vitest, changed } = this;
    const stale = [...changed.keys()];
    this.isOutOfMemory = false;
    changed.clear();
    for (const [file, source] of changes) changed.set(join(ROOT, file), source);
    for (const path of [...stale, ...changed.keys()]) vitest.invalidateFile(path);
    const specifications = tests.map(({ file, ids }) =>
      vitest.getRootProject().createSpecification(join(ROOT, file), { testIds: ids && [...ids] }),
    );
    // Its results would otherwise hold those of the runs before.
    vitest.state.filesMap.clear();
    const { testModules: modules, unhandledErrors } = await vitest.runTestSpecifications(specifications);
    return { hasFailed: unhandledErrors.length > 0 || modules.some((module) => module.state() === 'failed'), modules };
  }
}
