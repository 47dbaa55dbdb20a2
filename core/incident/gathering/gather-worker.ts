import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import * as z from 'zod';
import { toFault } from '../../errors';
import { GatherRequest, gather, type Progress } from './gather';
import type { WorkerMessage } from './gather-host';

const PROGRESS_EVERY_MS = 50;

const send = (message: WorkerMessage): void => parentPort?.postMessage(message);
let [lastStep, lastSent] = ['', 0];

function report(progress: Progress): void {
  if (progress.step === lastStep && performance.now() - lastSent < PROGRESS_EVERY_MS) return;
  [lastStep, lastSent] = [progress.step, performance.now()];
  send({ progress });
}

try {
  const { request, scratch } = z.object({ request: GatherRequest, scratch: z.string() }).parse(workerData);
  send({ gathered: await gather(request, scratch, report, join(import.meta.dirname, 'scanner.js')) });
} catch (error) {
  send({ fault: toFault(error) });
}
