// What the window shows behind a citation. It is cut out of the files once, and stored with the incident.
import * as z from 'zod';
import { LogLine } from '../logs/queries/log-lines';

const Fields = z.array(z.tuple([z.string(), z.string()]));
export type Fields = z.infer<typeof Fields>;

export const FrameExhibit = z.object({
  file: z.string(),
  frame: z.int(),
  time: z.number(),
  link_type: z.int(),
  /** On the wire. */
  length: z.int(),
  /** In base64. Absent from a masked export. */
  bytes: z.string().optional(),
  /** The packet itself, and then each message that it completes. */
  layers: z.array(z.object({ name: z.string(), fields: Fields, body: z.string().optional() })),
});
export type FrameExhibit = z.infer<typeof FrameExhibit>;

export const Rung = z.object({
  file: z.string(),
  frame: z.int(),
  time: z.number(),
  plane: z.enum(['n2', 'n4', 'sbi']),
  from: z.string(),
  to: z.string(),
  label: z.string(),
  mark: z.enum(['request', 'answer', 'refusal', 'unanswered']),
});
export type Rung = z.infer<typeof Rung>;

export const Ladder = z.object({
  subscriber: z.string(),
  identities: z.array(z.string()),
  failed: z.boolean(),
  rungs: z.array(Rung),
  /** Messages after the last rung. */
  omitted: z.int(),
});
export type Ladder = z.infer<typeof Ladder>;

export { LogLine };

export const Exhibits = z.object({
  frames: z.array(FrameExhibit),
  ladders: z.array(Ladder),
  /** The TCP ports that carry SBI, which Wireshark has to be told. */
  sbi_ports: z.array(z.int()),
  /** In order of time. */
  lines: z.array(LogLine),
});
export type Exhibits = z.infer<typeof Exhibits>;

export const NO_EXHIBITS: Exhibits = { frames: [], ladders: [], sbi_ports: [], lines: [] };
