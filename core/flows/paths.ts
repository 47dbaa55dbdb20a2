// Joins the traffic that each file counted to the sessions that N2 and N4 set up.
import { formatIpv4, isInternal } from '../capture/address';
import type { CaptureSummary } from '../capture/capture-set';
import type { Disowned, Exchange, Tunnelled } from '../capture/traffic/tally';
import { TUNNEL_ENDS } from '../trace/captures/layout';
import { wordOf } from '../trace/dictionary';
import type { Session, Sessions } from './sessions';

export type InFile<Counted> = Counted & { readonly file: string };

/** One session's traffic. With no signalling in view, it is one UE address's, and `session` is 0. */
export interface Path {
  readonly session: Session;
  readonly up: InFile<Tunnelled>[];
  readonly down: InFile<Tunnelled>[];
  readonly disowned: InFile<Disowned>[];
}

export interface Traffic {
  readonly paths: readonly Path[];
  /** Outside any tunnel. */
  readonly plain: readonly InFile<Exchange>[];
  readonly isPartial: boolean;
}

interface Owner {
  readonly key: Session | string;
  readonly isUplink: boolean;
}

export function trafficIn(captures: readonly CaptureSummary[], sessions: Sessions): Traffic {
  const inFiles = <Counted>(of: (capture: CaptureSummary) => readonly Counted[]): InFile<Counted>[] =>
    captures.flatMap((capture) => of(capture).map((each) => ({ ...each, file: capture.name })));
  const tunnels = inFiles(({ carried }) => carried.tunnels);
  if (tunnels.length === 0) return { paths: [], plain: [], isPartial: false };

  const owners = new Owners(sessions, tunnels);
  const paths = new Map<Owner['key'], Path>();
  const disowned = Map.groupBy(
    inFiles(({ carried }) => carried.disowned),
    ({ by, teid }) => `${by} ${teid}`,
  );
  for (const tunnel of tunnels) {
    const owner = owners.of(tunnel);
    if (!owner) continue;
    const { key, isUplink } = owner;
    const path = paths.get(key) ?? { session: typeof key === 'number' ? key : 0, up: [], down: [], disowned: [] };
    paths.set(key, path);
    (isUplink ? path.up : path.down).push(tunnel);
    if (isUplink) path.disowned.push(...(disowned.get(`${tunnel.to} ${tunnel.teid}`) ?? []));
  }
  return {
    paths: [...paths.values()],
    plain: inFiles(({ carried }) => carried.plain),
    isPartial: captures.some(({ carried }) => carried.isPartial),
  };
}

/** Whose a tunnel is: by its end as signalled, else by a session's UE address inside it, else by who asks in it. */
class Owners {
  /** Each in order of time. A TEID or an address is given out again once it is free. */
  private readonly byEnd = new Map<string, (Owner & { time: number })[]>();
  private readonly byAddress = new Map<string, { key: Session; time: number }[]>();
  private readonly phones: ReadonlySet<string>;

  constructor({ rows, tunnels: signalled, addresses }: Sessions, tunnels: readonly Tunnelled[]) {
    const { session, end, address, teid, time } = signalled.columns;
    for (let row = 1; row < signalled.size; row++) {
      const owner = {
        key: session[row] as number,
        isUplink: TUNNEL_ENDS[end[row] as number] === 'upf',
        time: time[row] as number,
      };
      add(this.byEnd, `${wordOf(addresses.words, address[row] as number)} ${teid[row]}`, owner);
    }
    for (let key = 1; key < rows.size; key++) {
      const own = rows.columns.address[key] as number;
      if (own !== 0) add(this.byAddress, formatIpv4(own), { key, time: rows.columns.start[key] as number });
    }
    this.phones = new Set(tunnels.flatMap(phonesIn));
  }

  of({ to, teid, isUplink, exchanges }: Tunnelled): Owner | undefined {
    const time = exchanges[0]?.first.time ?? Number.POSITIVE_INFINITY;
    const holder = <Held extends { time: number }>(all: readonly Held[] = []): Held | undefined =>
      all.findLast((each) => each.time <= time + SLACK_SECONDS);
    const signalled = holder(this.byEnd.get(`${to} ${teid}`));
    if (signalled) return signalled;
    const ends = exchanges.flatMap(({ source, destination }) => [
      ...(isUplink === false ? [] : [{ address: source, isUplink: true }]),
      ...(isUplink === true ? [] : [{ address: destination, isUplink: false }]),
    ]);
    const end =
      ends.find(({ address }) => holder(this.byAddress.get(address))) ??
      ends.find(({ address }) => this.phones.has(address));
    return end && { key: holder(this.byAddress.get(end.address))?.key ?? end.address, isUplink: end.isUplink };
  }
}

/** Where the tunnel does not say which way it runs, the phone is the one that asks, unless it is the private end that is asked. */
function phonesIn({ isUplink, exchanges }: Tunnelled): string[] {
  const phoneOf = ({ source, destination, asks }: Exchange): string | undefined => {
    if (isUplink !== undefined) return isUplink ? source : destination;
    return asks > 0 && (isInternal(source) || !isInternal(destination)) ? source : undefined;
  };
  return exchanges.flatMap((exchange) => phoneOf(exchange) ?? []).filter((address) => !isLinkLocal(address));
}

/** N3 may be captured on another host's clock. */
const SLACK_SECONDS = 2;

const isLinkLocal = (address: string): boolean => /^(?:fe80:|ff0|::$|0\.0\.0\.0$)/.test(address);

function add<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
