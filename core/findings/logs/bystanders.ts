// A month of log tells of millions of subscribers for whom all went well, hours away from any trouble. No rule asks
// about one of those, so they are only counted.
import { SIGNALS, type Signal } from '../../flows/signal';
import { EPISODE_GAP_SECONDS } from '../../logs/clock';
import { codeOf } from '../../logs/identities';
import type { Logs } from '../../logs/reader';
import type { Statement } from '../../logs/statements';
import type { Roster } from '../sighting';
import type { Span } from '../spans';

/** Times are compared by the episode-long period in which they lie. Evidence reaches one gap from an alarm's end. */
const PERIODS_NEAR = [-2, -1, 0, 1, 2];
/** A capture with a damaged clock can span centuries. */
const MOST_PERIODS = 100_000;
const periodOf = (time: number): number => Math.floor(time / EPISODE_GAP_SECONDS);

const CLUES_THAT_MAY_ALARM: readonly Signal[] = ['error', 'error-response', 'ue-protocol', 'association-ended'];
const mayAlarm = (signal: Signal): boolean => SIGNALS[signal] === 'symptom' || CLUES_THAT_MAY_ALARM.includes(signal);

/** What the captures hold. Any of it may turn out to be trouble. */
export interface Captured {
  readonly subscribers: Roster;
  readonly spans: readonly Span[];
}

export interface Bystanders {
  /** By a number in `Identities`. */
  has(identity: number): boolean;
  /** How many of them statements name by SUPI. */
  readonly supis: number;
}

export function bystandersIn(logs: Logs, timeOf: (statement: Statement) => number, captured: Captured): Bystanders {
  const { statements, identities } = logs;
  const [isNamed, matters] = [new Uint8Array(identities.size + 1), new Uint8Array(identities.size + 1)];
  if (identities.size === 0) return { has: () => false, supis: 0 };

  const troubled = new Set<number>();
  for (const { start, end } of captured.spans)
    for (let period = periodOf(start); period <= periodOf(end) && troubled.size < MOST_PERIODS; period++)
      troubled.add(period);
  const kinds = statements.topics.map(({ phrase: { signal, step } }) => ({
    isStep: step !== undefined,
    mayAlarm: mayAlarm(signal),
    isRoutine: SIGNALS[signal] === 'context',
    // Whether anything worked, and from when until when, is asked of everybody.
    first: { time: Infinity, subscriber: 0 },
    last: { time: -Infinity, subscriber: 0 },
  }));
  statements.each((statement) => {
    const [{ subscriber }, time] = [statement, timeOf(statement)];
    const kind = kinds[statement.topic.id] as (typeof kinds)[number];
    if (kind.isStep) return;
    isNamed[subscriber] = 1;
    if (kind.mayAlarm) troubled.add(periodOf(time));
    if (!kind.isRoutine) matters[subscriber] = 1;
    if (time < kind.first.time) Object.assign(kind.first, { time, subscriber });
    if (time >= kind.last.time) {
      kind.last.time = time;
      kind.last.subscriber = subscriber;
    }
  });
  // Trouble that has no time may have been at any.
  if (troubled.has(0) || troubled.size >= MOST_PERIODS) return { has: () => false, supis: 0 };

  const near = new Set([0, ...[...troubled].flatMap((period) => PERIODS_NEAR.map((by) => period + by))]);
  statements.each((statement) => {
    if (near.has(periodOf(timeOf(statement)))) matters[statement.subscriber] = 1;
  });
  for (const { first, last } of kinds) matters[first.subscriber] = matters[last.subscriber] = 1;
  for (let subscriber = 0; subscriber < captured.subscribers.size; subscriber++)
    matters[identities.find(codeOf(captured.subscribers.nameOf(subscriber)))] = 1;
  matters[0] = 1;

  let supis = 0;
  for (let identity = 1; identity <= identities.size; identity++) {
    const code = identities.codeAt(identity);
    // A SUCI that a capture reveals is of one of its subscribers.
    if (identities.find(code) !== identity) matters[identity] = 1;
    if (isNamed[identity] && !matters[identity] && code > 0) supis++;
  }
  return { has: (identity) => matters[identity] === 0, supis };
}
