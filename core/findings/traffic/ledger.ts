// One path's asks and answers, by the far address that they are with.
import type { Origin } from '../../capture/packet';
import type { Exchange, Mark, Tunnelled } from '../../capture/traffic/tally';
import type { Horizon } from '../../flows/horizon';
import type { InFile, Path } from '../../flows/paths';

/** An answer takes less than this, on any path that is worth having. */
const PATIENCE_SECONDS = 1;

export interface Leg extends InFile<Exchange> {
  readonly tunnel: Tunnelled;
}

export const originOf = ({ file }: { file: string }, { frame, time }: Mark): Origin => ({ file, frame, time });
export const latest = (times: readonly number[]): number => times.reduce((a, b) => Math.max(a, b), 0);

export const networkOf = (address: string): string => address.split(/[.:]/, 2).join();
const isLocal = ({ source, destination }: Exchange): boolean => networkOf(source) === networkOf(destination);
/** A segment of an open connection is as good as an answer. */
const lastHeardOn = ({ lastAnswer, lastSegment }: Exchange): number => Math.max(lastAnswer?.time ?? 0, lastSegment);

function legsOf(tunnels: readonly InFile<Tunnelled>[]): Leg[] {
  return tunnels.flatMap((tunnel) => tunnel.exchanges.map((exchange) => ({ ...exchange, file: tunnel.file, tunnel })));
}

export class Account {
  readonly up: Leg[];
  readonly down: Leg[];
  readonly lastAnswer: Origin | undefined;
  /** When an answer last came from beyond the UPF, or 0. The pool's own gateway answers with no NAT and no route. */
  readonly answeredUntil: number;

  constructor(
    readonly path: Path,
    private readonly horizon: Horizon,
  ) {
    this.up = legsOf(path.up);
    this.down = legsOf(path.down);
    const answers = this.down.flatMap((leg) => (leg.lastAnswer ? originOf(leg, leg.lastAnswer) : []));
    this.lastAnswer = answers.sort((a, b) => a.time - b.time).at(-1);
    this.answeredUntil = latest(this.down.filter((leg) => !isLocal(leg)).map(lastHeardOn));
  }

  /** When each far address was last heard from. */
  heard(): [address: string, time: number][] {
    return this.down.map((leg) => [leg.source, lastHeardOn(leg)]);
  }

  /** A leg's asks since the last answer that shows its way to be open. */
  unanswered(leg: Leg): Origin[] {
    return this.asksAfter(leg, Math.max(this.answeredUntil, (isLocal(leg) && this.lastAnswer?.time) || 0));
  }

  /** A leg's latest asks that came after `time`, and long enough before the capture ends to have been answered. */
  asksAfter(leg: Leg, time: number): Origin[] {
    const overdue = this.horizon(leg.file) - PATIENCE_SECONDS;
    return leg.lastAsks.filter((ask) => ask.time > time && ask.time < overdue).map((ask) => originOf(leg, ask));
  }
}
