import { describe, expect, it } from 'vitest';
import { EPOCH, imsi, pfcp } from '../../e2e/support/scenario';
import { ADDRESSES, proceduresIn, Wire } from '../../e2e/support/wire';
import { PFCP } from '../protocols/pfcp/names';

const establish = (wire, who, upf) =>
  wire.pfcp(PFCP.establishmentRequest, { supi: imsi(who), senderSeid: `smf-${who}` }, upf);
const heartbeat = (wire) => wire.pfcp(PFCP.heartbeatRequest);
const failuresIn = (wire) =>
  Array.from(wire.flows().failedCalls.values(), ({ failure, server }) => `${failure} ${server.address}`);
const SILENT = `unanswered ${ADDRESSES.upf}`;

it('takes a request that is sent again for one, which a later answer completes', () => {
  const wire = new Wire();
  const request = establish(wire, 1);
  wire.at(3);
  request.again();
  expect([proceduresIn(wire), failuresIn(wire)]).toEqual([['1 session_establishment unanswered upf'], [SILENT]]);
  request.answer();
  expect([proceduresIn(wire), failuresIn(wire)]).toEqual([['1 session_establishment completed'], []]);
});

it('does not count an answer that comes after the sender has given up', () => {
  const wire = new Wire();
  const request = establish(wire, 1);
  wire.at(11);
  request.answer();
  expect([proceduresIn(wire), failuresIn(wire)]).toEqual([['1 session_establishment unanswered upf'], [SILENT]]);
});

it('keeps the cause of a refusal, and who called whom', () => {
  const wire = new Wire();
  establish(wire, 1).answer({ cause: 64, offendingIe: 57 });
  expect(proceduresIn(wire)).toEqual(['1 session_establishment rejected upf PFCP 64']);
  expect([...wire.flows().failedCalls.values()]).toMatchObject([
    { failure: 'error', caller: 'smf', callee: 'upf', cause: pfcp(64), incidental: false },
  ]);
});

it('takes one missing answer for a lost packet, and two in a row for a silence', () => {
  const wire = new Wire();
  heartbeat(wire).answer();
  establish(wire, 1);
  expect(proceduresIn(wire.until(2))).toEqual(['1 session_establishment open']);
  expect([proceduresIn(wire.until(10)), failuresIn(wire)]).toEqual([['1 session_establishment hidden'], []]);
  const last = heartbeat(wire);
  expect(failuresIn(wire.until(20))).toEqual([SILENT, SILENT]);
  last.answer();
  expect(failuresIn(wire)).toEqual([]);
});

it('sees no silence in a capture that shows no answer at all', () => {
  const wire = new Wire();
  for (const who of [1, 2, 3]) establish(wire, who);
  expect(failuresIn(wire.until(20))).toEqual([]);
});

it('keeps two UPFs apart, as two instances with their own sessions and SEIDs', () => {
  const wire = new Wire();
  establish(wire, 1, '10.0.0.7').answer({ senderSeid: '1', tunnels: [{ address: '10.3.0.7', teid: 1 }] });
  establish(wire, 2, '10.0.0.8').answer({ senderSeid: '1' });
  wire.pfcp(PFCP.modificationRequest, { seid: '1' }, '10.0.0.7').answer({ cause: 65 });
  const { instances, procedures, failedCalls, subscribers } = wire.flows();
  const served = Array.from(procedures.each(), ({ servers }) => instances.serving(servers.parties));
  expect(served).toMatchObject([
    [{ nf: 'upf', addresses: ['10.0.0.7', '10.3.0.7'] }],
    [{ nf: 'upf', addresses: ['10.0.0.8'] }],
  ]);
  expect(subscribers.nameOf(failedCalls.at(0).subscriber)).toBe(imsi(1));
});

