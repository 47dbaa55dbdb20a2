// What goes wrong while elements are being stopped on purpose is no fault.
import type { Signal } from '../../flows/signal';
import type { Sighting } from '../sighting';
import { countUpTo, endOf, momentsOf, type Span, stretchesOf } from '../spans';
import type { Rule, Surroundings } from './surroundings';

/** How long a core takes to be stopped, one NF after another. */
export const STOPPING_SECONDS = 30;
/** NFs that start together find each other within this time. */
export const START_UP_SECONDS = 120;
/** How long one NF takes to stop. */
const EXITING_SECONDS = 5;
const LEFT_BEHIND: readonly Signal[] = ['unanswered', 'undelivered', 'refused', 'not-registered', 'no-upf', 'dropped'];

export const beingStopped: Rule = (sighting, around) => {
  if (isDyingWord(sighting, around)) return 'it had been told to stop, and was shutting down';
  if (isPartingCall(sighting, around)) return 'the caller was itself being stopped';
  if (isLastGlimpse(sighting, around)) return 'the phones had been served, and their logs end as the cell goes';
  return (
    (allFellSilent(sighting, around) || severalLeft(sighting, around) || allWereDropped(sighting, around)) &&
    'the whole core was being stopped'
  );
};

function isDyingWord({ what, start }: Sighting, around: Surroundings): boolean {
  const told = ({ what: { source, about }, end }: Sighting): boolean =>
    source === 'log' && about === what.about && start >= end && start - end < EXITING_SECONDS;
  return what.signal === 'crash' && around.of('left').some(told);
}

/** A log of several runs repeats it at each stop. */
function isPartingCall({ what, start, end }: Sighting, around: Surroundings): boolean {
  if (!LEFT_BEHIND.includes(what.signal) || what.reporter === null || start === 0) return false;
  const stops = momentsOf(
    around.of('left').filter((left) => left.what.about === what.reporter && left.what.source === what.source),
  );
  return [start, end].every((time) => stops.some((stop) => time >= stop - 1 && time - stop < EXITING_SECONDS));
}

const lastWord = (around: Surroundings): number =>
  endOf((['requested', 'failed', 'completed', 'no-cell'] as const).flatMap((signal) => around.of(signal)));

/** A phone that is left running says every 2.2 s that it has no cell. */
const GLIMPSE_SECONDS = 2;

/** What went wrong before the phones were last served, as in an earlier run, does not count. */
function isLastGlimpse(sighting: Sighting, around: Surroundings): boolean {
  const { what, start } = sighting;
  if (what.signal !== 'no-cell' || !wasItselfServed(sighting, around)) return false;
  const lastServed = endOf(around.of('completed').filter(({ what: { procedure } }) => procedure !== 'ng_setup'));
  const lastTrouble = endOf([...around.of('failed'), ...around.of('association-ended')]);
  return lastTrouble < lastServed && lastServed < start && around.once(lastWord, undefined) - start < GLIMPSE_SECONDS;
}

/** Another phone's service says nothing of one that never had a cell. */
const wasItselfServed = (sighting: Sighting, around: Surroundings): boolean =>
  around.own(sighting, 'completed').length > 0 || around.once(logsOfService, undefined).has(sighting.log);

const logsOfService = (around: Surroundings): Set<Sighting['log']> =>
  new Set(around.of('completed').flatMap(({ log }) => log ?? []));

const lastFailure = (around: Surroundings): number =>
  endOf(around.of('failed').filter(({ what }) => what.source === 'pcap'));

/** Every NF fell silent while the capture went on, and no subscriber failed for it. */
function allFellSilent({ what, start }: Sighting, around: Surroundings): boolean {
  const [silence] = around.of('all-silent');
  if (!silence || what.source !== 'pcap' || what.signal === 'failed') return false;
  const from = silence.start - STOPPING_SECONDS;
  return start > from && around.once(lastFailure, undefined) <= from;
}

const lastStart = (around: Surroundings): number =>
  around.of('completed').reduce((last, { start }) => Math.max(last, start), 0);

const ATTEMPTS: readonly Signal[] = ['failed', 'requested', 'completed'];
const TROUBLES: readonly Signal[] = [...ATTEMPTS, 'not-registered', 'unanswered', 'refused', 'undelivered'];
const lastActivity = (around: Surroundings): number =>
  endOf(TROUBLES.flatMap((signal) => around.of(signal)).filter((each) => !isOnN4(each)));

/** Less than the time that an NRF takes to miss an NF. */
const STILL_RUNNING_SECONDS = 5;
/** An NRF and a PFCP peer miss the same NF within this of each other. */
const MISSED_SECONDS = 15;
/** Compose stops its services in the order of their dependencies, and gives each 10 s before it kills it. */
const WAVE_GAP_SECONDS = 45;

