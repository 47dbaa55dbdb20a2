// The user plane on the map: between which gNB and UPF each session's tunnels run, and where its traffic stops.
import { PROCEDURES, SESSIONS, TUNNEL_ENDS, TUNNELS } from '../trace/captures/layout';
import { wordOf } from '../trace/dictionary';
import { roleIn } from './elements';
import { valuesOf } from './facets';
import type { MapPath } from './network';
import type { OpenTrace } from './open-trace';

/** Each takes a read of its own, and the map needs only to show that there are some. */
const MOST_PATHS_READ = 2000;

export function tunnelsOf(trace: OpenTrace): readonly MapPath[] {
  return trace.latest('tunnels', null, () => {
    const [atUpf, atGnb, sites] = [endsAt(trace, 'upf'), endsAt(trace, 'gnb'), sitesAtStart(trace)];
    const [aliases, owners, stops] = [trace.column(SESSIONS, 'alias'), trace.packets?.subscribers, stopsOf(trace)];
    const addresses = trace.packets?.manifest.addresses ?? [];
    const [upfAt, gnbAt] = [holderOf(trace, 'upf'), holderOf(trace, 'gnb')];
    const [upfs, gnbs] = [addresses.map(upfAt), addresses.map(gnbAt)];
    const signalling = valuesOf(trace, 'gnb');
    const paths = new Map<string, MapPath>();
    const add = (plane: 'n3' | 'n6', ends: [string, string], isStopped: boolean): void => {
      const key = `${ends[0]} ${ends[1]}`;
      const path = paths.get(key) ?? { ends, plane, count: 0, refusals: 0, unanswered: 0 };
      path.count++;
      path.stopped = (path.stopped ?? 0) + Number(isStopped);
      paths.set(key, path);
    };
    const addSession = (gnb: string, upf: string, stop: string | undefined): void => {
      add('n3', [gnb, upf], stop === 'n3');
      if (stop === 'dn') add('n6', [upf, 'dn'], true);
    };
    const { instances } = trace;
    for (let session = 1; session < aliases.length; session++) {
      const owner = owners?.[aliases[session] as number] ?? 0;
      const upf = wordOf(upfs, atUpf[session] as number);
      // A gNB's N3 address is often not the one that it signals from.
      const byAddress = wordOf(gnbs, atGnb[session] as number);
      const gnb = instances.get(byAddress ?? '')?.alive
        ? byAddress
        : (wordOf(signalling, sites[session] as number)?.[0] ?? byAddress);
      if (!upf || !gnb || atGnb[session] === 0) continue;
      addSession(gnb, upf, stops.get(owner));
    }
    // With no signalling of a phone, only its packets tell the tunnel's ends.
    const { paths: carried } = trace.subscribers;
    for (const address of [...carried.strangers(true), ...carried.strangers(false)].slice(0, MOST_PATHS_READ))
      for (const { gnb, upf, stop } of carried.at(address))
        if (gnb && upf) addSession(gnbAt(gnb), upfAt(upf), stop?.at);
    return [...paths.values()];
  });
}

/** By session, the code of the address of its latest tunnel at that end. */
function endsAt(trace: OpenTrace, end: (typeof TUNNEL_ENDS)[number]): Uint32Array {
  const [sessions, ends, addresses] = [
    trace.column(TUNNELS, 'session'),
    trace.column(TUNNELS, 'end'),
    trace.column(TUNNELS, 'address'),
  ];
  const [found, wanted] = [new Uint32Array(trace.column(SESSIONS, 'alias').length), TUNNEL_ENDS.indexOf(end)];
  for (let row = 1; row < sessions.length; row++)
    if (ends[row] === wanted) found[sessions[row] as number] = addresses[row] as number;
  return found;
}

/** By session, the site of the last procedure that its subscriber had begun when it was set up. */
function sitesAtStart(trace: OpenTrace): Uint32Array {
  const [aliases, sites, times] = [
    trace.column(PROCEDURES, 'alias'),
    trace.column(PROCEDURES, 'site'),
    trace.column(PROCEDURES, 'startTime'),
  ];
  const [holders, starts, owners] = [
    trace.column(SESSIONS, 'alias'),
    trace.column(SESSIONS, 'start'),
    trace.packets?.subscribers,
  ];
  const [latest, found] = [new Uint32Array(owners?.length ?? 1), new Uint32Array(holders.length)];
  for (let session = 1, row = 1; session < holders.length; session++) {
    for (; row < sites.length && (times[row] as number) <= (starts[session] as number); row++)
      if (sites[row] !== 0 && aliases[row] !== 0) latest[owners?.[aliases[row] as number] ?? 0] = sites[row] as number;
    found[session] = latest[owners?.[holders[session] as number] ?? 0] as number;
  }
  return found;
}

/** For an address of a tunnel, the key of the instance that has it. One that no instance is known by stands alone. */
function holderOf({ instances }: OpenTrace, nf: string): (address: string) => string {
  const own = [...instances].filter(([key]) => roleIn(key) === nf);
  const keys = new Map(own.flatMap(([key, { addresses }]) => addresses.map((address) => [address, key] as const)));
  return (address) => keys.get(address) ?? `${nf} ${address}`;
}

function stopsOf({ subscribers: { paths } }: OpenTrace): Map<number, string | undefined> {
  const broken = [...paths.broken()].slice(0, MOST_PATHS_READ);
  return new Map(broken.map((owner) => [owner, paths.of(owner).findLast(({ stop }) => stop)?.stop?.at]));
}
