// The script of the workers that answer the window's queries on traces.
import { LOOK_UP, PREPARATIONS, TRACE_QUERIES } from './incident/traces/queries';
import { serveQueries } from './work/standing';

serveQueries([...Object.values(TRACE_QUERIES), LOOK_UP, ...PREPARATIONS]);
