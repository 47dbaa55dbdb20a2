import { join } from 'node:path';
import { expect, it } from 'vitest';
import { recording, truthOf } from '../../e2e/support/recordings';
import { sm } from '../../e2e/support/scenario';
import { scratch } from '../../e2e/support/scratch';
import { openTrace } from '../browsing/open-trace';
import { flowPage } from '../browsing/pages';
import { rosterPage } from '../browsing/roster';
import { gatherHere } from '../gathering/gather-job';
import { procedurePage } from '../trace/captures/queries/procedures';
import { SESSION } from './procedure';

const NAME = 'n4_upf_timeout';
const { affected_supis, healthy_supis } = truthOf(NAME);

async function traced(paths = ['n2', 'n4', 'sbi'].map((plane) => recording(NAME, `${plane}.pcap`))) {
  const keep = scratch();
  const { kept, exhibits } = await gatherHere({ paths, baseline: null, keep });
  return { indexes: openTrace(join(keep, kept)), exhibits };
}

it('keeps how it went for each subscriber, and each procedure once, with what served it', async () => {
  const { indexes } = await traced();
  const outcomes = Object.fromEntries(
    rosterPage(indexes, { filter: {}, find: '', from: 0, limit: 10 }).items.map(({ name, outcome }) => [name, outcome]),
  );
  expect(outcomes).toEqual({
    [affected_supis[0]]: 'failed',
    [affected_supis[1]]: 'failed',
    [healthy_supis[0]]: 'completed',
  });
  const procedures = procedurePage(indexes.packets, 0, 100);
  expect(procedures).toHaveLength(15);
  expect(procedures[2]).toMatchObject({
    kind: SESSION,
    subscriber: healthy_supis[0],
    outcome: 'completed',
    frame: 17,
    duration_ms: 103.226,
    gnb: { gnb_id: 153 },
    tac: 1,
    slice: { sst: 1 },
    dnn: 'internet',
  });
  expect(procedures[2].served_by.map(({ nf }) => nf)).toEqual(['amf', 'upf', 'smf', 'udm', 'pcf']);
  expect(procedures[5]).toMatchObject({ outcome: 'rejected', cause: sm(38), frame: 37, duration_ms: 7524.294 });
});

it('keeps every message of a subscriber, with its ends and what came of it', async () => {
  const { indexes, exhibits } = await traced();
  const { steps } = flowPage(indexes, { subscriber: affected_supis[1], withLines: false });
  const at = (file, frame) => {
    const { from, to, mark, label } = steps.find((step) => step.file === file && step.frame === frame);
    return [from, to, mark, label];
  };
  expect([steps[0].frame, steps.length]).toEqual([29, 113]);
  expect([at('n2.pcap', 29), at('n2.pcap', 35), at('n4.pcap', 13), at('n4.pcap', 16), at('n2.pcap', 51)]).toEqual([
    ['gnb', 'amf', 'request', 'Registration request'],
    ['gnb', 'amf', 'answer', 'InitialContextSetupResponse'],
    ['smf', 'upf', 'unanswered', 'Session Establishment Request'],
    ['smf', 'upf', 'unanswered', 'Session Establishment Request'],
    ['amf', 'gnb', 'refusal', 'PDU session establishment reject (cause 38)'],
  ]);
  expect(at('sbi.pcap', 1012)).toEqual(['smf', 'amf', 'refusal', expect.stringMatching(/^POST n1-n2-messages.*38/)]);
  expect(exhibits.sbi_ports).toEqual([7777]);
  expect(
    exhibits.ladders.map(({ subscriber, failed, omitted, identities }) => [
      subscriber,
      failed,
      omitted,
      identities.length,
    ]),
  ).toEqual([
    [affected_supis[1], true, 0, 2],
    [affected_supis[0], true, 0, 2],
    [healthy_supis[0], false, 0, 2],
  ]);
});

it('marks only the request as unanswered, of two messages in one frame', async () => {
  const { indexes } = await traced([recording('pdu_session_rsp_timeout', 'all.pcapng')]);
  const marks = truthOf('pdu_session_rsp_timeout')
    .affected_supis.flatMap((subscriber) => flowPage(indexes, { subscriber, withLines: false }).steps)
    .filter(({ frame }) => frame === 849)
    .map(({ label, mark }) => [label, mark]);
  expect(marks).toEqual([
    ['Registration complete', 'request'],
    ['PDU session establishment request', 'unanswered'],
  ]);
});
