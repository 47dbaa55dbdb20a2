// Input past each stated limit is refused clearly, by a process that cannot have more than 1 GiB of data.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { LIMITS } from '../core/capture/limits';
import { BIN, environment, NODE } from './support/cli';
import { hex, pcap, saved, withTransport } from './support/packets';
import { recording } from './support/recordings';
import { scratch } from './support/scratch';

const capture = readFileSync(recording('golden', 'n2.pcap'));
const sparse = (folder, name, head, size) => {
  truncateSync(saved(folder, name, head), size);
  return join(folder, name);
};

/** Thousands of connections, each with a segment that waits behind a hole which is never filled. */
function unfinishedStreams(folder) {
  const path = saved(folder, 'holes.pcap', pcap([]));
  const ip = { time: 1e9, bytes: hex('4500 0000 0000 0000 4006 0000 0a000001 0a000002') };
  const segment = (port, sequence, payload) => {
    const header = hex('0000 1f40 00000000 00000000 5008 ffff 0000 0000');
    header.writeUInt16BE(port, 0);
    header.writeUInt32BE(sequence, 4);
    return withTransport(ip, Buffer.concat([header, payload]));
  };
  for (let port = 10_000; port < 10_000 + LIMITS.reassemblyBytes / 60_000 + 10; port++)
    appendFileSync(
      path,
      pcap([
        segment(port, 0, Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n')),
        segment(port, 1000, Buffer.alloc(60_000)),
      ]).subarray(24),
    );
  return path;
}

function zipThatClaimsTooMuch(folder) {
  const zip = Buffer.from(zipSync(Object.fromEntries([1, 2, 3, 4, 5].map((at) => [`${at}.pcap`, capture]))));
  for (let at = zip.indexOf('PK\x01\x02'); at !== -1; at = zip.indexOf('PK\x01\x02', at + 1))
    zip.writeUInt32LE(0xfffffff0, at + 24);
  return saved(folder, 'bomb.zip', zip);
}

function crowdedFolder(folder) {
  mkdirSync(join(folder, 'many'));
  for (let at = 0; at <= LIMITS.files; at++) saved(folder, `many/${at}.log`, 'a line\n');
  return join(folder, 'many');
}

it.runIf(process.platform === 'linux').each([
  [
    'file size',
    'triage',
    (folder) => sparse(folder, 'huge.pcap', capture, LIMITS.fileBytes + 1),
    /huge\.pcap: .*limit of 64 GiB/,
  ],
  ['unpacked size', 'triage', zipThatClaimsTooMuch, /bomb\.zip: .*limit of 16 GiB/],
  [
    'nesting',
    'triage',
    (folder) => saved(folder, 'deep.gz', gzipSync(gzipSync(gzipSync(gzipSync(capture))))),
    /deep\.gz: .*nested more than 3 deep/,
  ],
  ['reassembly', 'triage', unfinishedStreams, /holes\.pcap, frame \d+: .*256 MiB/],
  ['the number of files', 'triage', crowdedFolder, /limit of 10000 files/],
  [
    'the size of an event',
    'handle',
    (folder) => sparse(folder, 'event.json', '{', LIMITS.documentBytes + 1),
    /event\.json: .*limit of 16 MiB/,
  ],
  [
    'the size of an export',
    'replay',
    (folder) => sparse(folder, 'x.dispatch', 'PK', LIMITS.exportBytes + 1),
    /x\.dispatch: .*limit of 256 MiB/,
  ],
])('refuses input past the limit on %s', (_, command, make, message) => {
  const folder = scratch();
  const { status, stderr } = spawnSync('prlimit', [`--data=${2 ** 30}`, NODE, BIN, command, make(folder)], {
    env: environment(join(folder, 'home')),
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
