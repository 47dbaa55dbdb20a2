import { reshape, type Step, type Stored } from '../step';

/** Format 1 called a check passed when `docker compose ps` listed a container that was not serving. */
const NOT_SERVING = /\s\s(exited|restarting|created|dead|paused)\b|\((paused|unhealthy)\)/i;

function resultOfCheck({ text, exit_code, output = '' }: Stored): string {
  if (text.startsWith('The fresh evidence still shows a fault')) return 'failed';
  if (text.startsWith('The fresh evidence is healthy'))
    return text.includes(', but holds no') ? 'inconclusive' : 'passed';
  if (typeof exit_code !== 'number') return 'inconclusive';
  return exit_code !== 0 || (text.includes(' ps --all ') && NOT_SERVING.test(output)) ? 'failed' : 'passed';
}

/** Format 1 said how a command, a check or the incident came out only in the entry's sentence. */
function judge(entry: Stored): void {
  if (entry.kind === 'finished') entry.result = entry.text.startsWith('Succeeded') ? 'passed' : 'failed';
  if (entry.kind === 'checked') entry.result = resultOfCheck(entry);
  if (entry.kind === 'closed') entry.outcome = entry.text.endsWith('unresolved') ? 'unresolved' : 'resolved';
}

export const judgeJournal: Step = {
  database: (database) => reshape(database, 'journal', "data ->> 'kind' IN ('finished', 'checked', 'closed')", judge),
  export: ({ incident }) => incident.journal.forEach(judge),
};
