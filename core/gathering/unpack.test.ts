import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { expect, it } from 'vitest';
import { testDesk } from '../../e2e/support/desk';
import { saved } from '../../e2e/support/packets';
import { recording } from '../../e2e/support/recordings';
import { scratch } from '../../e2e/support/scratch';
import { triage } from '../intake';
import { Unpacker } from './unpack';

const [n4, log] = ['n4.pcap', 'logs/smf.log'].map((name) => readFileSync(recording('n4_upf_timeout', name)));

function tar(members) {
  const archive = pack();
  for (const [header, contents] of members) archive.entry(header, contents);
  archive.finalize();
  return buffer(archive);
}

it('triages a .tar.gz of a capture and a rotated log, and keeps every member inside the incident', async () => {
  const [desk, folder] = [testDesk(), scratch()];
  const bytes = await tar([
    [{ name: './night/', type: 'directory' }],
    [{ name: './night/n4.pcap' }, n4],
    [{ name: '../../../../smf.log.1.gz' }, gzipSync(log)],
    [{ name: 'night/._n4.pcap' }, 'a resource fork'],
    [{ name: 'night/amf.log', type: 'symlink', linkname: recording('n4_upf_timeout', 'logs/amf.log') }],
  ]);
  const { incident } = await triage(desk, { paths: [saved(folder, 'core.tgz', gzipSync(bytes))] });
  const names = ['core.tgz/night/n4.pcap', 'core.tgz/smf.log.1.gz'];
  expect([incident.root_cause.nf, incident.sources.map(({ name }) => name)]).toEqual(['upf', names]);
  const [kept] = readdirSync(join(desk.home, 'evidence'));
  expect(readdirSync(join(desk.home, 'evidence', kept), { recursive: true })).toEqual(expect.arrayContaining(names));
});

it('names a tar that is cut off, and one that unpacks to too much', async () => {
  const [folder, bytes] = [scratch(), await tar([[{ name: 'n4.pcap' }, n4]])];
  await expect(triage(testDesk(), { paths: [saved(folder, 'cut.tar', bytes.subarray(0, 2000))] })).rejects.toThrow(
    /cut\.tar: the tar archive cannot be unpacked/,
  );
  await expect(new Unpacker(folder, 1000).untar(saved(folder, 'whole.tar', bytes))).rejects.toThrow(
    'limit of 1000 bytes',
  );
});
