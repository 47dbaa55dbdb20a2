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
  const later = starts.filter((start, at) => {
    const before = starts.findLast(({ topic }, place) => place < at && topic.writer === start.topic.writer);
    // A program says in more than one line that it starts.
    return before !== undefined && start.time - before.time > 1;
  });
  if (later.length === 0) return [];

  const [underSmf, withSmf] = [new Set<Statement>(), new Set<Statement>()];
  statements.each((statement) => {
    const { id, phrase } = statement.topic;
    for (const start of reporters[id] === 'smf' ? later : []) {
      const since = timeOf(statement) - timeOf(start);
      const isOwnLife = phrase.signal === 'left' || phrase.signal === 'started';
      if (isOwnLife && Math.abs(since) < TOGETHER_SECONDS) withSmf.add(start);
      else if (since > 0 && since < TOGETHER_SECONDS) underSmf.add(start);
    }
  });
  return [...underSmf.difference(withSmf)];
}
