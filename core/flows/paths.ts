// Joins the traffic that each file counted to the sessions that N2 and N4 set up.
import type { CaptureSummary } from '../capture/capture-set';
import type { Bounced, Disowned, Exchange, Probed, Tunnelled } from '../capture/traffic/tally';
import { TUNNEL_ENDS } from '../trace/captures/layout';
import { wordOf } from '../trace/dictionary';
import { rowsWhere } from '../trace/rows';
import { recordingsIn } from './horizon';
import { add, Owners } from './owners';
import { type InFile, Rotation, spanOfFiles } from './rotation';
import type { Session, Sessions } from './sessions';

export type { InFile };

/** One session's traffic. With no signalling in view, it is one UE address's, and `session` is 0. */
export interface Path {
  readonly session: Session;
  /** The phone's, where no session tells it. */
  readonly address?: string;
  /** On the hop nearest the phone, which is N3 wherever that was captured. */
  up: InFile<Tunnelled>[];
  down: InFile<Tunnelled>[];
  /** On N9, between UPFs. */
  readonly further: { readonly up: InFile<Tunnelled>[]; readonly down: InFile<Tunnelled>[] };
  /** The ends of its tunnel as last signalled. */
  readonly ends: { gnb?: string; upf?: string };
}

export interface Traffic {
  readonly paths: readonly Path[];
  /** Outside any tunnel. */
  readonly plain: readonly InFile<Exchange>[];
  readonly disowned: readonly InFile<Disowned>[];
  readonly bounced: readonly InFile<Bounced>[];
  readonly probed: readonly InFile<Probed>[];
  readonly isPartial: boolean;
}

const NONE: Traffic = { paths: [], plain: [], disowned: [], bounced: [], probed: [], isPartial: false };

/** Two recordings of one network have the same addresses and tunnels, so what one shows says nothing of the other. */
export interface Recording {
  readonly captures: readonly CaptureSummary[];
  readonly traffic: Traffic;
}

export function trafficByRecording(captures: readonly CaptureSummary[], sessions: Sessions): Recording[] {
  return recordingsIn(captures).map((own) => ({ captures: own, traffic: trafficIn(own, sessions) }));
}

export function allTrafficOf(recordings: readonly Recording[]): Traffic {
  const all = recordings.map(({ traffic }) => traffic);
  return {
    paths: all.flatMap(({ paths }) => paths),
    plain: all.flatMap(({ plain }) => plain),
    disowned: all.flatMap(({ disowned }) => disowned),
    bounced: all.flatMap(({ bounced }) => bounced),
    probed: all.flatMap(({ probed }) => probed),
    isPartial: all.some(({ isPartial }) => isPartial),
  };
}

export function trafficIn(captures: readonly CaptureSummary[], sessions: Sessions): Traffic {
  const inFiles = <Counted>(of: (capture: CaptureSummary) => readonly Counted[]): InFile<Counted>[] =>
    captures.flatMap((capture) => of(capture).map((each) => ({ ...each, file: capture.name })));
  const rotation = new Rotation(captures);
  const tunnels = inFiles(({ carried }) => carried.tunnels);
  const probed = rotation.probes(inFiles(({ carried }) => carried.probed));
  const sought = new Set(probed.flatMap(({ by, target, unanswered }) => (unanswered ? `${by} ${target}` : [])));
  if (tunnels.length + sought.size === 0) return NONE;

  const ends = endsOf(sessions);
  const paths = new Map<Session | string, Path>();
  const pathOf = (key: Session | string): Path => {
    const known = paths.get(key);
    if (known) return known;
    const [session, address] = typeof key === 'number' ? [key, undefined] : [0, key];
    const path = { session, address, up: [], down: [], further: { up: [], down: [] }, ends: ends[session] ?? {} };
    paths.set(key, path);
    return path;
  };
  const owners = tunnels.length > 0 ? new Owners(sessions, tunnels, spanOfFiles(captures).start) : undefined;
  for (const whole of tunnels)
    for (const [{ key, isUplink }, tunnel] of owners?.of(whole) ?? [])
      pathOf(key)[isUplink ? 'up' : 'down'].push(tunnel);
  // A gNB that cannot find its UPF sends no packet at all.
  for (const session of sought.size > 0 ? liveAfter(captures, sessions) : []) {
    const { gnb, upf } = ends[session] ?? {};
    if (sought.has(`${gnb} ${upf}`) || sought.has(`${upf} ${gnb}`)) pathOf(session);
  }
  for (const path of paths.values()) {
    [path.up, path.down] = [rotation.tunnels(path.up), rotation.tunnels(path.down)];
    setN9Apart(path);
  }
  return {
    paths: [...paths.values()],
    plain: rotation.exchanges(inFiles(({ carried }) => carried.plain)),
    disowned: inFiles(({ carried }) => carried.disowned),
    bounced: inFiles(({ carried }) => carried.bounced),
    probed,
    isPartial: captures.some(({ carried }) => carried.isPartial),
  };
}

