import Papa from 'papaparse';
import type { Indexes } from '../../browsing/indexes';
import { causeLabel } from '../../protocols/causes';
import { describeSlice } from '../../protocols/slices';
import type { Instance } from '../../trace/captures/layout';
import type { PacketIndex } from '../../trace/captures/packet-index';
import { type ProcedureRow, procedureCount, procedurePage } from '../../trace/captures/queries/procedures';
import { printable } from '../../wording';
import { asColumns, asJsonLines, printPages, stampOf } from './forms';

const PAGE = 20_000;

const COLUMNS = [
  ...['time', 'kind', 'subscriber', 'outcome', 'cause', 'duration_ms'],
  ...['gnb', 'plmn', 'tac', 'cell', 'slice', 'dnn', 'served_by', 'plane', 'file', 'frame'],
];

export function printProcedures({ packets }: Indexes, { jsonl, csv }: { jsonl?: true; csv?: true }): Promise<void> {
  return printPages(
    pagesOf(packets),
    csv ? asCsv : jsonl ? asJsonLines(published) : asColumns(cellsOf),
    packets ? 'The captures hold no procedure.' : 'Procedures are listed from captures, and this trace has none.',
  );
}

function* pagesOf(packets: PacketIndex | undefined): Generator<ProcedureRow[]> {
  for (let from = 0; packets && from < procedureCount(packets); from += PAGE) yield procedurePage(packets, from, PAGE);
}

const nameOf = ({ nf, addresses: [address] }: Instance): string => [nf, address].filter(Boolean).join(' ');

function published(row: ProcedureRow) {
  const { time, kind, subscriber, outcome, cause, duration_ms, gnb, plmn, tac, cell, slice, dnn } = row;
  return {
    time,
    kind,
    subscriber,
    outcome,
    cause: cause && causeLabel(cause),
    duration_ms,
    gnb: gnb?.addresses[0] ?? null,
    plmn,
    tac,
    cell,
    slice,
    dnn,
    served_by: row.served_by.map(nameOf),
    plane: row.plane,
    file: row.file,
    frame: row.frame,
  };
}

function cellsOf({ time, kind, subscriber, outcome, cause, duration_ms, file, frame }: ProcedureRow): string[] {
  const ending = cause ? `${outcome} (${causeLabel(cause)})` : outcome;
  return [stampOf(time), kind, subscriber ?? '', ending, duration_ms ? `${duration_ms} ms` : '', `${file}#${frame}`];
}

/** In some locales a spreadsheet also parts cells at a semicolon. */
const CSV = { header: false, newline: '\n', escapeFormulae: true, quotes: (cell: unknown) => `${cell}`.includes(';') };

/** A slice is written out, since a spreadsheet would take `1-000001` for a date. */
function* asCsv(pages: Iterable<readonly ProcedureRow[]>): Generator<string> {
  yield `${COLUMNS.join()}\n`;
  for (const page of pages) {
    const rows = page.map(published).map((row) => ({
      ...row,
      time: stampOf(row.time),
      slice: row.slice && describeSlice(row.slice),
      served_by: row.served_by.join(', '),
      subscriber: row.subscriber && printable(row.subscriber),
      dnn: row.dnn && printable(row.dnn),
      file: printable(row.file),
    }));
    yield `${Papa.unparse(rows, { columns: COLUMNS, ...CSV })}\n`;
  }
}
