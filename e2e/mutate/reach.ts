// Runs before each test file, and notes on each test which mutants it reached.
import { afterEach, beforeEach } from 'vitest';

declare module 'vitest' {
  interface TaskMeta {
    reached?: number[];
    /** Before it, as modules loaded. Any test may depend on those. */
    reachedOutside?: number[];
  }
}

const reached = new Set<number>();
Object.assign(globalThis, { reach: (place: number) => reached.add(place) });

function taken(): number[] {
  const places = [...reached];
  reached.clear();
  return places;
}

beforeEach(({ task }) => {
  task.meta.reachedOutside = taken();
});

afterEach(({ task }) => {
  task.meta.reached = taken();
});
