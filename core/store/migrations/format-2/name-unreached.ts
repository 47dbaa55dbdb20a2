import { reshape, type Step, type Stored } from '../step';

const NOTE = /^Triage went on without the target's state, as (.*)\.$/s;

/** An export keeps the note, since it holds the notes as they are shown. */
function lift(facts: Stored): void {
  const reason = facts.notes.map((note: string) => NOTE.exec(note)?.[1]).find(Boolean);
  if (reason === undefined) return;
  facts.unreached = reason;
  facts.notes = facts.notes.filter((note: string) => !NOTE.test(note));
}

export const nameUnreached: Step = {
  database: (database) => reshape(database, 'checkpoints', "stage = 'facts'", lift),
};
