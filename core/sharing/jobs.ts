// Writing an export and reading one, as jobs. Every worker knows them, so they load their code and schemas only to run.
import * as z from 'zod';
import type { Job } from '../work/job';
import type { Packing } from './packing';
import type { Replay } from './replay';

export const PACK: Job<Packing, Uint8Array> = {
  name: 'pack',
  request: z.custom<Packing>(),
  result: z.instanceof(Uint8Array),
  run: async (packing) => (await import('./packing')).pack(packing),
};

/** The job has checked all that it gives. */
export const REPLAY: Job<string, Replay> = {
  name: 'replay',
  request: z.string(),
  result: z.custom<Replay>(),
  run: async (path) => (await import('./replay')).replay(path),
};
