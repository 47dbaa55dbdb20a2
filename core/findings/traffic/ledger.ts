// One path's asks and answers, by the far address that they are with.
import type { Origin } from '../../capture/packet';
import type { Exchange, Mark, Tunnelled } from '../../capture/traffic/tally';
import type { Horizon } from '../../flows/horizon';
import { isLinkLocal } from '../../flows/owners';
import type { InFile, Path } from '../../flows/paths';

/** An answer takes less than this, on any path that is worth having. */
export const PATIENCE_SECONDS = 1;
/** Most take less than this. */
const ROUND_TRIP_SECONDS = 0.25;

/** An exchange in a tunnel. */
export interface Leg {
  readonly seen: Exchange;
  readonly tunnel: InFile<Tunnelled>;
  readonly phone: string;
  readonly far: string;
  /** The far address is in the phone's own network, as the pool's gateway is. That answers with no NAT and no route. */
  readonly isLocal: boolean;
}

/** In a rotated set, a mark may be of a later file than what it belongs to. */
export function originOf(holder: { file: string }, { file = holder.file, frame, time }: Mark): Origin {
  return { file, frame, time };
}

export const latest = (times: readonly number[]): number => times.reduce((a, b) => Math.max(a, b), 0);
export const earliest = (marks: readonly Mark[]): number =>
  marks.reduce((least, { time }) => Math.min(least, time), Number.POSITIVE_INFINITY);
export const sum = <Item>(items: readonly Item[], of: (item: Item) => number | undefined): number =>
  items.reduce((total, item) => total + (of(item) ?? 0), 0);

/** Its first two numbers. */
export function networkOf(address: string): string {
  const separator = address.includes(':') ? ':' : '.';
  return address.slice(0, address.indexOf(separator, address.indexOf(separator) + 1));
}

/** No message gives a pool's size. Its gateway is the first or the last of a block, and other phones are close by. */
export function isBeside(phone: string, far: string): boolean {
  if (far === '' || phone[0] !== far[0] || networkOf(phone) !== networkOf(far)) return false;
  if (far.includes(':')) return phone.split(':', 3).join() === far.split(':', 3).join();
  return /\.(0\.1|255\.254)$/.test(far) || phone.startsWith(far.slice(0, far.lastIndexOf('.') + 1));
}

/** Something new on an open connection is as good as an answer. */
export const lastHeardOn = ({ answers, lastSegment }: Exchange): number =>
  Math.max(answers?.last.time ?? 0, lastSegment);

export function legsOf(tunnels: readonly InFile<Tunnelled>[], isUplink: boolean): Leg[] {
  const legs: Leg[] = [];
  for (const tunnel of tunnels)
    for (const seen of tunnel.exchanges) {
      const [phone, far] = isUplink ? [seen.source, seen.destination] : [seen.destination, seen.source];
      legs.push({
        seen,
        tunnel,
        phone,
        far,
        isLocal: isBeside(phone, far),
      });
    }
  return legs;
}

export class Account {
  readonly up: Leg[];
  readonly down: Leg[];
  /** When an answer last came from beyond the UPF, or 0. */
  readonly answeredUntil: number;
  /** The hosts at the ends of its latest tunnel. */
  readonly gnb: string | undefined;
  readonly upf: string | undefined;

  constructor(
    readonly path: Path,
    readonly dnn: string | undefined,
    private readonly horizon: Horizon,
  ) {
    this.up = legsOf(path.up, true);
    this.down = legsOf(path.down, false);
    this.answeredUntil = latest(this.down.map((leg) => (leg.isLocal ? 0 : this.heardOn(leg))));
    const [up, down] = [path.up.at(-1), path.down.at(-1)];
    this.gnb = up?.from ?? down?.to ?? path.ends.gnb;
    this.upf = up?.to ?? down?.from ?? path.ends.upf;
  }

  get phone(): string | undefined {
    const isOwn = ({ phone }: Leg): boolean => !isLinkLocal(phone);
    return this.path.address ?? (this.up.find(isOwn) ?? this.down.find(isOwn))?.phone;
  }

