import { formatEndpoint } from '../capture/address';
import { withoutQuery } from '../protocols/sbi/services';
import { Recent } from './recent';
import type { SbiCall } from './sbi-call';
import { NO_ONE } from './subscribers';

/** An SCP may first have to ask the NRF where to send a call. A caller that tries again waits longer than this. */
const LONGEST_HOLD_SECONDS = 5;
/** A frozen SCP is sent thousands of the same. */
const MOST_COMPARED = 64;

/**
 * The one test for a call that is seen twice, before and after an SCP or an address translation: the same request, for
 * the same subscriber and session, comes on another connection while the first still waits for its answer.
 */
export class Passing {
  private readonly waiting = new Recent<number | string, SbiCall[]>();

  /** Gives the earlier hop, if `call` is one passed on. */
  earlierHopOf(call: SbiCall): SbiCall | undefined {
    const key = keyOf(call);
    const hops = this.waiting.get(key);
    if (!hops) return this.hold(key, [call], call);
    const since = call.origin.time - LONGEST_HOLD_SECONDS;
    while (hops[0] && (!hops[0].isWaiting || hops[0].origin.time < since)) hops.shift();
    if (hops[0] && hops[0].connection !== call.connection) return hops.splice(placeOfLikeliest(hops, call), 1)[0];
    hops.push(call);
    return this.hold(key, hops, call);
  }

  /** A call that is let go of at once costs the garbage collector nothing. */
  ended(call: SbiCall): void {
    call.isWaiting = false;
    if (call.heldAmong?.length === 1 && call.heldAmong[0] === call) call.heldAmong.pop();
  }

  age(): void {
    this.waiting.age();
  }

  private hold(key: number | string, hops: SbiCall[], call: SbiCall): undefined {
    call.heldAmong = hops;
    this.waiting.set(key, hops);
  }
}

/** The NRF sends the same notice to many at once. Each names its target, which tells them apart (TS 29.500, clause 6.10.2). */
function placeOfLikeliest(hops: readonly SbiCall[], { server }: SbiCall): number {
  if (hops.length === 1) return 0;
  const authority = `//${formatEndpoint(server.endpoint)}`;
  const isMeant = ({ isWaiting, target }: SbiCall): boolean => isWaiting && (target ?? '').includes(authority);
  return Math.max(0, hops.slice(0, MOST_COMPARED).findIndex(isMeant));
}

/** An SCP may reorder or add query parameters. */
function keyOf({ subscriber, route, sessionId, path }: SbiCall): number | string {
  if (subscriber === NO_ONE || route.id === 0) return `${subscriber} ${withoutQuery(path)}`;
  return (subscriber * 256 + sessionId) * 8192 + route.id;
}
