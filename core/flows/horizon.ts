import { basename } from 'node:path';
import type { CaptureSummary, Predecessor } from '../capture/capture-set';
import type { Origin } from '../capture/packet';
import { OVERDUE_SECONDS } from './procedure';

/**
 * A running core is never silent for this long: SCTP alone sends a heartbeat every 30 s (RFC 9260, section 16). So files
 * that lie further apart are separate recordings, and what one leaves waiting may have been answered between them.
 */
const PAUSE_SECONDS = 120;

/** Hosts rotate their files with no gap, but a packet can land on either side of the stamp at which they do. */
const OVERLAP_SECONDS = 0.01;

/** dumpcap takes its interfaces' packets in batches of this long, so they are written out of order across a rotation too. */
const BATCH_SECONDS = 0.25;

/** Of N2, SBI, N4 and N3. Any link has ARP and ICMP, so those do not show two files to be of one point. */
const CARRIERS: readonly string[] = ['SCTP', 'TCP', 'UDP', 'GTP-U'];

/**
 * Until when an answer to something in a file would have been seen. With the time at which it was `asked`, a capture
 * that ends just then vouches for no more than itself: it may have been stopped before the others, or have another clock.
 */
export type Horizon = (file: string, asked?: number) => number;

interface Stretch {
  end: number;
}

/** The files of one capture point, one after the other. */
interface Series extends Stretch {
  readonly protocols: Set<string>;
  readonly stem: string;
  readonly files: (Predecessor & Stretch)[];
}

/** The capture points of one recording. */
interface Points extends Stretch {
  readonly series: Series[];
}

/** Each file with its recording and its series, in order of their start. */
function arranged(captures: readonly CaptureSummary[]): [CaptureSummary, Points, Series][] {
  const inOrder = captures.toSorted((a, b) => a.start - b.start);
  const isOnePoint = inOrder.every(({ start }, at) => follows(start, inOrder[at - 1]));
  const namesakes = Map.groupBy(inOrder, ({ name }) => stemOf(name));
  let recording: Points = { end: Number.NEGATIVE_INFINITY, series: [] };
  return inOrder.map((capture) => {
    if (beginsAnother(capture, recording, inOrder)) recording = { end: capture.end, series: [] };
    recording.end = Math.max(recording.end, capture.end);
    const hasNamesakes = (stem: string): boolean => (namesakes.get(stem)?.length ?? 0) > 1;
    const mayJoin = (series: Series): boolean =>
      !isAcrossUpf(capture, series) && (isOnePoint || isAlike(capture, series, hasNamesakes));
    return [capture, recording, joinSeries(recording.series, capture, mayJoin)];
  });
}

/**
 * After a shorter pause, a point that is captured again was stopped and started by hand, unless its file is the next of a
 * rotated set, by its name or by SCTP's numbers. The pause in such a set is only a quiet time, in which an answer would have
 * been seen. SCTP does not vouch for subscribers' traffic.
 */
function beginsAnother(capture: CaptureSummary, { end, series }: Points, all: readonly CaptureSummary[]): boolean {
  const pause = capture.start - end;
  if (pause > PAUSE_SECONDS) return true;
  if (pause < OVERDUE_SECONDS) return false;
  const earlier = series.flatMap(({ files }) => files.map(({ name }) => name));
  const later = overlapping(capture, all);
  const isRotated = later.some(({ name }) => earlier.some((other) => areOfOneSet(name, other)));
  const isUnbroken = capture.goesOn && !later.some(({ traffic }) => hasTunnels(traffic.map(([protocol]) => protocol)));
  return !isRotated && !isUnbroken && later.some((each) => series.some((point) => sharesFiveG(each, point)));
}

/** A file, and those that begin while it runs. */
const overlapping = ({ start, end }: CaptureSummary, all: readonly CaptureSummary[]): CaptureSummary[] =>
  all.filter((each) => each.start >= start && each.start <= end);

/** By their names, which differ only in a counter or a stamp. */
export function areOfOneSet(name: string, other: string): boolean {
  const [one, another] = [basename(name), basename(other)];
  return one !== another && stemOf(one) === stemOf(another);
}

const sharesFiveG = ({ traffic }: CaptureSummary, { protocols }: Series): boolean =>
  traffic.some(([protocol]) => protocols.has(protocol) && CARRIERS.includes(protocol));

/** The files of each recording, in order of time. */
export function recordingsIn(captures: readonly CaptureSummary[]): CaptureSummary[][] {
  const byRecording = Map.groupBy(arranged(captures), ([, recording]) => recording);
  return [...byRecording.values()].map((own) => own.map(([capture]) => capture));
}

/** The files that are named as one set and follow each other. Their own clock tells that, whatever the others' say. */
export function rotatedSetsIn(captures: readonly CaptureSummary[]): CaptureSummary[][] {
  const inOrder = captures.toSorted((a, b) => a.start - b.start);
  return [...Map.groupBy(inOrder, ({ name }) => stemOf(name)).values()].flatMap((namesakes) => {
    const sets: CaptureSummary[][] = [];
    for (const capture of namesakes) {
      const set = sets.find((each) => isNextOf(capture, each.at(-1) as CaptureSummary));
      if (set) set.push(capture);
      else sets.push([capture]);
    }
    return sets;
  });
}

