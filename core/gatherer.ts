// The script of the worker that reads the files.
import { join } from 'node:path';
import type * as Serving from './gathering/serving';
import { loadBundle } from './work/compiled';

const bundle = loadBundle<typeof Serving>(join(import.meta.dirname, 'gathering.cjs'), process.env.NODE_COMPILE_CACHE);
void bundle.exports.serveGathering(bundle.remember);
