import { formatTime } from '../wording';
import type { Source } from './facts';

/** The logs whose times stand as they were written, since nothing tells their zone. */
export const unzonedAmong = (sources: readonly Source[]): Extract<Source, { kind: 'log' }>[] =>
  sources.flatMap((source) => (source.kind === 'log' && source.offset === null && source.start > 0 ? source : []));

/** A time that the evidence gives, with no zone and no year that it does not give. */
export function formatEvidenceTime(seconds: number, sources: readonly Source[]): string {
  const [text, unzoned] = [formatTime(seconds), unzonedAmong(sources)];
  if (seconds === 0 || unzoned.length === 0) return text;
  return text.slice(unzoned.some(({ yearless }) => yearless) ? 'YYYY-'.length : 0).replace('UTC', 'as logged');
}
