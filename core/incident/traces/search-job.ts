// A search of a trace's logs. It reads them whole and runs the analyst's own pattern, so it belongs in a worker.
import * as z from 'zod';
import { LinePage, PageRequest, pageOf } from '../../logs/queries/page';
import { LineIndex } from '../../trace/line-index';
import type { Job } from '../../work/job';

const Question = z.object({ trace: z.string(), page: PageRequest });

export const SEARCH: Job<z.infer<typeof Question>, LinePage> = {
  name: 'search',
  request: Question,
  result: LinePage,
  run: async ({ trace, page }) => pageOf(new LineIndex(trace), page),
};
