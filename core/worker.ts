// The script of every worker. A job loads its own code only when it runs.

import { GATHER } from './gathering/gather-job';
import { JUDGE } from './incident/judge-job';
import { PACK, REPLAY } from './incident/sharing/jobs';
import { SEARCH } from './incident/traces/search-job';
import { serveJobs } from './work/serve';

await serveJobs([GATHER, JUDGE, SEARCH, PACK, REPLAY], import.meta.dirname);
