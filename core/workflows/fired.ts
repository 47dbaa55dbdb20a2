// Apart from the matching, which is loaded only for a router's log.
import * as z from 'zod';

export const Firing = z.object({
  alert_def_id: z.string(),
  host: z.string().optional(),
  time: z.number(),
  variables: z.record(z.string(), z.string()),
  /** A later line says that it is over. */
  cleared: z.boolean(),
  lines: z.array(z.object({ file: z.string(), line: z.int(), text: z.string() })),
});
export type Firing = z.infer<typeof Firing>;
