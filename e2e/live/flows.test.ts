// Each subscriber's flow has to hold exactly the frames that tshark finds under its NGAP ids.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cliAt } from '../support/cli';
import { recording, SHARED } from '../support/recordings';
import { scratch } from '../support/scratch';

const REJECTED = 200;

it('gives every one of 200 rejected subscribers the frames that tshark does', async () => {
  const [path, cli] = [join(scratch(), 'n2.pcap'), cliAt(scratch())];
  execFileSync('python3', [join(SHARED, 'tools/make-n2'), path, '500', '7', '0', 'unknown', `${REJECTED}`]);
  const fields = ['frame.number', 'ngap.RAN_UE_NGAP_ID', 'nas_5gs.mm.suci.msin', 'ip.src', 'ip.dst'];
  const args = ['-n', '-r', path, '-Y', 'ngap.RAN_UE_NGAP_ID', '-T', 'fields', '-E', 'occurrence=f'];
  const rows = execFileSync('tshark', [...args, ...fields.flatMap((field) => ['-e', field])], { encoding: 'utf8' })
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
  const connections = Map.groupBy(rows, ([, id, , ...ends]) => `${id} ${ends.sort()}`);
  const expected = new Map(
    [...connections.values()].map((own) => [`imsi-99970${own[0][2]}`, own.map(([frame]) => Number(frame))]),
  );

  const { trace_id, incident } = JSON.parse((await cli('triage', path, '--json')).stdout);
  expect(incident.root_cause.affected_supis).toHaveLength(REJECTED);
  for (const supi of incident.root_cause.affected_supis) {
    const flow = JSON.parse((await cli('flow', trace_id, supi, '--json')).stdout);
    expect(
      flow.map(({ frame }) => frame),
      supi,
    ).toEqual(expected.get(supi));
    expect(flow[1].name).toContain('Registration reject');
  }
});

it('finds a dead AMF in a capture that editcap has cut every five seconds', async () => {
  const folder = scratch();
  execFileSync('editcap', ['-i', '5', recording('registration_timeout', 'n2.pcap'), join(folder, 'n2.pcap')]);
  const { incident } = JSON.parse((await cliAt(scratch())('triage', folder, '--json')).stdout);
  expect(incident.sources.length).toBeGreaterThan(2);
  expect(incident.root_cause.nf).toBe('amf');
});
