import type { JSX } from 'react';
import { useShell } from './store';

export type Precision = 'minute' | 'second' | 'milli' | 'dated' | 'full';

const SLICES: Readonly<Record<Precision, [number, number]>> = {
  minute: [11, 16],
  second: [11, 19],
  milli: [11, 23],
  dated: [5, 19],
  full: [0, 19],
};

/** Whether a time of day alone would be ambiguous among these. */
export function spansDays(items: readonly { time: number }[]): boolean {
  const times = items.filter(({ time }) => time > 0);
  return times.some(({ time }) => Math.abs(time - (times[0]?.time ?? 0)) > 43_200);
}

export function formatted(seconds: number, precision: Precision = 'second'): string {
  return new Date(Math.round(seconds * 1000))
    .toISOString()
    .replace('T', ' ')
    .slice(...SLICES[precision]);
}

/** Formats epoch seconds on the clock that the analyst prefers. */
export function useClock(): (seconds: number, precision?: Precision) => string {
  const isUtc = useShell(({ preferences }) => preferences.clock === 'utc');
  return (seconds, precision = 'second') => {
    if (seconds === 0) return '–';
    const ahead = isUtc ? 0 : -new Date(seconds * 1000).getTimezoneOffset() * 60;
    const text = formatted(seconds + ahead, precision);
    return precision === 'full' ? `${text} ${isUtc ? 'UTC' : 'local'}` : text;
  };
}

export function Time({ at, precision }: { at: number; precision?: Precision }): JSX.Element {
  const clock = useClock();
  return <time title={clock(at, 'full')}>{clock(at, precision)}</time>;
}