const isNextOf = ({ name, start }: CaptureSummary, before: Predecessor & Stretch): boolean =>
  areOfOneSet(name, before.name) && start >= before.end - BATCH_SECONDS && start <= before.end + PAUSE_SECONDS;

/** By file, the one before it at the same capture point. */
export function predecessorsIn(captures: readonly CaptureSummary[]): Map<string, Predecessor> {
  const series = new Set(arranged(captures).map(([, , each]) => each));
  return new Map(
    [...series].flatMap(({ files }) => files.slice(1).map(({ name }, at) => [name, files[at] as Predecessor])),
  );
}

/** It is the end of the whole recording, however that is cut into files. A file that breaks off vouches for nothing later. */
export function horizonOf(captures: readonly CaptureSummary[], now: number): Horizon {
  const ends = new Map<string, { readonly recording: Stretch; readonly series: Stretch }>();
  const all = arranged(captures);
  for (const [{ name, end, ending }, recording, series] of all)
    ends.set(name, ending === 'end' ? { recording, series } : { recording: { end }, series: { end } });
  const [, recording] = all.at(-1) ?? [];
  const latest = recording ? [...recording.series.filter(({ end }) => end === recording.end), recording] : [];
  for (const each of latest) each.end = Math.max(each.end, now);
  return (file, asked = Number.NEGATIVE_INFINITY) => {
    const own = ends.get(file);
    if (!own) return now;
    return own.series.end - asked < OVERDUE_SECONDS ? own.series.end : own.recording.end;
  };
}

/** When the recording that was running at `time` began, if an earlier one lies before it. Otherwise 0. */
export function resumedAt(captures: readonly CaptureSummary[], time: number): number {
  let [resumed, until] = [0, Number.NaN];
  for (const { start, end } of captures.filter((each) => each.start <= time).sort((a, b) => a.start - b.start)) {
    if (start - until > PAUSE_SECONDS) resumed = start;
    until = Math.max(until || end, end);
  }
  return resumed;
}

/** For something that was asked just as its file ended, the seconds until the next file of like traffic begins. */
export type Seams = (asked: Origin) => number | undefined;

export function seamsOf(captures: readonly CaptureSummary[]): Seams {
  const inOrder = captures.toSorted((a, b) => a.start - b.start);
  const byName = new Map(captures.map((each) => [each.name, each]));
  return ({ file, time }) => {
    const own = byName.get(file);
    if (!own || own.end - time >= OVERDUE_SECONDS) return undefined;
    const protocols = new Set(own.traffic.map(([name]) => name));
    const next = inOrder.find(
      (each) => each !== own && follows(each.start, own) && each.traffic.some(([name]) => protocols.has(name)),
    );
    return next && next.start - own.end;
  };
}

const follows = (start: number, before: Stretch | undefined): boolean =>
  !before || before.end <= start + OVERLAP_SECONDS;

/** A file's name without its counter or stamp. The number in `n3` or `upf2` is neither. */
const stemOf = (name: string): string => name.replace(/(?<=\.p?cap(?:ng)?)\d+|(?<![a-z\d])\d+|\d{3,}/gi, '');

const sharedBy = ({ traffic }: CaptureSummary, { protocols }: Series): number =>
  traffic.filter(([protocol]) => protocols.has(protocol)).length;

const hasTunnels = (protocols: Iterable<string>): boolean => [...protocols].includes('GTP-U');

/** Under another name, a file of N6 does not go on from one of N3, nor the other way round. */
const isAcrossUpf = ({ name, traffic }: CaptureSummary, { stem, protocols }: Series): boolean =>
  stemOf(name) !== stem && hasTunnels(traffic.map(([protocol]) => protocol)) !== hasTunnels(protocols);

/** Where several points were captured, the files of one hold like traffic, and are named alike if any are. */
function isAlike(capture: CaptureSummary, series: Series, hasNamesakes: (stem: string) => boolean): boolean {
  const stem = stemOf(capture.name);
  const isNamedApart = stem !== series.stem && (hasNamesakes(stem) || hasNamesakes(series.stem));
  return !isNamedApart && sharedBy(capture, series) > 0;
}

/** A file goes on from one that ended before it: the one with the most protocols in common, and of those the latest. */
function joinSeries(running: Series[], capture: CaptureSummary, mayJoin: (series: Series) => boolean): Series {
  const { name, start, end, traffic } = capture;
  const isNextIn = ({ files }: Series): boolean => files.slice(-1).some((last) => isNextOf(capture, last));
  const [likest] = running
    .filter((each) => (follows(start, each) || isNextIn(each)) && mayJoin(each))
    .sort((a, b) => sharedBy(capture, b) - sharedBy(capture, a) || b.end - a.end);
  const series = likest ?? { end, stem: stemOf(name), protocols: new Set<string>(), files: [] };
  if (!likest) running.push(series);
  series.end = Math.max(series.end, end);
  series.files.push({ name, end });
  for (const [protocol] of traffic) series.protocols.add(protocol);
  return series;
}
