// A network that was stopped after one recording, and started for the next. Its elements seem to restart in the later one.
import type { Happening } from '../../flows/calls';
import type { Flows } from '../../flows/flows';
import { spanOfFiles } from '../../flows/rotation';
import { rowsAmong } from '../../trace/rows';
import type { Span } from '../spans';

/** PFCP nodes show their stamps in each heartbeat, which cores send at least this often. */
const HEARTBEAT_SECONDS = 15;

export const RESTARTS: readonly (Happening['kind'] | undefined)[] = ['restarted', 'registered-anew'];

/** The places among the happenings of the restarts that only tell one recording's network from an earlier one's. */
export function restartsBetweenRecordings(flows: Flows): Set<number> {
  const hasRestarts =
    flows.recordings.length > 1 && [...flows.happenings.values()].some(({ kind }) => RESTARTS.includes(kind));
  const later = hasRestarts ? flows.recordings.slice(1) : [];
  return new Set(later.flatMap(({ captures }) => openingRestarts(flows, spanOfFiles(captures))));
}

/** Each element's first. One that is noticed once phones are at work counts only beside another element's. */
function openingRestarts(flows: Flows, recording: Span): number[] {
  const firstUse = startsIn(flows, recording, false).reduce((first, time) => Math.min(first, time), recording.end);
  const until = Math.min(recording.end, Math.max(firstUse, recording.start + HEARTBEAT_SECONDS));
  const opening = [...flows.happenings.values()]
    .map(({ kind, nf, peer, address, origin: { time } }, place) => ({
      kind,
      nf: nf ?? peer?.declared,
      address,
      time,
      place,
    }))
    .filter(({ time }) => time >= recording.start && time <= until);
  const alike = Map.groupBy(
    opening.filter(({ kind }) => RESTARTS.includes(kind)),
    ({ kind, nf, address }) => `${kind} ${nf} ${address}`,
  );
  const restarts = [...alike.values()].flatMap((own) => own.slice(0, 1));
  const [early, late] = [
    restarts.filter(({ time }) => time <= firstUse),
    restarts.filter(({ time }) => time > firstUse),
  ];
  // An association that is seen to end was still up when the recording began.
  const isN2New =
    startsIn(flows, recording, true).some((time) => time <= firstUse) &&
    !opening.some(({ kind, time }) => kind === 'association-ended' && time <= firstUse);
  return [...(isN2New || areSeveral(restarts) ? early : []), ...(areSeveral(late) ? late : [])].map(
    ({ place }) => place,
  );
}

const areSeveral = (restarts: readonly Pick<Happening, 'nf'>[]): boolean =>
  new Set(restarts.map(({ nf }) => nf)).size > 1;

/** When its NG Setups began, or else the phones' procedures. */
function startsIn({ procedures: { book } }: Flows, { start, end }: Span, isSetUp: boolean): number[] {
  const rows = book.where(({ kind }) => (kind === 'ng_setup') === isSetUp);
  const { startTime } = book.columns;
  const isWithin = (row: number): boolean => (startTime[row] as number) >= start && (startTime[row] as number) <= end;
  return Array.from(rowsAmong(rows, isWithin), (row) => startTime[row] as number);
}
