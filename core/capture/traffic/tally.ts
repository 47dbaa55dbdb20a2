// All that is kept of subscribers' traffic: counts, and where a few packets lie. No payload, port or name is among it.
import * as z from 'zod';

/** A packet of the file that the tally is of. */
export const Mark = z.object({ frame: z.int(), time: z.number() });
export type Mark = z.infer<typeof Mark>;

/** What went from one address to another. To ask is to send an echo request, a DNS query or a SYN. */
export const Exchange = z.object({
  source: z.string(),
  destination: z.string(),
  packets: z.int(),
  first: Mark,
  lastTime: z.number(),
  asks: z.int(),
  /** Those of the asks that are DNS queries. */
  lookUps: z.int(),
  /** The latest few, in order of time. */
  lastAsks: z.array(Mark),
  answers: z.int(),
  lastAnswer: Mark.optional(),
  /** Those of the answers that accept a TCP connection, and the latest of them. */
  accepts: z.int(),
  lastAccept: Mark.optional(),
  /** When it last sent a segment of an open TCP connection, which it could not have without an answer. Or 0. */
  lastSegment: z.number(),
  /** One large segment that was sent again and again: its first sending, and the time of its last. */
  stall: Mark.extend({ until: z.number() }).optional(),
  /** The TTLs of its asks. Each router on the way takes one off. */
  ttl: z.object({ most: z.int(), least: z.int() }).optional(),
});
export type Exchange = z.infer<typeof Exchange>;

/** One direction of a GTP-U tunnel, between two hosts. */
export const Tunnelled = z.object({
  from: z.string(),
  to: z.string(),
  teid: z.int(),
  packets: z.int(),
  /** Where the PDU Session Container says so (TS 38.415, clause 5.5.2). */
  isUplink: z.boolean().optional(),
  exchanges: z.array(Exchange),
});
export type Tunnelled = z.infer<typeof Tunnelled>;

/** A host's Error Indications for one TEID that it does not know (TS 29.281, clause 7.3.1). */
export const Disowned = z.object({ by: z.string(), teid: z.int(), count: z.int(), first: Mark, last: Mark });
export type Disowned = z.infer<typeof Disowned>;

export const Tally = z.object({
  tunnels: z.array(Tunnelled),
  disowned: z.array(Disowned),
  /** The asks and answers outside any tunnel. Those of N6 are among them. */
  plain: z.array(Exchange),
  /** Past the limit on exchanges, packets were only counted. */
  isPartial: z.boolean(),
});
export type Tally = z.infer<typeof Tally>;
