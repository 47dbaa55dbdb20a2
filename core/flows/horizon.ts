import type { CaptureSummary } from '../capture/capture-set';

/**
 * A running core is never silent for this long: SCTP alone sends a heartbeat every 30 s (RFC 9260, section 16). So files
 * that lie further apart are separate recordings, and what one leaves waiting may have been answered between them.
 */
const PAUSE_SECONDS = 120;

/** Until when an answer to something in a file would have been seen. */
export type Horizon = (file: string) => number;

/** It is the end of the whole recording, however that is cut into files. A file that breaks off vouches for nothing later. */
export function horizonOf(captures: readonly CaptureSummary[], now: number): Horizon {
  const ends = new Map<string, { end: number }>();
  let recording = { end: Number.NEGATIVE_INFINITY };
  for (const { name, start, end, ending } of captures.toSorted((a, b) => a.start - b.start)) {
    if (start - recording.end > PAUSE_SECONDS) recording = { end };
    recording.end = Math.max(recording.end, end);
    ends.set(name, ending === 'end' ? recording : { end });
  }
  recording.end = Math.max(recording.end, now);
  return (file) => ends.get(file)?.end ?? now;
}
