// It is bundled by itself, with the decoders in one module, since V8 cannot treat as a constant what one module imports
// from another.
import { serveJobs } from '../work/serve';
import { gather } from './gather';
import { GATHER } from './gather-job';

/** `beforeResult` is a worker's last chance to act, since it is ended once it has answered. */
export function serveGathering(beforeResult: () => void): Promise<void> {
  const run: typeof gather = async (request, aid) => {
    const gathered = await gather(request, aid);
    beforeResult();
    return gathered;
  };
  return serveJobs([{ ...GATHER, run }], import.meta.dirname);
}
