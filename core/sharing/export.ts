// An incident as one file: a `.dispatch` to replay, or an HTML page for a ticket.
import * as z from 'zod';
import { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { maskPlanOf } from '../incident/masking';
import { viewOf } from '../incident/view';
import { writeWhole } from '../incident/whole-files';
import { PACK } from './jobs';

/** A name that ends in `.html` gets the report. */
export async function exportIncident(desk: Desk, id: string, path: string, masked: boolean): Promise<void> {
  const file = CaseFile.open(desk, id);
  file.need('diagnosis');
  const bytes = await desk.work(PACK, {
    incident: viewOf(file),
    exhibits: unparsed(file, 'exhibits'),
    members: unparsed(file, 'members'),
    mask: masked ? maskPlanOf(file) : null,
    form: /\.html?$/i.test(path) ? 'report' : 'replay',
    time: desk.now(),
  });
  await writeWhole(desk, path, bytes);
}

/** These two can be large, so the job is left to parse them. */
function unparsed({ desk, id }: CaseFile, stage: 'exhibits' | 'members'): string | undefined {
  const query = 'SELECT data FROM checkpoints WHERE incident_id = ? AND stage = ?';
  return desk.store.rows(z.object({ data: z.string() }), query, id, stage)[0]?.data;
}
