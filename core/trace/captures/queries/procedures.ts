import type { Cause } from '../../../protocols/causes';
import type { Plane } from '../../../protocols/messages';
import type { Slice } from '../../../protocols/slices';
import { unique } from '../../../wording';
import { wordOf } from '../../dictionary';
import { type Instance, type PacketsManifest, PROCEDURES } from '../layout';
import type { PacketIndex } from '../packet-index';
import { identitiesOf, nameAmong } from './identities';

/** Null is whatever the captures do not show. */
export interface ProcedureRow {
  readonly kind: string;
  /** The one nearest the subscriber that shows it. */
  readonly plane: Plane;
  readonly subscriber: string | null;
  readonly outcome: string;
  readonly cause: Cause | null;
  /** Of its first message. */
  readonly file: string;
  readonly frame: number;
  readonly time: number;
  /** To the answer, for one that has both its request and its answer in view. */
  readonly duration_ms: number | null;
  readonly gnb: Instance | null;
  readonly plmn: string | null;
  readonly tac: number | null;
  readonly cell: number | null;
  readonly slice: Slice | null;
  readonly dnn: string | null;
  readonly served_by: readonly Instance[];
}

export function procedureCount(index: PacketIndex): number {
  return index.table(PROCEDURES).rows - 1;
}

/** In order of their start, counted from 0. */
export function procedurePage(index: PacketIndex, from: number, limit: number): ProcedureRow[] {
  const length = Math.max(0, Math.min(limit, procedureCount(index) - from));
  return proceduresAt(
    index,
    Array.from({ length }, (_, at) => from + at + 1),
  );
}

export function proceduresAt(index: PacketIndex, rows: readonly number[]): ProcedureRow[] {
  const { traits, sites, servers } = index.manifest;
  const page = index.table(PROCEDURES).read(rows);
  const subscribers = unique(page.map(({ alias }) => index.subscribers[alias] as number));
  const identities = identitiesOf(index, subscribers);
  return page.map((row) => {
    const { kind, plane, outcome, timed, cause, dnn, slice } = wordOf(
      traits,
      row.traits,
    ) as PacketsManifest['traits'][0];
    const [site, subscriber] = [wordOf(sites, row.site), index.subscribers[row.alias] as number];
    const instances = (wordOf(servers, row.servers) ?? []).flatMap((party) => index.instanceOf(party) ?? []);
    return {
      kind,
      plane,
      subscriber: subscriber === 0 ? null : nameAmong(identities.get(subscriber) ?? [], subscriber),
      outcome,
      cause: cause ?? null,
      file: index.fileName(row.startFile),
      frame: row.startFrame,
      time: row.startTime,
      duration_ms:
        timed && row.lastTime > row.startTime ? Math.round((row.lastTime - row.startTime) * 1e6) / 1e3 : null,
      gnb: index.instanceOf(site?.gnb ?? 0) ?? null,
      plmn: site?.plmn ?? null,
      tac: site?.tac ?? null,
      cell: site?.cell ?? null,
      slice: slice ?? null,
      dnn: dnn ?? null,
      served_by: unique(instances).filter(({ relays }) => !relays),
    };
  });
}
