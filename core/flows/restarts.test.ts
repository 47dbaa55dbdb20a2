import { expect, it } from 'vitest';
import { PFCP } from '../protocols/pfcp/names';
import { Restarts } from './restarts';

const [EPOCH, NTP] = [1_800_000_000, 1_800_000_000 + 2_208_988_800];

/** The files in which a peer is seen to restart, from when each of its stamps is seen, the stamp, and the file. */
function restartsIn(...stamps) {
  const [restarts, peer] = [new Restarts(), { lastHeard: 0, endpoint: { address: '10.0.0.8' } }];
  for (const [sequence, [time, stamp, file]] of stamps.entries())
    restarts.note(peer, { isRequest: false, sequence }, NTP + stamp, { file, frame: 1, time: EPOCH + time });
  return restarts.found().map(({ origin }) => origin.file);
}

it('keeps a restart inside a recording, although the next has yet another stamp', () => {
  expect(restartsIn([0, -900, 'a.pcap'], [10, 8, 'a.pcap'], [50, 49, 'b.pcap'])).toEqual(['a.pcap', 'b.pcap']);
});

it('finds none in a slow time of day, over a rotated set', () => {
  expect(restartsIn([0, -5, 'n4-1.pcap'], [10, 5, 'n4-2.pcap'], [20, 15, 'n4-3.pcap'])).toEqual([]);
});

it.each([
  ['a heartbeat with the time of day', PFCP.heartbeatRequest, 50, ['stamp-runs']],
  ['a new association', PFCP.associationSetupRequest, 50, []],
  ['a heartbeat with an earlier time', PFCP.heartbeatRequest, 40, []],
])('tells a stamp that runs by %s', (_, type, stamp, kinds) => {
  const [restarts, peer] = [new Restarts(), { lastHeard: 0, endpoint: { address: '10.0.0.4' } }];
  const at = (time) => ({ file: 'a.pcap', frame: 1, time: EPOCH + time });
  restarts.note(peer, { isRequest: true, sequence: 1, type: PFCP.associationSetupRequest }, NTP, at(0));
  restarts.note(peer, { isRequest: true, sequence: 2, type }, NTP + stamp, at(50));
  expect(restarts.found().map(({ kind }) => kind)).toEqual(kinds);
});
