// The captures that are measured. Each is made once in the run's folder.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { hex, pcap } from '../support/packets';
import { recording, SHARED } from '../support/recordings';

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
export function userPlane(folder: string): string {
  const headers = hex(`4500 0298 0000 0000 4011 0000 0a000001 0a000002  0868 0868 0284 0000  30ff 0274 00000001
    4500 0274 0000 0000 4011 0000 0a2d0002 c0000201  c350 01bb 0260 0000`);
  const packet = { time: 1e9, bytes: Buffer.concat([headers, Buffer.alloc(600, 7)]) };
  const [path, thousand] = [join(folder, 'n3.pcap'), pcap(Array(1000).fill(packet))];
  for (let done = 0; done < USER_PACKETS; done += 1000)
    appendFileSync(path, done === 0 ? thousand : thousand.subarray(24));
  return path;
}

function madeN2(folder: string, ...args: readonly (string | number)[]): string {
  const path = join(folder, `n2-${args.join('-')}.pcap`);
  if (!existsSync(path)) execFileSync('python3', [join(SHARED, 'tools/make-n2'), path, ...args.map(String)]);
  return path;
}

/** On 300 gNBs, with a few failures throughout, and an outage of the UPF for the last one in 25. */
export const busyN2 = (folder: string, subscribers: number): string =>
  madeN2(folder, subscribers, 300, 0.005, 'upf', subscribers / 25);

export const rejectedN2 = (folder: string, subscribers: number): string =>
  madeN2(folder, subscribers, 300, 0, 'unknown', subscribers);
