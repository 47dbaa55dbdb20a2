// What earlier incidents say about the change that a workflow has reached.

import { CaseFile } from '../incident/case-file';
import { triedInVain } from '../incident/memory';
import type { Choice } from '../remediation/proposal';

/** A workflow's step cannot be chosen by hand, so following up the incident that withheld it is how a person insists. */
function isInsistedOn({ desk, row }: CaseFile): boolean {
  const [earlier] = CaseFile.where(desk, "id = ? AND status = 'escalated'", row.follows);
  return (earlier?.load('advice')?.refusals.length ?? 0) > 0;
}

/** A `refusal` is stored with the incident, and ends the workflow. `history` goes on the end of the justification. */
export function consultMemory(file: CaseFile, choice: Choice): { refusal?: string; history: string } {
  const failed = triedInVain(file, choice);
  if (!failed) return { history: '' };
  const tried = `This change was already tried in ${failed.incident_id}, and left it unresolved`;
  if (isInsistedOn(file)) return { history: ` ${tried}.` };
  const refusal = `${tried}, so it is not offered again. To try it all the same, follow this incident up.`;
  file.save('advice', { ...file.need('advice'), refusals: [refusal] });
  return { refusal, history: '' };
}
