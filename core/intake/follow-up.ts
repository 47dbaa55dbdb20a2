import { seeThrough } from '../alerts/alert-work';
import { raiseAlert } from '../alerts/alerts';
import { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { newIncidentId } from '../incident/event';
import { advance } from '../incident/pipeline';
import { writeRecord } from '../incident/record/record-file';
import { withState } from '../incident/survey';
import { targetNamed } from '../incident/targets';
import { type Incident, viewOf } from '../incident/view';
import { MANUAL } from '../remediation/targets/manual';
import { Alert } from '../workflows/alert';
import { raise } from './raising';

/** A new incident on the stored evidence of another, with a fresh proposal. */
export async function followUp(desk: Desk, id: string, target?: string): Promise<Incident> {
  const earlier = CaseFile.open(desk, id);
  const { data: alert } = Alert.safeParse(earlier.need('event').alert);
  const isOfAlert = alert && (earlier.load('workflow') || !earlier.load('diagnosis'));
  const file = await (isOfAlert
    ? alertAgain(earlier, alert, target)
    : judgeAgain(earlier, target ?? earlier.row.target));
  writeRecord(earlier);
  return viewOf(file);
}

async function alertAgain({ desk, id }: CaseFile, alert: Alert, target: string | undefined): Promise<CaseFile> {
  const named = target && target !== MANUAL ? targetNamed(desk, target).name : undefined;
  const file = raiseAlert(desk, alert, { follows: id, target: named });
  await seeThrough(file);
  return file;
}

async function judgeAgain(earlier: CaseFile, target: string): Promise<CaseFile> {
  const { desk } = earlier;
  const before = earlier.need('facts');
  const facts = await withState(desk, targetNamed(desk, target), {
    ...before,
    evidence: before.evidence.filter(({ signal }) => signal !== 'extracted'),
  });
  const incident_id = newIncidentId('human');
  const event = { ...earlier.need('event'), incident_id, source: 'human', detected_at: desk.now(), target } as const;
  const file = desk.store.atomically(() => {
    earlier.note({ kind: 'noted', text: `Followed up as ${incident_id}` });
    const [members, exhibits] = [earlier.load('members') ?? [], earlier.load('exhibits') ?? null];
    return raise(desk, event, { facts, members, contents: null, kept: earlier.row.kept, exhibits }, target, earlier.id);
  });
  await advance(file);
  return file;
}
