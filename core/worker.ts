// The script of the worker for every job but gathering. A job loads its own code only when it runs.

import { JUDGE } from './incident/judge-job';
import { SEARCH } from './incident/traces/search-job';
import { PACK, REPLAY } from './sharing/jobs';
import { serveJobs } from './work/serve';

await serveJobs([JUDGE, SEARCH, PACK, REPLAY], import.meta.dirname);
