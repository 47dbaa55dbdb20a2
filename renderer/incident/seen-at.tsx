import type { JSX } from 'react';
import { formatted, type Precision, Time } from '../shell/time';
import { useSources } from './store';

/** A time that the evidence gives. Where nothing tells a log's zone or year, it is shown as the log wrote it. */
export function SeenAt({ at, precision }: { at: number; precision?: Precision }): JSX.Element {
  const unzoned = useSources().flatMap((each) =>
    each.kind === 'log' && each.offset === null && each.start ? each : [],
  );
  if (unzoned.length === 0 || at === 0) return <Time at={at} precision={precision} />;
  const whole = `${formatted(at, unzoned.some(({ yearless }) => yearless) ? 'dated' : 'full')} as logged`;
  return <time title={whole}>{precision === 'full' ? whole : formatted(at, precision)}</time>;
}
