import { SIGNALS } from '../flows/signal';
import { BySubscriber } from './by-subscriber';
import type { Sighting } from './sighting';
import { overlap, type Span } from './spans';

/** Two hosts' stamps on one event differ by less than this. */
const SAME_ATTEMPT_SECONDS = 0.5;
/** A log gives only the moment of a failure, and what led to it may have waited out the longest NAS timer. */
const LONGEST_TIMER_SECONDS = 16;
const LONG_OVER_SECONDS = 60;

/** For each failure, the other trouble that names the same subscriber. Time only tells one attempt from the next. */
export function whatRanDuring(sightings: readonly Sighting[]): Map<Sighting, Sighting[]> {
  const found = new Map<Sighting, Sighting[]>();
  const suspects = sightings.filter(({ what }) => SIGNALS[what.signal] !== 'context').sort((a, b) => a.start - b.start);
  const troubled = suspects.filter(({ what }) => what.signal !== 'failed');
  for (const own of new BySubscriber(suspects, troubled).all()) {
    const troubles = own.filter(({ what }) => what.signal !== 'failed');
    let first = 0;
    for (const failure of own.filter(({ what }) => what.signal === 'failed')) {
      const attempt = attemptOf(failure);
      while (attempt.start > 0 && (troubles[first]?.end ?? attempt.start) < attempt.start - LONG_OVER_SECONDS) first++;
      const during: Sighting[] = [];
      for (let at = first; at < troubles.length; at++) {
        const trouble = troubles[at] as Sighting;
        if (attempt.end > 0 && trouble.start > attempt.end + 1) break;
        if (overlap(attempt, spanBeside(failure, trouble), SAME_ATTEMPT_SECONDS)) during.push(trouble);
      }
      if (during.length > 0) found.set(failure, during);
    }
  }
  return found;
}

function attemptOf({ what, start, end }: Sighting): Span {
  return { start: what.source === 'log' && start > 0 ? start - LONGEST_TIMER_SECONDS : start, end };
}

/** On the wire a call belongs to the attempt in which it was sent, however long it went unanswered. */
function spanBeside(failure: Sighting, trouble: Sighting): Span {
  const isOnWire = trouble.what.source === 'pcap' && failure.what.source === 'pcap';
  return isOnWire ? { start: trouble.start, end: trouble.start } : trouble;
}
