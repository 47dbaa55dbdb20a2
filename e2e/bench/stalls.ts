import type { Running } from '../support/app';
import type { Row } from './measure';

const LONGEST_STALL_MS = 50;

/** Runs in the process that it measures: the longest time for which that could not serve a timer. */
const START_METER = `(() => {
  let last = performance.now();
  globalThis.stall = 0;
  globalThis.meter = setInterval(() => {
    globalThis.stall = Math.max(globalThis.stall, performance.now() - last - 4);
    last = performance.now();
  }, 4);
})()`;
const STOP_METER = 'clearInterval(globalThis.meter), globalThis.stall';

export async function stallsDuring(
  { app, page }: Pick<Running, 'app' | 'page'>,
  what: string,
  work: () => Promise<unknown>,
): Promise<Row> {
  await Promise.all([app.evaluate(START_METER), page.evaluate(START_METER)]);
  await work();
  const [main, renderer] = await Promise.all([app.evaluate<number>(STOP_METER), page.evaluate<number>(STOP_METER)]);
  return [
    `longest stall while ${what}`,
    `main ${main.toFixed(0)} ms, page ${renderer.toFixed(0)} ms`,
    `under ${LONGEST_STALL_MS} ms`,
    Math.max(main, renderer) < LONGEST_STALL_MS,
  ];
}
