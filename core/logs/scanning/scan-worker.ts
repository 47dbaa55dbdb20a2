import { parentPort, workerData } from 'node:worker_threads';
import * as z from 'zod';
import { toFault } from '../../errors';
import { buffersOf } from './batch';
import { Range, RangeScanner } from './ranges';
import type { Answer } from './threads';

const scanner = new RangeScanner(z.object({ latest: z.number() }).parse(workerData));
const send = (answer: Answer, transfer: ArrayBuffer[] = []): void => parentPort?.postMessage(answer, transfer);

parentPort?.on('message', (range) => {
  try {
    const batch = scanner.scan(Range.parse(range));
    send({ batch }, buffersOf(batch));
  } catch (error) {
    send({ fault: toFault(error) });
  }
});
send('ready');
