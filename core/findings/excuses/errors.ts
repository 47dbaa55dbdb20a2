// The errors in logs that raise nothing by themselves. One is harmless only on positive evidence.
import { SIGNALS, type Signal } from '../../flows/signal';
import { EPISODE_GAP_SECONDS } from '../../logs/clock';
import { isLostGnb } from '../observation';
import { NOBODY, type Roster, type Sighting } from '../sighting';
import { endOf, startOf, Timeline } from '../spans';
import type { Judgement } from './judge';
import { STOPPING_SECONDS } from './stopping';
import { firstReason, mayConclude, type Rule, Surroundings } from './surroundings';

/** A clue this far from any alarm has nothing to say about it. */
export const NEAR_SECONDS = 30;
/** From a line within a procedure to the line that says that it completed. */
const PROCEDURE_SECONDS = 5;
const ERRORS: readonly Signal[] = ['error', 'error-response', 'ue-protocol'];
const PERSISTENT = 3;

const completions = (around: Surroundings): Sighting[] =>
  around.of('completed').filter(({ what }) => what.procedure !== 'ng_setup');

/** A run of completions is known only by its first and its last. */
function aroundCompletions(around: Surroundings): Timeline {
  return new Timeline(
    around.of('completed').map(({ what: { procedure }, start, end }) => {
      const tidiesUp = procedure === 'deregistration' || procedure === 'pdu_session_release';
      return { start: start && start - PROCEDURE_SECONDS, end: end + (tidiesUp ? PROCEDURE_SECONDS : 0) };
    }),
  );
}

const lastLineOf = (sighting: Sighting): number =>
  Math.max(0, ...sighting.proof().citations.map((citation) => ('line' in citation ? citation.line : 0)));

/** 0 if it shows none. */
function lastCompletedLine(around: Surroundings, log: Sighting['log']): number {
  const own = around.of('completed').filter((each) => each.log === log);
  return own.reduce((last, each) => Math.max(last, lastLineOf(each)), 0);
}

/** Without times, only the order of its own log's lines tells. One by no element is no part of another log's procedure. */
function mayPrecedeCompletion(sighting: Sighting, around: Surroundings): boolean {
  const line = around.once(lastCompletedLine, sighting.log);
  return line === 0 ? sighting.what.reporter !== null : line > lastLineOf(sighting);
}

/** Its time is only that of the line above it, and its log has no later one. A runtime's last words are like that. */
function isLastWord(sighting: Sighting): boolean {
  const { log, end } = sighting;
  return log !== undefined && end > 0 && log.lastDated < log.lastLine && lastLineOf(sighting) > log.lastDated;
}

const wentOnToComplete: Rule = (sighting, around) => {
  if (isLastWord(sighting)) return false;
  if (sighting.end === 0 && !mayPrecedeCompletion(sighting, around)) return false;
  const last = { start: sighting.end, end: sighting.end };
  const completed =
    sighting.subscriber === NOBODY
      ? around.once(aroundCompletions, undefined).overlaps(last, 0)
      : around.own(sighting, 'completed').some((each) => each.end >= sighting.end && mayConclude(each, last));
  return completed && 'the procedure that was running went on to complete';
};

const lastCompletion = (around: Surroundings): number => endOf(completions(around));

const ceased: Rule = (sighting, around) =>
  sighting.subscriber === NOBODY &&
  sighting.end > 0 &&
  sighting.end < around.once(lastCompletion, undefined) &&
  !isLastWord(sighting) &&
  'it had ceased before later procedures completed';

const stops = (around: Surroundings): Timeline =>
  new Timeline(
    [...around.of('left'), ...around.of('association-ended')].flatMap(({ start, end }) =>
      [start, end].map((time) => ({ start: time && time - 1, end: time + STOPPING_SECONDS })),
    ),
  );

const whileStopping: Rule = ({ end }, around) =>
  around.once(stops, undefined).overlaps({ start: end, end }, 0) && 'it came while elements were being stopped';

const notAnError: Rule = ({ what: { signal } }) => !ERRORS.includes(signal) && 'nobody is seen to need it afterwards';

const ERROR_RULES: readonly Rule[] = [notAnError, wentOnToComplete, ceased, whileStopping];

export interface Accounted extends Judgement {
  /** The errors that nothing shows to be harmless, and that are too slight to raise an incident. */
  readonly unexplained: readonly Sighting[];
}

/** Judges the clues in logs that lie far from every alarm. */
export function accountForErrors(judgement: Judgement, sightings: readonly Sighting[], roster: Roster): Accounted {
  const trouble = new Timeline([...judgement.alarms]);
  const strays = sightings.filter(
    (each) =>
      each.what.source === 'log' &&
      SIGNALS[each.what.signal] !== 'context' &&
      !isLostGnb(each.what) &&
      !judgement.alarms.has(each) &&
      !judgement.excused.has(each) &&
      !trouble.overlaps(each, NEAR_SECONDS),
  );
  if (strays.length === 0) return { ...judgement, unexplained: [] };
  const excused = new Map(judgement.excused);
  const around = new Surroundings(sightings, strays, roster, excused);
  const left: Sighting[] = [];
  const since = sinceLastTrouble([...judgement.alarms], around);
  for (const stray of strays) {
    const reason = stray.start < since ? 'nothing failed around that time' : firstReason(ERROR_RULES, stray, around);
    if (reason) excused.set(stray, reason);
    else left.push(stray);
  }
  const isGrave = left.some((each) => weighs(each, around));
  const raised = isGrave ? left.filter(({ what }) => what.reporter !== null) : [];
  return { alarms: new Set([...judgement.alarms, ...raised]), excused, unexplained: isGrave ? [] : left };
}

/** Beside a known fault, an error counts only once that fault is long over, and the network has been seen to work. */
function sinceLastTrouble(alarms: readonly Sighting[], around: Surroundings): number {
  if (alarms.length === 0) return 0;
  const worked = startOf(completions(around).filter(({ start }) => start > endOf(alarms)));
  return Math.max(worked, endOf(alarms) + EPISODE_GAP_SECONDS);
}

/** It is an element's own, and it names a subscriber, goes on and on, or is all that there is to see. */
function weighs({ what, subscriber, count }: Sighting, around: Surroundings): boolean {
  const nothingWorks = around.once(lastCompletion, undefined) === 0;
  return what.reporter !== null && (subscriber !== NOBODY || count >= PERSISTENT || nothingWorks);
}
