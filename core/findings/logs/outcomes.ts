// How it went for each subscriber that the logs name, for the trace's list of them.
import { codeOf } from '../../logs/identities';
import type { Logs } from '../../logs/reader';
import { OUTCOMES } from '../../trace/captures/layout';
import type { Members } from '../facts';

const [COMPLETED, FAILED] = [OUTCOMES.indexOf('completed'), OUTCOMES.indexOf('failed')];

/** A place in `OUTCOMES` for each identity, from number 1. `members` suffered, even if no line says that they failed. */
export function outcomesIn({ statements, identities }: Logs, members: Members): Uint8Array {
  const outcomes = new Uint8Array(identities.size + 1);
  if (identities.size === 0) return outcomes.subarray(1);
  const told = statements.topics.map(({ phrase }) => (OUTCOMES as readonly string[]).indexOf(phrase.signal));
  statements.each(({ subscriber, topic }) => {
    if (told[topic.id] === FAILED) outcomes[subscriber] = FAILED;
    else if (told[topic.id] === COMPLETED) outcomes[subscriber] ||= COMPLETED;
  });
  for (const names of members) for (const name of names.split('\n')) outcomes[identities.find(codeOf(name))] = FAILED;
  return outcomes.subarray(1);
}
