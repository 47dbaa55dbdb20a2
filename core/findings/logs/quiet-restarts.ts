// A UPF that starts anew under a running SMF has lost every session (TS 23.527, clause 4.3). Some SMFs do not say so.
import { reporterOf, type Statement, type Statements } from '../../logs/statements';

/** Elements that are started together have all begun within this. */
const TOGETHER_SECONDS = 30;
const MOST_STARTS = 50;

/** The lines with which a UPF begins a run that is not its first, while an SMF runs on. */
export function quietRestartsIn(statements: Statements, timeOf: (each: Statement) => number): Statement[] {
  const { topics } = statements;
  const reporters = topics.map(reporterOf);
  const isTold = topics.some(({ phrase }) => phrase.signal === 'restarted');
  if (isTold || !topics.some(({ phrase }, id) => phrase.signal === 'started' && reporters[id] === 'upf')) return [];

  const starts: Statement[] = [];
  statements.each((statement) => {
    const { id, phrase } = statement.topic;
    if (phrase.signal !== 'started' || reporters[id] !== 'upf' || statement.time === 0) return;
    if (starts.push({ ...statement }) > MOST_STARTS) starts.shift();
  });
  /** For each start but a first, the seconds since the one before. */
  const runs = new Map<Statement, number>();
  for (const [at, start] of starts.entries()) {
    const before = starts.slice(0, at).findLast(({ topic }) => topic.writer === start.topic.writer);
    // A program says in more than one line that it starts.
    if (before && start.time - before.time > 1) runs.set(start, start.time - before.time);
  }
  if (runs.size === 0) return [];

  const [underSmf, withSmf] = [new Set<Statement>(), new Set<Statement>()];
  statements.each((statement) => {
    const { id, phrase } = statement.topic;
    for (const [start, run] of reporters[id] === 'smf' ? runs : []) {
      const since = timeOf(statement) - timeOf(start);
      const isOwnLife = phrase.signal === 'left' || phrase.signal === 'started';
      // An SMF that started nearer to the UPF's previous start belongs to that one.
      const isTogether = Math.abs(since) < TOGETHER_SECONDS && -since < run / 2;
      if (isOwnLife && isTogether) withSmf.add(start);
      else if (since > 0 && since < TOGETHER_SECONDS) underSmf.add(start);
    }
  });
  return [...underSmf.difference(withSmf)];
}
