// What a deleted incident leaves outside its own rows. Its id is noted with the deletion, and crossed off when all is gone.
import { join } from 'node:path';
import * as z from 'zod';
import type { Episode } from '../memory/episode';
import { Settings } from '../store/settings';
import { namesIn, removePath } from '../work/owned-folders';
import { CaseFile } from './case-file';
import type { Desk } from './desk';
import { writeRecord } from './record/record-file';

const deleted = ({ store }: Desk): Settings<true> => new Settings(store, 'deleted', z.literal(true));

/** Call it in the transaction that deletes the incident. Other incidents hold copies of its episode. */
export function markDeleted(desk: Desk, id: string): void {
  deleted(desk).set(id, true);
  const others = <Each extends Episode>(episodes: readonly Each[]): Each[] =>
    episodes.filter(({ incident_id }) => incident_id !== id);
  const recalling = "id IN (SELECT incident_id FROM checkpoints WHERE stage = 'advice' AND instr(data, ?))";
  for (const file of CaseFile.where(desk, recalling, JSON.stringify(id))) {
    const advice = file.need('advice');
    file.save('advice', { ...advice, similar: others(advice.similar), seen_before: others(advice.seen_before) });
    file.set({});
  }
}

export function eraseDeleted(desk: Desk): void {
  const ids = deleted(desk).names();
  if (ids.length === 0) return;
  for (const id of ids) desk.store.atomically(() => removeRecords(desk, id));
  for (const file of CaseFile.where(desk, "record_stale AND status != 'investigating'")) writeRecord(file);
  if (desk.store.emptyLog()) for (const id of ids) deleted(desk).remove(id);
}

/** An event can bring the same id again, and the record is then the new incident's. */
function removeRecords(desk: Desk, id: string): void {
  if (CaseFile.where(desk, 'id = ?', id).length > 0) return;
  const folder = join(desk.home, 'records');
  for (const name of namesIn(folder))
    if (name === `${id}.md` || name.startsWith(`${id}.md.edited-`)) removePath(join(folder, name));
}