it('frees a SEID when its session is deleted', () => {
  const wire = new Wire();
  establish(wire, 1).answer({ senderSeid: '1' });
  wire.at(5).pfcp(PFCP.deletionRequest, { seid: '1' }).answer({ seid: 'smf-1' });
  wire.pfcp(PFCP.deletionRequest, { seid: '1' }).answer({ cause: 65 });
  const { failedCalls, sessions } = wire.flows();
  expect(failedCalls.at(0)).toMatchObject({ subscriber: 0, incidental: true });
  expect(sessions.rows.columns.end[1]).toBeCloseTo(EPOCH + 5, 1);
});

describe('the Recovery Time Stamp', () => {
  const NTP = EPOCH + 2_208_988_800;

  /** A heartbeat every ten seconds, each answered with when the UPF says that it started. */
  function restartsIn(...started) {
    const wire = new Wire();
    for (const [at, stamp] of started.entries()) heartbeat(wire.at(10 * at)).answer({ recovery: NTP + stamp });
    return Array.from(wire.flows().happenings.values(), ({ kind, address, origin }) => [
      kind,
      address,
      Math.round(origin.time - EPOCH),
    ]);
  }

  it('shows a restart when it moves on', () => {
    expect(restartsIn(-900, 8)).toEqual([['restarted', ADDRESSES.upf, 10]]);
    expect(restartsIn(0, 0, 15)).toEqual([['restarted', ADDRESSES.upf, 20]]);
  });

  it('shows none in the time of day, among late copies of it', () => {
    expect(restartsIn(0, 10, 0, 20, 10, 30, 20)).toEqual([]);
  });

  it('shows none when it stands, goes back, or is only the time of day', () => {
    expect([restartsIn(-900, -900), restartsIn(-900, -950), restartsIn(0, 10), restartsIn(0, 10, 20, 30)]).toEqual([
      [],
      [],
      [],
      [],
    ]);
  });
});

it('takes a sequence number that comes round again for a new request', () => {
  const wire = new Wire();
  const request = establish(wire, 1);
  wire.at(60);
  request.again();
  request.answer();
  expect([proceduresIn(wire), failuresIn(wire)]).toEqual([
    ['1 session_establishment hidden', '1 session_establishment completed'],
    [],
  ]);
});

it.each([
  ['has answered', 'host', (request) => request.answer(), []],
  ['owes an answer', 'host', () => {}, ['undelivered']],
  ['has answered, and has closed its port since', 'port', (request) => request.answer(), ['refused']],
])('weighs an ICMP error about a UPF that %s', (_, reason, then, failures) => {
  const wire = new Wire();
  wire.pfcp(PFCP.heartbeatRequest).answer();
  then(wire.at(10).pfcp(PFCP.heartbeatRequest));
  const [client, server] = [ADDRESSES.smf, ADDRESSES.upf].map((address) => ({ address, port: 8805 }));
  const at = wire.at(13).frame();
  wire.listener.connectFailed({ plane: 'n4', client, server, attempt: at, refusal: at, reason });
  expect(Array.from(wire.flows().failedCalls.values(), ({ failure }) => failure)).toEqual(failures);
});

it.each([
  ['its tunnel, for the same address', 1, 7, imsi(1)],
  ['its tunnel, for another address', 1, 8, undefined],
  ['another tunnel', 2, 7, undefined],
])("names an anchor UPF's session after the first UPF's, where it sends into %s", (_, teid, ueAddress, name) => {
  const wire = new Wire();
  const tunnels = [{ address: '10.9.0.7', teid: 1 }];
  wire.pfcp(PFCP.establishmentRequest, { supi: imsi(1), ueAddress: 7, tunnels }, '10.0.0.7').answer();
  const onwardTunnels = [{ address: '10.9.0.7', teid }];
  wire.pfcp(PFCP.establishmentRequest, { ueAddress, onwardTunnels }, '10.0.0.8').answer();
  const { sessions, subscribers } = wire.flows();
  expect(subscribers.nameOf(sessions.rows.columns.alias[2])).toBe(name);
});
