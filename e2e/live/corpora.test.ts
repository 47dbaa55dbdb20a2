// Other people's labs and whole sites, which are read where they lie.
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, it } from 'vitest';
import { evaluate } from '../../core/eval/evaluate';
import { followCaptures } from '../../core/flows/flows';
import { gatherHere } from '../../core/gathering/gather-job';
import { ROOT, SHARED } from '../support/recordings';

it.each(['field', 'site'])('gives no harmful answer on the %s corpus', async (name) => {
  const { cases } = await evaluate(join(SHARED, 'corpus', name), ROOT, gatherHere);
  expect(cases.length).toBeGreaterThan(20);
  expect(cases.filter(({ harms }) => harms.length > 0)).toEqual([]);
});

it.each(['up_healthy/n3.pcap', 'gnb_advertise_wrong/all.pcapng'])('counts each tunnel of %s as tshark does', (name) => {
  const path = join(SHARED, 'corpus/site', name);
  const fields = ['-T', 'fields', '-E', 'occurrence=f', '-e', 'ip.dst', '-e', 'gtp.teid'];
  const { stdout } = execaSync('tshark', ['-r', path, '-Y', 'gtp.message == 255 && ip.proto#1 == 17', ...fields]);
  const theirs = Map.groupBy(stdout.split('\n'), (line) => line.replace(/0x.*/, Number));
  const ours = followCaptures([{ name, path }]).read[0].carried.tunnels;
  expect(ours.length).toBeGreaterThan(4);
  expect(Object.fromEntries(ours.map(({ to, teid, packets }) => [`${to}\t${teid}`, packets]))).toEqual(
    Object.fromEntries([...theirs].map(([tunnel, { length }]) => [tunnel, length])),
  );
});
