// The live specialist: what a target says of itself now, beside what the files say of then.

import { SIGNALS, type Signal } from '../flows/signal';
import { EPISODE_GAP_SECONDS } from '../logs/findings';
import { printable } from '../wording';
import type { Evidence } from './evidence';
import type { Facts } from './facts';
import { spanOf } from './specialists';

const LONGEST_QUOTE = 8000;

export interface LiveFinding {
  readonly signal: Signal;
  readonly about: string | null;
  readonly entry: string;
  readonly command: string;
  /** The part of the command's output that shows it. */
  readonly text: string;
  readonly values?: Readonly<Record<string, string>>;
  /** It may well be so on purpose, as a unit that is simply not started. */
  readonly deliberate?: boolean;
}

export function liveEvidence({ signal, about, entry, command, text, values = {} }: LiveFinding, now: number): Evidence {
  return {
    source: 'live',
    signal,
    entry: printable(entry),
    alarm: SIGNALS[signal] === 'symptom',
    time: now,
    start: now,
    end: now,
    count: 1,
    reporter: null,
    about,
    values: { ...values },
    subscribers: [],
    spans: [],
    keys: [],
    citations: [{ command, text: text.slice(0, LONGEST_QUOTE) }],
    during: [],
  };
}

/**
 * Replaces the live evidence among the facts. What is wrong now explains old files only where they complain of the same
 * element: otherwise it is shown, and raises nothing.
 */
export function withLive(facts: Facts, findings: readonly LiveFinding[], now: number): Facts {
  const stored = facts.evidence.filter(({ source, placeholder }) => source !== 'live' || placeholder);
  const alarms = stored.filter(({ alarm }) => alarm);
  const latest = spanOf(alarms).end;
  const trouble = spanOf(alarms.filter(({ end }) => end > latest - EPISODE_GAP_SECONDS));
  const isRecent = alarms.length === 0 || now - latest < EPISODE_GAP_SECONDS;
  const named = new Set(alarms.flatMap(({ about }) => about ?? []));
  const live = findings.map((finding) => {
    const item = liveEvidence(finding, now);
    const isNamed = [finding.about, ...(finding.values?.peers?.split(' ') ?? [])].some((nf) => named.has(nf ?? ''));
    return { ...item, ...(latest > 0 && trouble), alarm: item.alarm && (isNamed || (isRecent && !finding.deliberate)) };
  });
  return {
    ...facts,
    evidence: [...stored, ...live],
    verdict: live.some(({ alarm }) => alarm) ? 'incident' : facts.verdict,
  };
}
