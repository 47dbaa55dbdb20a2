// Scores the model-led investigator on its own answer, whether or not that would have led.
import * as z from 'zod';
import { chatWith, needModel } from '../consulting/consultation';
import { consult } from '../consulting/second-opinion';
import { askFor, UNTRUSTED } from '../diagnosis/model/chat';
import { causeOf, type Exchange, tokensOf } from '../diagnosis/model/opinion';
import { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { maskOf } from '../incident/masking';
import { published } from '../incident/published';
import { type Incident, viewOf } from '../incident/view';
import type { Answered } from './score';
import type { Truth } from './truth';

const JUDGE_SECONDS = 120;
const JUDGE = `You judge a diagnosis of a 5G core against what really happened. It is correct if it names the same element and the same kind of fault. ${UNTRUSTED}
Reply with JSON: {"correct":true or false}`;

export async function modelsAnswer(
  desk: Desk,
  builtIn: Incident,
): Promise<{ answered: Answered; tokens: number; failure?: string }> {
  await consult(desk, builtIn.incident_id);
  const after = viewOf(CaseFile.open(desk, builtIn.incident_id));
  const { claim, picks = [], exchanges = [], status, notes = [] } = after.opinion ?? {};
  const root_cause = claim && builtIn.root_cause ? causeOf(claim, builtIn.root_cause, after) : null;
  const own = { ...after, root_cause, other_causes: [], proposal: picks[0] ?? null, next_proposals: [] };
  return {
    answered: published(desk, own),
    tokens: tokensOf(exchanges).total,
    ...(status === 'failed' && { failure: notes.at(-1) }),
  };
}

/** Whether another model finds that the sentence tells what happened. */
export async function judged(
  desk: Desk,
  judge: string,
  id: string,
  summary: string,
  { faulty_nf, injected, root_cause }: Truth,
): Promise<{ correct: boolean; tokens: number }> {
  const exchanges: Exchange[] = [];
  const patience = { signal: new AbortController().signal, deadline: Date.now() + JUDGE_SECONDS * 1000, retries: 10 };
  const chat = chatWith({ ...needModel(desk), model: judge }, maskOf(CaseFile.open(desk, id)), patience, exchanges);
  const content = `What happened, at the ${faulty_nf}: ${injected ?? root_cause ?? ''}\nThe diagnosis: ${summary}`;
  const { correct } = await askFor(
    chat,
    {
      purpose: 'judge',
      messages: [
        { role: 'system', content: JUDGE },
        { role: 'user', content },
      ],
      mostTokens: 600,
    },
    z.object({ correct: z.boolean() }),
  );
  return { correct, tokens: tokensOf(exchanges).total };
}
