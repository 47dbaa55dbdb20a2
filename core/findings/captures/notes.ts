import { trafficOf } from '../../capture/census';
import type { Flows } from '../../flows/flows';
import { hasFailed, OVERDUE_SECONDS, PROCEDURE_KINDS, PROCEDURES, type Traits } from '../../flows/procedure';
import type { DecodeResult } from '../../protocols/decoder';
import type { Plane } from '../../protocols/messages';
import type { Tally } from '../../protocols/secrecy';
import { counted, listed, unique } from '../../wording';
import { mayCutSignalling, qualityNotes } from './quality';
import { secrecyNotes, tlsNotes } from './secrecy';

const where = ({ first }: Tally): string => `first in ${first.file} frame ${first.frame}`;

/** Everything about the captures that the analyst should know was not, or not wholly, read. */
export function lossNotes({ captures, losses }: DecodeResult): string[] {
  const notes: string[] = [];
  for (const capture of captures) {
    const { name, frames, ending, snappedFrames } = capture;
    if (ending === 'cut')
      notes.push(
        `${name} is truncated: it is cut off in the middle of a packet. Its ${counted(frames, 'whole frame')} were read.`,
      );
    if (ending === 'damaged') notes.push(`${name} is damaged after frame ${frames}. The rest of it was not read.`);
    if (mayCutSignalling(capture))
      notes.push(
        `${name}: the snap length cut ${counted(snappedFrames, 'frame')} short. Capture with -s 0 to keep them whole.`,
      );
  }
  const { malformedMessages, partialHeaders, gaps } = losses;
  for (const [protocol, tally] of malformedMessages)
    notes.push(`${counted(tally.count, `malformed ${protocol} message`)} could not be fully read (${where(tally)}).`);
  if (partialHeaders)
    notes.push(
      `${counted(partialHeaders.count, 'HTTP/2 message')} had headers that depend on packets missing from the capture (${where(partialHeaders)}). Only what can be known was used.`,
    );
  if (gaps)
    notes.push(
      `SBI connections have ${counted(gaps.count, 'hole')} where packets are missing from the capture (${where(gaps)}).`,
    );
  return [...notes, ...secrecyNotes(losses)];
}

export function captureNotes(flows: Flows): string[] {
  const notes = [...lossNotes(flows), ...tlsNotes(flows), ...qualityNotes(flows)];
  const open = flows.procedures.where(({ outcome, echo }) => outcome === 'open' && !echo).length;
  if (open > 0)
    notes.push(
      `${counted(open, 'procedure was', 'procedures were')} still within the protocol's timer when the capture ended, and counted neither way.`,
    );
  return notes;
}

/** On SBI, a challenge is confirmed and a session is announced at once. The rest of a registration need not show there. */
function mustGoOnSoon({ plane, turn, kind, stage }: Traits): boolean {
  return plane === 'n2' ? turn === 'amf' : kind !== 'registration' || stage === 'identification';
}

/** Requests that the network has sat on for long, when the capture ends before their timers do. */
export function describeOverdue(flows: Flows): string | undefined {
  const { procedures, horizon } = flows;
  const openOn = (plane: Plane): Uint32Array =>
    procedures.where((each) => each.outcome === 'open' && !each.echo && each.plane === plane && mustGoOnSoon(each));
  const givenUp = procedures.where((each) => each.wasOverdue && each.plane === 'n2' && mustGoOnSoon(each));
  // A late call for a subscriber who has registered looks like the start of another attempt.
  const overdue = [...openOn('n2'), ...withoutFinished(flows, openOn('sbi')), ...withoutFinished(flows, givenUp)]
    .map((row) => procedures.book.at(row))
    .filter(({ last }) => horizon(last.file) - last.time >= OVERDUE_SECONDS);
  const [first] = overdue;
  if (!first) return undefined;
  const kinds = listed(unique(overdue.map(({ kind }) => PROCEDURES[kind].label)));
  return `The capture ends with ${counted(overdue.length, 'request')} (${kinds}; first in ${first.start.file} frame ${first.start.frame}) unanswered for ${OVERDUE_SECONDS} s or more. Capture for longer, with N2, SBI and the AMF's log.`;
}

/** Tells of procedures whose outcome the capture hides, and that their subscriber is not seen to finish at another time. */
export function describeHidden(flows: Flows): string | undefined {
  const { procedures, subscribers } = flows;
  const { book } = procedures;
  const hidden = withoutFinished(
    flows,
    procedures.where(({ outcome, echo }) => outcome === 'hidden' && !echo),
  );
  if (hidden[0] === undefined) return undefined;
  const { plane, start } = book.at(hidden[0]);
  const kinds = listed(unique(hidden.values().map((row) => PROCEDURES[book.traitsAt(row).kind].label)));
  const who = listed(
    unique([...hidden].flatMap((row) => subscribers.nameOf(book.columns.alias[row] as number) ?? [])),
    3,
  );
  const [reason, collect] = whyHidden(plane, flows);
  return `The outcome of ${counted(hidden.length, 'request')} (${kinds}${who && `; ${who}`}; first in ${start.file} frame ${start.frame}) cannot be seen: ${reason}. Collect ${collect} for the same time.`;
}

function whyHidden(plane: Plane, { quality: { n2 }, losses }: Flows): [reason: string, collect: string] {
  const isCiphered =
    losses.cipheredMessages !== undefined && n2.missed.length + n2.unread.length + n2.oneWay.length === 0;
  if (plane === 'n2' && isCiphered) return ['NAS is ciphered, and nothing readable follows', "the AMF's log and SBI"];
  if (plane === 'sbi' && !losses.gaps) return ['the rest of it is on N2', "N2 or the AMF's log"];
  return ['the capture lacks the packets that would tell', "a whole capture, or the AMF's and SMF's logs,"];
}

function withoutFinished({ procedures, subscribers }: Flows, rows: Uint32Array): Uint32Array {
  if (rows.length === 0) return rows;
  const { book } = procedures;
  const rootAt = (row: number): number => subscribers.rootOf(book.columns.alias[row] as number);
  const bitAt = (row: number): number => 1 << PROCEDURE_KINDS.indexOf(book.traitsAt(row).kind);
  const finished = new Uint32Array(subscribers.rows.size);
  for (const row of procedures.where((traits) => traits.outcome === 'completed' || hasFailed(traits)))
    if (subscribers.nameOf(rootAt(row))) (finished[rootAt(row)] as number) |= bitAt(row);
  return rows.filter((row) => !((finished[rootAt(row)] as number) & bitAt(row)));
}

export function describeTraffic(flows: Flows): string {
  const { captures, messages } = flows;
  if (messages.n4 > 0 && isFourG(flows))
    return `The ${counted(messages.n4, 'PFCP message')} here belong with S1AP or GTP-C, and so to a 4G core, which Dispatch does not judge.`;
  const kinds = trafficOf(captures).map(([name, packets]) => `${name} (${counted(packets, 'packet')})`);
  return `There is no 5G signalling (NGAP, PFCP or SBI) here. The capture holds ${listed(kinds, 6) || 'no packets'}.`;
}

/** 4G cores speak PFCP too. */
export function isFourG({ messages, captures }: Flows): boolean {
  return messages.n2 + messages.sbi === 0 && trafficOf(captures).some(([name]) => name === 'S1AP' || name === 'GTP-C');
}
