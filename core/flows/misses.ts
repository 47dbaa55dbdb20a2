// Silence counts only where the capture would have shown the answer.
import type { Miss, N2Audit } from '../protocols/ngap/n2-audit';
import { PROCEDURES, type Procedure, type Traits } from './procedure';
import type { ProcedureBook } from './procedure-book';

const keyOf = ({ gnb, fromAmf }: Omit<Miss, 'origin'>): string => `${gnb} ${fromAmf}`;

/** The AMF's release of a UE that it has not answered stands for a refusal, but the answer may only be missing. */
const restsOnSilence = ({ plane, outcome, ending }: Traits): boolean =>
  plane === 'n2' && (outcome === 'unanswered' || ending === 'UEContextReleaseCommand');

/**
 * Hides the outcome of the N2 procedures whose answer the capture may lack. One missing message can be the answer to only
 * one of them, so an outage stays an outage in a capture that loses a few packets.
 */
export function hideMissed(book: ProcedureBook, { missed, unread, oneWay }: N2Audit): void {
  if (missed.length + unread.length + oneWay.length === 0) return;
  const absent = new Set(oneWay.map(keyOf));
  const latestFirst = [...missed, ...unread].sort((a, b) => b.origin.time - a.origin.time);
  const unused = Map.groupBy(latestFirst, keyOf);
  const doubted = book.where(
    (traits) => restsOnSilence(traits) || (traits.plane === 'n2' && traits.outcome === 'open'),
  );
  const waiting = Array.from(doubted, (row) => book.at(row)).sort((a, b) => a.last.time - b.last.time);
  for (const procedure of waiting) {
    const key = keyOf({ gnb: procedure.site?.gnb.address ?? '', fromAmf: procedure.turn === 'amf' });
    if (absent.has(key) || takeMiss(unused.get(key) ?? [], procedure)) procedure.conclude('hidden');
  }
}

/** Drops the misses that came too early for this procedure, and so for every later one. */
function takeMiss(latestFirst: Miss[], { kind, outcome, start, last }: Procedure): boolean {
  const since = outcome === 'rejected' ? start.time : last.time;
  while ((latestFirst.at(-1)?.origin.time ?? since) < since) latestFirst.pop();
  const time = latestFirst.at(-1)?.origin.time;
  return time !== undefined && time <= last.time + PROCEDURES[kind].timer && latestFirst.pop() !== undefined;
}
