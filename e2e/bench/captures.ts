import { execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { capturesIn, hex, pcap } from '../support/packets';
import { recording, SHARED } from '../support/recordings';
import { describeCost, measure, measureTriage, type Row } from './measure';

const FIELDS = [
  'frame.number',
  'ngap.procedureCode',
  'nas_5gs.mm.message_type',
  'nas_5gs.sm.message_type',
  'pfcp.msg_type',
  'http2.headers.path',
  'http2.headers.status',
];
const USER_PACKETS = 1_000_000;

export function scaledLoad(folder: string, times: number): string {
  const path = join(folder, `load-${times}.pcap`);
  if (!existsSync(path))
    execFileSync('python3', [
      join(SHARED, 'tools/scale-capture'),
      recording('load', 'all.pcapng.gz'),
      path,
      `${times}`,
    ]);
  return path;
}

/** GTP-U around 600 bytes of a subscriber's UDP. */
function userPlane(folder: string): string {
  const headers = hex(`4500 0298 0000 0000 4011 0000 0a000001 0a000002  0868 0868 0284 0000  30ff 0274 00000001
    4500 0274 0000 0000 4011 0000 0a2d0002 c0000201  c350 01bb 0260 0000`);
  const packet = { time: 1e9, bytes: Buffer.concat([headers, Buffer.alloc(600, 7)]) };
  const [path, thousand] = [join(folder, 'n3.pcap'), pcap(Array(1000).fill(packet))];
  for (let done = 0; done < USER_PACKETS; done += 1000)
    appendFileSync(path, done === 0 ? thousand : thousand.subarray(24));
  return path;
}

export async function* captures(folder: string): AsyncGenerator<Row> {
  const tenfold = scaledLoad(folder, 10);
  const options = [
    '-d',
    'tcp.port==7777,http2',
    '-o',
    'nas-5gs.null_decipher:TRUE',
    '-T',
    'fields',
    ...FIELDS.flatMap((field) => ['-e', field]),
  ];
  const tshark = await measure(['tshark', '-n', '-r', tenfold, ...options], process.env, false);
  yield ['tshark, seven fields of load × 10', describeCost(tshark)];
  const own = await measureTriage(folder, [tenfold], 'healthy', 5);
  yield ['dispatch triage of the same', describeCost(own)];
  const [faster, smaller] = [tshark.seconds / own.seconds, tshark.megabytes / own.megabytes];
  yield ['  times as fast', faster.toFixed(1), 'at least 10', faster >= 10];
  yield ['  times as small', smaller.toFixed(1), 'at least 3', smaller >= 3];

  const fault = capturesIn(recording('n4_upf_timeout')).map((path, at) => {
    copyFileSync(path, join(folder, `fault-${at}.pcap`));
    return join(folder, `fault-${at}.pcap`);
  });
  const incident = await measureTriage(folder, [tenfold, ...fault], 'incident', 3);
  yield [
    'with a fault among it, and the evidence kept',
    `${describeCost(incident)}, ${(tshark.seconds / incident.seconds).toFixed(1)} times as fast`,
  ];
  const mixed = await measureTriage(folder, [tenfold, userPlane(folder)], 'healthy', 3);
  yield ['with a million GTP-U packets among it', describeCost(mixed)];
  const hundredfold = await measureTriage(folder, [scaledLoad(folder, 100)], 'healthy', 1);
  rmSync(scaledLoad(folder, 100));
  yield [
    'load × 100',
    describeCost(hundredfold),
    'in step, and under 1,000 MB',
    hundredfold.megabytes < 1000 && hundredfold.seconds < own.seconds * 11,
  ];
}