/** Those that began in a recording and did not end, or where it shows none begin, those from before it. */
function liveAfter(captures: readonly CaptureSummary[], { rows }: Sessions): Uint32Array {
  const { start: from, end: to } = spanOfFiles(captures);
  const { start, end } = rows.columns;
  const live = rowsWhere(rows.size, (row) => !end[row] && (start[row] as number) <= to);
  const own = live.filter((row) => (start[row] as number) >= from);
  return own.length > 0 ? own : live;
}

/** By session. Its first uplink tunnel is the one that the gNB was given. */
function endsOf({ tunnels, addresses }: Sessions): (Path['ends'] | undefined)[] {
  const ends: Path['ends'][] = [];
  const { session, end, address } = tunnels.columns;
  for (let row = 1; row < tunnels.size; row++) {
    const [key, host] = [session[row] as number, wordOf(addresses.words, address[row] as number)];
    ends[key] ??= {};
    if (TUNNEL_ENDS[end[row] as number] === 'gnb') ends[key].gnb = host;
    else ends[key].upf ??= host;
  }
  return ends;
}

/** A host that the uplink both reaches and leaves is a UPF, and what lies behind it is N9. */
function setN9Apart(path: Path): void {
  const { up, down, further } = path;
  if (up.length <= 1 && down.length <= 1) return;
  const upfs = new Set([...up.map(({ to }) => to), ...down.map(({ from }) => from)]);
  const isInner = ({ from, to }: Tunnelled): boolean => from !== to && upfs.has(from) && upfs.has(to);
  further.up.push(...up.filter(isInner));
  further.down.push(...down.filter(isInner));
  path.up = up.filter((each) => !isInner(each));
  path.down = down.filter((each) => !isInner(each));
}

/** Packets at one capture point. Files that follow each other are one point, and those that ran at once are several. */
export interface Point {
  readonly file: string;
  up: number;
  down: number;
}

interface Passing {
  readonly file: string;
  readonly isUplink: boolean;
  readonly packets: number;
  readonly start: number;
  readonly end: number;
}

export function pointsOf(passings: readonly Passing[]): Point[] {
  if (passings.length === 0) return [];
  const byFile = new Map<string, Passing[]>();
  for (const each of passings) add(byFile, each.file, each);
  const files = [...byFile].map(([file, own]) => {
    const sum = (isUplink: boolean): number =>
      own.reduce((total, each) => total + (each.isUplink === isUplink ? each.packets : 0), 0);
    const start = own.reduce((least, each) => Math.min(least, each.start), Number.POSITIVE_INFINITY);
    return {
      file,
      up: sum(true),
      down: sum(false),
      start,
      end: own.reduce((most, each) => Math.max(most, each.end), 0),
    };
  });
  const points: typeof files = [];
  for (const file of files.sort((a, b) => a.start - b.start)) {
    // Each direction may have a file of its own.
    const point = points.find(({ end, up, down }) => end < file.start || up * file.up + down * file.down === 0);
    if (!point) points.push(file);
    else
      Object.assign(point, {
        up: point.up + file.up,
        down: point.down + file.down,
        end: Math.max(point.end, file.end),
      });
  }
  return points.map(({ file, up, down }) => ({ file, up, down }));
}

export const lastTimeOf = ({ first, exchanges }: Tunnelled): number =>
  exchanges.reduce((last, { lastTime }) => Math.max(last, lastTime), first.time);

export function pointsOn({ up, down }: Pick<Path, 'up' | 'down'>): Point[] {
  const passing = (isUplink: boolean) => (tunnel: InFile<Tunnelled>) => {
    const { file, packets, first } = tunnel;
    return { file, isUplink, packets, start: first.time, end: lastTimeOf(tunnel) };
  };
  return pointsOf([...up.map(passing(true)), ...down.map(passing(false))]);
}
