import { setImmediate } from 'node:timers/promises';
import { investigate } from '../diagnosis/investigator';
import { correlate } from '../findings/correlate';
import type { CaseFile, Checkpoint, Stage } from './case-file';
import { type Timing, tracePipeline } from './model/trace';
import { propose } from './propose';
import { indexInQueue } from './queue';
import { writeRecord } from './record/record-file';

/**
 * Takes an incident from its last checkpoint to the gate. Any process may do so at any time: each stage is a function of
 * the ones before it, and only the first to finish the last stage queues its proposals.
 */
export async function advance(file: CaseFile): Promise<void> {
  const timings: Timing[] = [];
  const timed = async <Result>(name: Timing['name'], work: () => Result | Promise<Result>): Promise<Result> => {
    // The window's main process runs this, and has to answer between stages.
    await setImmediate();
    const start = Date.now();
    const result = await work();
    timings.push({ name, start, end: Date.now() });
    return result;
  };
  const stage = <Name extends Stage>(name: Name, make: () => Checkpoint<Name>): void => {
    if (file.load(name) === undefined) file.save(name, make());
  };
  await timed('correlate', () => stage('links', () => correlate(file.need('facts'), file.need('event').time_window)));
  await timed('investigate', () => stage('diagnosis', () => investigate(file.need('facts'))));
  const { advice, proposals } = await timed('propose', () => propose(file));
  file.desk.store.atomically(() => {
    if (file.row.status !== 'investigating') return;
    file.save('advice', advice);
    for (const { proposal, cause } of proposals) file.enqueue(proposal, cause);
    indexInQueue(file);
    file.set({ status: 'pending' });
  });
  writeRecord(file);
  // The answer does not wait for a tracing server.
  void tracePipeline(file, timings).catch(() => {});
}
