// An incident's dealings with episodes and runbooks.
import { join } from 'node:path';
import * as z from 'zod';
import { DRAFTS } from '../memory/drafts';
import { Episode, signatureOf } from '../memory/episode';
import { readShelf, type Shelf } from '../memory/runbook';
import type { CaseFile } from './case-file';
import type { Desk } from './desk';
import { wasDecided, wasExecuted } from './states';

/** Newest first. */
export function listEpisodes({ store }: Desk): Episode[] {
  return store.documents(
    Episode,
    'SELECT data FROM episodes JOIN (SELECT max(id) AS id, min(id) AS first FROM episodes GROUP BY incident_id) USING (id) ORDER BY first DESC',
  );
}

/** Appends what the incident has come to. Call it in the transaction of each decision, and of the closing. */
export function remember(file: CaseFile): void {
  const { status, target, outcome, outcome_evidence } = file.row;
  const { root_cause } = file.load('diagnosis') ?? {};
  if (!root_cause) return;
  const own = file.proposals.filter(({ cause }) => cause === 0);
  const decided = own.find(({ state }) => wasExecuted(state)) ?? own.find(({ state }) => wasDecided(state));
  const { store, now } = file.desk;
  const [first] = store.documents(
    z.object({ created_at: z.number() }),
    'SELECT data FROM episodes WHERE incident_id = ? ORDER BY id LIMIT 1',
    file.id,
  );
  const episode: Episode = {
    incident_id: file.id,
    ...signatureOf(root_cause, file.need('facts'), target),
    action: decided?.proposal.action ?? null,
    args: decided?.proposal.args ?? {},
    narrative: root_cause.summary,
    justification: decided?.proposal.justification ?? null,
    decision: decided?.state ?? status,
    outcome,
    outcome_evidence,
    created_at: first?.created_at ?? now(),
  };
  store.change('INSERT INTO episodes (incident_id, data) VALUES (?, ?)', file.id, JSON.stringify(episode));
}

export function ownRunbooks({ home }: Desk): string {
  return join(home, 'runbooks');
}

export function runbookShelves(desk: Desk): Record<'shipped' | 'operator' | 'draft', Shelf> {
  return {
    shipped: readShelf(desk.shippedRunbooks, 'shipped'),
    operator: readShelf(ownRunbooks(desk), 'operator'),
    draft: readShelf(join(ownRunbooks(desk), DRAFTS), 'draft'),
  };
}