  get asks(): boolean {
    return this.up.some(({ seen, far }) => seen.lastAsks.length > 0 && !isLinkLocal(far));
  }

  /** Past the limit on pairs, who said what to whom is not known. */
  get isLumped(): boolean {
    return this.down.some(({ far }) => far === '');
  }

  /** The latest packet that shows the path to work. What the phone itself sends also shows that the downlink reaches it. */
  proof(byPhone = false): Origin | undefined {
    let best: { leg: Leg; time: number } | undefined;
    const offer = (leg: Leg, time: number): void => {
      if (time > (best?.time ?? 0)) best = { leg, time };
    };
    for (const leg of this.up) if (leg.seen.answers || this.down.length > 0) offer(leg, lastHeardOn(leg.seen));
    for (const leg of byPhone ? [] : this.down) offer(leg, this.heardOn(leg));
    if (!best) return undefined;
    const { tunnel, seen } = best.leg;
    return originOf(tunnel, { ...(seen.answers?.last ?? seen.first), time: best.time });
  }

  /** Of a leg down. UDP and the like count for as long as they run both ways. */
  heardOn({ seen, far }: Leg): number {
    if (seen.service !== 'other') return lastHeardOn(seen);
    const sent = this.up.findLast((leg) => leg.far === far && leg.seen.service === 'other');
    return sent && !isLinkLocal(far) ? Math.min(sent.seen.lastTime, seen.lastTime) : 0;
  }

  /** What came back for a leg up. */
  repliesTo({ far, seen, tunnel }: Leg): Leg[] {
    const replies = this.down.filter((leg) => leg.far === far && leg.seen.service === seen.service);
    const beside = replies.filter((leg) => leg.tunnel.file === tunnel.file);
    return beside.length > 0 ? beside : replies;
  }

  /** A leg's asks since the last answer that shows its way to be open. */
  unanswered(leg: Leg): Origin[] {
    const nearby = leg.isLocal ? latest(this.down.map((each) => this.heardOn(each))) : 0;
    return this.asksAfter(leg, Math.max(this.answeredUntil, nearby));
  }

  /** A leg's latest asks that came after `time`, and long enough before the capture ends to have been answered. */
  asksAfter(leg: Leg, time: number): Origin[] {
    const asks = this.waitingAfter(leg, time);
    if (asks.length === 0) return [];
    // Asks of another kind may have been answered since `time`.
    const alike = this.up.filter(
      ({ seen, far }) => seen.service === leg.seen.service && far.includes(':') === leg.far.includes(':'),
    );
    const isWaiting =
      this.isWaitingFor(PATIENCE_SECONDS, time, alike) ||
      this.isWaitingFor(PATIENCE_SECONDS, Math.max(time, this.answeredUntil));
    return isWaiting ? asks : [];
  }

  /** The asks whose answers were due, and may have come just after their own capture was stopped. */
  get cutOff(): Origin[] {
    const time = this.answeredUntil;
    const asks = this.up.flatMap((leg) => this.waitingAfter(leg, time));
    if (asks.length === 0 || this.isWaitingFor(PATIENCE_SECONDS, time)) return [];
    return this.isWaitingFor(ROUND_TRIP_SECONDS, time) ? asks : [];
  }

  private waitingAfter({ seen, tunnel, far }: Leg, time: number): Origin[] {
    if ((seen.lastAsks.at(-1)?.time ?? 0) <= time || isLinkLocal(far)) return [];
    const overdue = this.horizon(tunnel.file) - PATIENCE_SECONDS;
    return seen.lastAsks.filter((ask) => ask.time > time && ask.time < overdue).map((ask) => originOf(tunnel, ask));
  }

  /** Whether any ask after `time` came so long before the end of its own capture, which may have been stopped before the others. */
  private isWaitingFor(seconds: number, time: number, legs: readonly Leg[] = this.up): boolean {
    return legs.some(({ seen, tunnel }) =>
      seen.lastAsks.some((ask) => ask.time > time && ask.time + seconds < this.horizon(tunnel.file, ask.time)),
    );
  }
}
