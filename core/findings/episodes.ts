import { EPISODE_GAP_SECONDS } from '../logs/clock';
import { type Span, stretchesOf } from './spans';

/** The stretches of trouble, the latest first. Quiet for an hour ends one. */
export function episodesOf(symptoms: readonly Span[]): Span[] {
  const stretches = stretchesOf(symptoms, EPISODE_GAP_SECONDS);
  return stretches.length === 0 && symptoms.length > 0 ? [{ start: 0, end: 0 }] : stretches.reverse();
}
