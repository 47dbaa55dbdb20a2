import { expect, it } from 'vitest';
import { saved } from '../../e2e/support/packets';
import { scratch } from '../../e2e/support/scratch';
import { TRACE_QUERIES } from '../incident/traces/queries';
import { askInWorkers } from './standing';

/** A timeline is not answered until a flow has been. */
const SCRIPT = `
  const { parentPort } = require('node:worker_threads');
  parentPort.on('message', ({ name, request: flag }) => {
    if (name === 'flow') Atomics.notify(flag, 0, Atomics.store(flag, 0, 1));
    else Atomics.wait(flag, 0, 0, 3000);
    parentPort.postMessage({ result: Atomics.load(flag, 0) });
  });`;

it('answers a flow while an overview is still being worked out', async () => {
  const [ask, flag] = [askInWorkers(saved(scratch(), 'queries.cjs', SCRIPT)), new Int32Array(new SharedArrayBuffer(4))];
  expect(await Promise.all([ask(TRACE_QUERIES.timeline, flag), ask(TRACE_QUERIES.flow, flag)])).toEqual([1, 1]);
});
