import { describe, expect, it, vi } from 'vitest';
import { addRadkitRouter, splunk } from '../../e2e/support/alerts';
import { deskWithLab, testDesk } from '../../e2e/support/desk';
import { scriptedModel } from '../../e2e/support/model';
import { saved } from '../../e2e/support/packets';
import { cancelModel } from '../consulting/cancelling';
import { close } from '../decisions/closing';
import { approve, reject } from '../decisions/gate';
import { CaseFile } from '../incident/case-file';
import { viewOf } from '../incident/view';
import { followUp } from '../intake';
import { seeThrough } from './alert-work';
import { acceptText } from './alerts';

const posted = (desk, body = splunk()) => acceptText(desk, JSON.stringify(body))[0];
const investigated = async (desk, id = posted(desk).incident_id) => {
  const file = CaseFile.open(desk, id);
  await seeThrough(file);
  return viewOf(file);
};

describe('a repeat from Splunk', () => {
  it('folds into an escalated incident until that is closed', async () => {
    const desk = testDesk();
    const { incident_id: id, status } = await investigated(desk);
    expect([status, posted(desk), posted(desk)]).toMatchObject([
      'escalated',
      { incident_id: id, folded: true },
      { incident_id: id, folded: true },
    ]);
    close(desk, id, 'resolved');
    const next = await investigated(desk);
    expect([next.follows, posted(desk).incident_id]).toEqual([id, next.incident_id]);
  });

  it.each([
    ['failed', true],
    ['execution-failed', true],
    ['interrupted', true],
    ['approved-executed', false],
    ['recovered', false],
    ['rejected', false],
  ])('of an incident that is %s folds: %s', (status, folded) => {
    const desk = testDesk();
    CaseFile.open(desk, posted(desk).incident_id).set({ status });
    expect(posted(desk).folded).toBe(folded);
  });

  it('with no workflow folds whatever its row now says, and the journal keeps that', async () => {
    const desk = testDesk();
    const alert = (failed, device_name = 'core-1') =>
      splunk({ alert_def_id: 'AD900001', device_name, failed, _time: failed });
    const { incident_id: id, status } = await investigated(desk, posted(desk, alert('412')).incident_id);
    expect([status, posted(desk, alert('415')), posted(desk, alert('415', 'core-2')).folded]).toMatchObject([
      'escalated',
      { incident_id: id, folded: true },
      false,
    ]);
    expect(CaseFile.open(desk, id).journal.at(-1).text).toBe('The alert was repeated, now with failed="415"');
  });

  it('is new after a workflow was denied', async () => {
    const desk = testDesk();
    addRadkitRouter(desk);
    reject(desk, (await investigated(desk)).incident_id);
    expect(posted(desk).folded).toBe(false);
  });
});

it('withholds a router fix that left the fault unresolved, until a person follows that up', async () => {
  const desk = testDesk();
  const router = addRadkitRouter(desk);
  const { incident_id: id } = await investigated(desk);
  await approve(desk, id, { execute: true });
  // The workflow's wait before it verifies is not what is tested.
  CaseFile.open(desk, id).set({ status: 'escalated' });
  close(desk, id, 'unresolved');
  saved(router.folder, 'shutdown', '');
  const second = await investigated(desk);
  expect(second).toMatchObject({
    status: 'escalated',
    proposal: null,
    root_cause: { summary: expect.stringContaining(`already tried in ${id}`) },
  });
  expect(posted(desk)).toMatchObject({ incident_id: second.incident_id, folded: true });
  expect((await followUp(desk, second.incident_id)).proposal).toMatchObject({
    action: 'config_cli',
    justification: expect.stringContaining(`already tried in ${id}`),
  });
});

it('lets another process cancel the model that an alert set going', async () => {
  const [{ desk }, model] = [deskWithLab(), await scriptedModel(() => new Promise(() => {}))];
  const { incident_id: id } = posted(desk, splunk({ alert_def_id: 'AD900001', device_name: 'lab' }));
  const work = investigated(model.on(desk), id);
  await vi.waitFor(() => expect(model.asked).toHaveLength(1), 10_000);
  cancelModel(testDesk(desk.home), id);
  expect(await work).toMatchObject({
    status: 'pending',
    opinion: { status: 'cancelled', notes: ['It was cancelled.'] },
  });
});
