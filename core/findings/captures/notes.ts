import type { Flows } from '../../flows/flows';
import { PROCEDURES, type Procedure } from '../../flows/procedure';
import type { DecodeResult } from '../../protocols/decoder';
import type { Tally } from '../../protocols/losses';
import { counted, listed, unique } from '../../wording';

const where = ({ first }: Tally): string => `first in ${first.file} frame ${first.frame}`;

/** Everything about the captures that the analyst should know was not, or not wholly, read. */
export function lossNotes({ captures, losses }: DecodeResult): string[] {
  const notes: string[] = [];
  for (const { name, frames, ending, snappedFrames } of captures) {
    if (ending === 'cut')
      notes.push(
        `${name} is truncated: it is cut off in the middle of a packet. Its ${counted(frames, 'whole frame')} were read.`,
      );
    if (ending === 'damaged') notes.push(`${name} is damaged after frame ${frames}. The rest of it was not read.`);
    if (snappedFrames > 0)
      notes.push(
        `${name}: the snap length cut ${counted(snappedFrames, 'frame')} short. Capture with -s 0 to keep them whole.`,
      );
  }
  const { malformedMessages, cipheredMessages, partialHeaders, gaps, tls } = losses;
  for (const [protocol, tally] of malformedMessages)
    notes.push(`${counted(tally.count, `malformed ${protocol} message`)} could not be fully read (${where(tally)}).`);
  if (cipheredMessages)
    notes.push(
      `NAS is ciphered in ${counted(cipheredMessages.count, 'message')} (${where(cipheredMessages)}). Outcomes come from NGAP, SBI and N4.`,
    );
  if (partialHeaders)
    notes.push(
      `${counted(partialHeaders.count, 'HTTP/2 message')} had headers that depend on packets missing from the capture (${where(partialHeaders)}). Only what can be known was used.`,
    );
  if (gaps)
    notes.push(
      `SBI connections have ${counted(gaps.count, 'hole')} where packets are missing from the capture (${where(gaps)}).`,
    );
  if (tls)
    notes.push(
      `TLS hides ${counted(tls.count, 'connection')} that may be SBI, on port ${listed([...tls.ports].map(String))} (${where(tls)}).`,
    );
  return notes;
}

export function captureNotes(flows: Flows): string[] {
  const notes = lossNotes(flows);
  const open = flows.procedures.filter(({ outcome, echo }) => outcome === 'open' && !echo).length;
  if (open > 0)
    notes.push(
      `${counted(open, 'procedure was', 'procedures were')} still within the protocol's timer when the capture ended, and counted neither way.`,
    );
  return notes;
}

/** Procedures whose outcome the capture hides, and that their subscriber is not seen to complete at another time. */
export function hiddenProcedures({ procedures }: Flows): Procedure[] {
  const hidden = procedures.filter(({ outcome, echo }) => outcome === 'hidden' && !echo);
  if (hidden.length === 0) return [];
  const key = ({ kind, subscriber }: Procedure): string => `${kind} ${subscriber?.name}`;
  const decided = new Set(
    procedures.filter((each) => (each.outcome === 'completed' || each.failed) && each.subscriber?.name).map(key),
  );
  return hidden.filter((each) => !decided.has(key(each)));
}

export function describeHidden(hidden: readonly Procedure[]): string {
  const [first] = hidden;
  const kinds = listed(unique(hidden.map(({ kind }) => PROCEDURES[kind].label)));
  const who = listed(unique(hidden.flatMap(({ subscriber }) => subscriber?.name ?? [])), 3);
  const reason = first?.plane === 'n2' ? 'NAS is ciphered, and nothing readable follows' : 'the rest of it is on N2';
  const collect = first?.plane === 'n2' ? "the AMF's log and SBI" : "N2 or the AMF's log";
  return `The outcome of ${counted(hidden.length, 'request')} (${kinds}${who && `; ${who}`}; first in ${first?.start.file} frame ${first?.start.frame}) cannot be seen: ${reason}. Collect ${collect} for the same time.`;
}

export function describeTraffic({ traffic }: Flows): string {
  const kinds = traffic.map(([name, packets]) => `${name} (${counted(packets, 'packet')})`);
  return `There is no 5G signalling (NGAP, PFCP or SBI) here. The capture holds ${listed(kinds, 6) || 'no packets'}.`;
}

/** 4G cores speak PFCP too. */
export function isFourG({ messages, traffic }: Flows): boolean {
  return messages.n2 + messages.sbi === 0 && traffic.some(([name]) => name === 'S1AP' || name === 'GTP-C');
}