/** The times in which the NRF misses one NF after another. */
const wavesOfDrops = (around: Surroundings): Span[] =>
  stretchesOf(
    momentsOf(around.of('dropped')).map((time) => ({ start: time, end: time })),
    WAVE_GAP_SECONDS,
  );

/** The SMF and the UPF are killed in different turns, so one misses the other. */
const isOnN4 = ({ what: { signal, about, reporter, source } }: Sighting): boolean =>
  source === 'log' &&
  (signal === 'no-upf' || (signal === 'unanswered' && (about === 'upf' || (about === 'smf' && reporter === 'upf'))));

/** NFs that are killed say nothing. The NRF misses several, and none of them is heard to miss the NRF. */
function allWereDropped(sighting: Sighting, around: Surroundings): boolean {
  if (sighting.what.signal !== 'dropped' && !isOnN4(sighting)) return false;
  const isInStop = (time: number, wave: Span): boolean =>
    isWithin(time, wave, MISSED_SECONDS) && around.once(wasStop, wave);
  return momentsOf([sighting]).every((time) =>
    around.once(wavesOfDrops, undefined).some((wave) => isInStop(time, wave)),
  );
}

const isWithin = (time: number, { start, end }: Span, slack = 0): boolean =>
  time >= start - slack && time <= end + slack;

/** Nothing more happens after it, or nothing until the NRF is started anew too. */
function wasStop(around: Surroundings, wave: Span): boolean {
  const drops = around.of('dropped').filter((each) => momentsOf([each]).some((time) => isWithin(time, wave)));
  const starts = momentsOf(around.of('started').filter(({ what }) => what.about === 'nrf'));
  const restart = Math.min(...starts.filter((time) => time > wave.end));
  const wasRunning = (drop: Sighting): boolean => {
    // One that still gave up on a call so shortly before was running, and cut off.
    const calls = around.of('unanswered').filter((each) => each.what.reporter === drop.what.about && !isOnN4(each));
    const since = Math.max(drop.start, wave.start) - STILL_RUNNING_SECONDS;
    return (
      momentsOf(calls).some((time) => time > since && time < restart) ||
      registersAgain(drop.what.about, { start: Math.min(drop.end, wave.end), end: restart }, around)
    );
  };
  if (new Set(drops.flatMap(({ what }) => what.about ?? [])).size < 3 || drops.some(wasRunning)) return false;
  if (!Number.isFinite(restart)) return around.once(lastActivity, undefined) <= wave.start;
  const attempts = around.once(timesOfAttempts, undefined);
  return countUpTo(attempts, restart) === countUpTo(attempts, wave.start);
}

/** An NF reaches the NRF in that time, with no start of its own shortly before or since. */
function registersAgain(nf: string | null, { start, end }: Span, around: Surroundings): boolean {
  const own = (signal: Signal): Sighting[] => around.of(signal).filter(({ what }) => what.reporter === nf);
  // A run of starts is known only by its first and its last.
  const starts = own('started').filter((run) => run.end > start - START_UP_SECONDS);
  const until = Math.min(end, ...starts.map((run) => run.start));
  const signs = momentsOf(own('alive').filter(({ what }) => what.about === 'nrf'));
  return nf !== null && signs.some((time) => time > start && time < until);
}

const timesOfAttempts = (around: Surroundings): Float64Array =>
  Float64Array.from(momentsOf(ATTEMPTS.flatMap((signal) => around.of(signal)))).sort();

/** The NFs that leave last find the others gone. */
function severalLeft(sighting: Sighting, around: Surroundings): boolean {
  const { what, start } = sighting;
  if (!LEFT_BEHIND.includes(what.signal) || around.once(lastStart, undefined) > start || around.cost(sighting))
    return false;
  const isJustBefore = (each: Sighting): boolean => each.start > start - STOPPING_SECONDS && each.start <= start + 1;
  const leavers = around.of('left').filter(isJustBefore);
  // The first to be told to stop is missed by the others until their turn comes.
  const isFirst = leavers.some((left) => left.what.about === what.about && left.what.source === 'log');
  const soonAfter = around.of('left').filter((left) => left.start > start && left.start < start + STOPPING_SECONDS);
  if (isFirst && soonAfter.some((left) => left.what.about === what.reporter)) return true;
  // A lab is stopped from the radio inwards.
  const hasGnbGone = around.of('association-ended').some((each) => each.what.about === 'gnb' && isJustBefore(each));
  if (hasGnbGone && leavers.some((left) => left.what.about !== null && left.what.about !== what.about)) return true;
  return new Set(leavers.map((left) => left.what.about ?? left.what.address)).size >= 2;
}
