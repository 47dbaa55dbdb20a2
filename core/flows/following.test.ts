import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, vi } from 'vitest';
import { ipPacketsOf, pcap, protocolOf, SCTP, saved } from '../../e2e/support/packets';
import { ROOT } from '../../e2e/support/recordings';
import { scratch } from '../../e2e/support/scratch';
import { followCaptures } from './following';

function packetsOf(name) {
  const bytes = gunzipSync(readFileSync(join(ROOT, 'e2e/user-plane/n3-lossy', `${name}.pcap.gz`)));
  return ipPacketsOf([saved(scratch(), 'packets.pcap', bytes)]).filter(({ bytes: ip }) => ip[0] === 0x45);
}

it.each([
  ['n2.pcap', 'n3.pcap', undefined],
  ['all-01.pcap', 'all-02.pcap', 'all-01.pcap'],
])('reads %s and a later %s only once', (first, second, countedIn) => {
  const n2 = packetsOf('n2-n4').filter((packet) => protocolOf(packet) === SCTP);
  const n3 = packetsOf('n3');
  const delay = n2.at(-1).time + 0.5 - n3[0].time;
  const later = n3.map(({ time, bytes }) => ({ time: time + delay, bytes }));
  const files = [
    { name: first, path: saved(scratch(), first, pcap(n2)) },
    { name: second, path: saved(scratch(), second, pcap(later)) },
  ];
  const newWriter = vi.fn();
  const { flows, read } = followCaptures(files, newWriter);
  expect(flows.traffic.paths.length).toBeGreaterThan(0);
  expect(read.map((each) => each.countedIn)).toEqual([undefined, countedIn]);
  expect(newWriter).toHaveBeenCalledTimes(1);
});
