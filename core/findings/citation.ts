import * as z from 'zod';
import type { Origin } from '../capture/packet';

export const Citation = z.union([
  z.object({ file: z.string(), frame: z.int().positive() }),
  z.object({ file: z.string(), line: z.int().positive(), text: z.string() }),
  z.object({ kpi: z.string(), value: z.number() }),
  z.object({ command: z.string(), text: z.string() }),
]);
export type Citation = z.infer<typeof Citation>;

export function citeFrames(...origins: readonly (Origin | undefined)[]): Citation[] {
  return distinct(origins.flatMap((origin) => (origin ? [{ file: origin.file, frame: origin.frame }] : [])));
}

export function describeCitation(citation: Citation): string {
  if ('frame' in citation) return `${citation.file} frame ${citation.frame}`;
  if ('line' in citation) return `${citation.file} line ${citation.line}`;
  return 'kpi' in citation ? `${citation.kpi} = ${citation.value}` : citation.command;
}

export function distinct(citations: readonly Citation[]): Citation[] {
  return [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()];
}
