// The script of the worker that answers the window's queries on traces.
import { FLOW, FRAME, SUBSCRIBERS } from './incident/traces/queries';
import { serveQueries } from './work/standing';

serveQueries([SUBSCRIBERS, FLOW, FRAME]);
