// Tells a Webex room what happens, and takes its approvers' clicks to the gate. With Webex down, an incident waits.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { type Click, Webex, type WebexAccess, WebexError } from '../connectors/webex';
import { approve, reject } from '../decisions/gate';
import { DispatchError } from '../errors';
import { CaseFile, waitingIn } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { withLease } from '../incident/leases';
import { maskedId, maskFor, maskOf } from '../incident/masking';
import { plain } from '../incident/record/markdown';
import { JournalEntry } from '../incident/states';
import { Settings } from '../store/settings';
import { json } from '../store/store';
import { hashOnCard, incidentOnCard, KEYWORD, messagesFor } from './chat-messages';

const LOOK_EVERY_MS = 300;
const RETRY_SECONDS = 3;

const Decision = z.object({
  callback_keyword: z.literal(KEYWORD),
  incident_id: z.string(),
  proposal_hash: z.string(),
  decision: z.enum(['APPROVED', 'DENIED']),
});
const Entry = z.object({ id: z.int(), incident_id: z.string(), data: json(JournalEntry) });

async function decide(
  desk: Desk,
  webex: Webex,
  { personId, roomId, inputs }: Click,
  onProblem: (error: unknown) => void,
): Promise<void> {
  const { data } = Decision.safeParse(inputs);
  if (!data || roomId !== webex.access.room) return;
  const { incident_id, proposal_hash, decision } = data;
  const approver = await webex.approver(personId);
  const file = incidentOnCard(desk, incident_id);
  const id = file?.id ?? incident_id;
  const mask = maskFor(desk, { own: [approver ?? ''] });
  const answer = (text: string): Promise<void> =>
    webex.post(plain(`${maskedId(mask, id)}: ${mask.text(text)}`)).catch(onProblem);
  if (!approver) return answer('That click does not count, as it is not from an approver.');
  const theirs = { ...desk, actor: `${approver} (Webex)` };
  let isTaken = false;
  const onTaken = (): void => {
    isTaken = true;
    void answer(`Accepted: ${decision.toLowerCase()} by ${approver}.`);
  };
  try {
    const [waiting] = file?.row.status === 'pending' ? waitingIn(file.proposals) : [];
    if (!file || !waiting || hashOnCard(waiting.proposal, maskOf(file)) !== proposal_hash)
      return answer('That proposal is already decided, or has been replaced.');
    const { hash } = waiting.proposal;
    if (decision === 'APPROVED') await approve(theirs, id, { hash, execute: true, onTaken });
    else {
      reject(theirs, id, { hash });
      onTaken();
    }
  } catch (error) {
    if (isTaken || !(error instanceof DispatchError)) throw error;
    await answer(error.message);
  }
}

/** The journal is the outbox: what could not be posted is posted later, in order. */
async function tell(desk: Desk, webex: Webex, signal: AbortSignal, onProblem: (error: unknown) => void): Promise<void> {
  const cursors = new Settings(desk.store, 'chat', z.int());
  while (!signal.aborted) {
    let pause = LOOK_EVERY_MS;
    try {
      for (const { id, incident_id, data } of desk.store.rows(
        Entry,
        'SELECT * FROM journal WHERE id > ? ORDER BY id LIMIT 100',
        cursors.get('told'),
      )) {
        const [file] = CaseFile.where(desk, 'id = ?', incident_id);
        for (const { markdown, card } of file ? messagesFor(file, data) : []) {
          // A message that Webex will never take must not hold up those behind it.
          await webex
            .post(markdown, card)
            .catch((error) =>
              error instanceof WebexError && [400, 413].includes(error.status)
                ? onProblem(error)
                : Promise.reject(error),
            );
        }
        cursors.set('told', id);
      }
    } catch (error) {
      if (!signal.aborted) onProblem(error);
      pause = Math.max(RETRY_SECONDS, error instanceof WebexError ? error.retryAfterSeconds : 0) * 1000;
    }
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
}

/** Until `signal`. Of the processes on one data folder, one speaks at a time. */
export async function serveChat(
  desk: Desk,
  access: WebexAccess,
  signal: AbortSignal,
  onProblem: (error: unknown) => void,
): Promise<void> {
  const [webex, cursors] = [new Webex(access, signal), new Settings(desk.store, 'chat', z.int())];
  // The room is not told the history from before it was set up.
  if (cursors.get('told') === undefined)
    cursors.set('told', desk.store.rows(Entry, 'SELECT * FROM journal ORDER BY id DESC LIMIT 1')[0]?.id ?? 0);
  const speak = async (): Promise<void> => {
    await Promise.all([
      tell(desk, webex, signal, onProblem),
      webex.listen((click) => decide(desk, webex, click, onProblem), onProblem),
    ]);
  };
  while (!signal.aborted && !(await withLease(desk, 'chat', speak)))
    await sleep(RETRY_SECONDS * 1000, undefined, { signal }).catch(() => {});
}
