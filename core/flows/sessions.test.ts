import { describe, expect, it } from 'vitest';
import { imsi, range } from '../../e2e/support/scenario';
import { ADDRESSES, nas, proceduresIn, resource, Wire } from '../../e2e/support/wire';
import { MM, SM } from '../protocols/nas/names';
import { NGAP } from '../protocols/ngap/procedures';
import { PFCP } from '../protocols/pfcp/names';
import { Sessions } from './sessions';
import { Subscribers } from './subscribers';

const tunnel = { address: '10.3.0.7', teid: 5 };

function sessionsIn(wire) {
  const { sessions, subscribers } = wire.flows();
  const { alias, end } = sessions.rows.columns;
  return range(1, sessions.rows.size - 1).map((row) => [subscribers.nameOf(alias[row]), end[row] ? 'ended' : 'live']);
}

it.each([
  ['tunnel', { tunnels: [tunnel] }, { tunnel }],
  ['UE address', { ueAddress: 77 }, { address: 77 }],
])('joins N4 to N2 by the %s', (_, onN4, onN2) => {
  const wire = new Wire();
  const ue = wire.ue().registers(1).asksForSession();
  wire.pfcp(PFCP.establishmentRequest).answer(onN4);
  ue.getsSession(1, onN2);
  expect([sessionsIn(wire), proceduresIn(wire).slice(1)]).toEqual([
    [[imsi(1), 'live']],
    ['1 session_establishment completed'],
  ]);
});

it('does not join by an address that was given back', () => {
  const wire = new Wire();
  wire.ue().registers(1).getsSession(1, { address: 77 }).down(SM.releaseCommand, { sessionId: 1 });
  wire.pfcp(PFCP.establishmentRequest).answer({ ueAddress: 77 });
  expect(sessionsIn(wire)).toEqual([
    [imsi(1), 'ended'],
    [undefined, 'live'],
  ]);
});

it('does not join by an address whose release the capture may lack', () => {
  const wire = new Wire();
  wire.ue().registers(1).getsSession(1, { address: 77 });
  wire.at(60).pfcp(PFCP.establishmentRequest).answer({ ueAddress: 77 });
  wire.pfcp(PFCP.establishmentRequest).answer({ ueAddress: 77 });
  expect(sessionsIn(wire).map(([name]) => name)).toEqual([imsi(1), undefined, undefined]);
});

it("ends a session when its id is used again, and all of a subscriber's when it leaves", () => {
  const wire = new Wire();
  const ue = wire.ue().registers(1).getsSession(1).getsSession(15).getsSession(1);
  expect(sessionsIn(wire).map(([, state]) => state)).toEqual(['ended', 'live', 'live']);
  ue.up(MM.deregistrationRequest);
  expect(sessionsIn(wire).map(([, state]) => state)).toEqual(['ended', 'ended', 'ended']);
});

it('knows a phone that comes back from idle by its tunnel, and follows its downlink', () => {
  const wire = new Wire();
  wire.ue().registers(1).getsSession(1, { tunnel }).isReleased();
  const ue = wire
    .ue()
    .begin(MM.serviceRequest)
    .ngap(NGAP.initialContextSetup, 'initiating', { sessions: [resource(1, { tunnel })] });
  for (const teid of [8, 8, 9])
    ue.ngap(NGAP.initialContextSetup, 'successful', {
      sessions: [resource(1, { tunnel: { address: ADDRESSES.gnb, teid } })],
    });
  const { tunnels } = wire.flows().sessions;
  expect([proceduresIn(wire).at(-1), sessionsIn(wire).length]).toEqual(['1 service_request completed', 1]);
  expect([...tunnels.columns.teid.subarray(1, tunnels.size)]).toEqual([5, 8, 9]);
});

it("keeps a session's DNN, slice, address and QoS", () => {
  const wire = new Wire();
  const accept = nas(SM.establishmentAccept, { sessionId: 5, dnn: 'iot', slices: [{ sst: 2 }], address: 77 });
  const sessions = [resource(5, { tunnel, fiveQi: 9, uplinkRate: 1e6, downlinkRate: 2e6 })];
  wire
    .ue()
    .registers(1)
    .ngap(NGAP.sessionSetup, 'initiating', { nas: [accept], sessions });
  const { rows, dnns, slices } = wire.flows().sessions;
  const row = Object.fromEntries(Object.entries(rows.columns).map(([name, values]) => [name, values[1]]));
  expect(row).toMatchObject({ id: 5, dnn: 1, slice: 1, address: 77, fiveQi: 9, uplinkRate: 1e6, downlinkRate: 2e6 });
  expect([dnns.words, slices.words]).toEqual([['iot'], [{ sst: 2 }]]);
});

function book() {
  const subscribers = new Subscribers();
  const sessions = new Sessions(subscribers);
  /** A number stands for an IMSI. */
  const who = (number) => (number ? subscribers.named(imsi(number), 0) : subscribers.unnamed());
  const shows = (plane, number, seen, time = 10) =>
    sessions.establish(plane, who(number), { tunnels: [], ...seen }, time);
  return { sessions, who, shows };
}

describe('a second view of an establishment', () => {
  const [byTunnel, byAddress] = [{ tunnels: [tunnel] }, { address: 77 }];

  it.each([
    ['joins by the id', ['sbi', 1, { id: 1 }], ['n2', 1, { id: 1 }], 1],
    ['not by another id', ['sbi', 1, { id: 1 }], ['n2', 1, { id: 2 }], 2],
    ["not by another subscriber's id", ['sbi', 1, { id: 1 }], ['n2', 2, { id: 1 }], 2],
    ['not by the address, for another subscriber', ['n4', 1, byAddress], ['n2', 2, byAddress], 2],
    ["not by another UPF's TEID", ['n4', 0, byTunnel], ['n2', 1, { tunnels: [{ ...tunnel, address: '10.3.0.8' }] }], 2],
    ['not by another TEID', ['n4', 0, byTunnel], ['n2', 1, { tunnels: [{ ...tunnel, teid: 6 }] }], 2],
    ['not on the same plane', ['n4', 0, byTunnel], ['n4', 0, byTunnel], 2],
    ['joins for as long as an establishment takes', ['n2', 1, byAddress], ['n4', 0, byAddress, 26], 1],
    ['not later', ['n2', 1, byAddress], ['n4', 0, byAddress, 26.1], 2],
    ['joins at any time what N4 has not released', ['n4', 0, byAddress], ['n2', 1, byAddress, 600], 1],
  ])('%s', (_, first, second, session) => {
    const { shows } = book();
    expect([shows(...first), shows(...second)]).toEqual([1, session]);
  });

  it('keeps what only the first showed, and leaves the session live', () => {
    const { sessions, shows } = book();
    shows('sbi', 1, { id: 3, address: 77, ipv6Address: '2001:db8::1', dnn: 'iot', slice: { sst: 2 } });
    shows('n2', 1, { id: 3 }, 11);
    const row = Object.fromEntries(Object.entries(sessions.rows.columns).map(([name, values]) => [name, values[1]]));
    expect(row).toMatchObject({ id: 3, address: 77, ipv6Address: 1, dnn: 1, slice: 1, start: 10, end: 0 });
  });

  it('does not join a session that was only seen to be resumed', () => {
    const { sessions, who, shows } = book();
    expect([sessions.resume(who(1), 1, tunnel, 10), shows('n4', 0, byTunnel)]).toEqual([1, 2]);
  });
});

it.each([
  ['its tunnel, where only N4 showed it', ['n4', 0, { tunnels: [tunnel] }], 1],
  ['its id, where its tunnel is new', ['n2', 1, { id: 1 }], 1],
  ["nothing, where the tunnel was another subscriber's", ['n2', 2, { id: 1, tunnels: [tunnel] }], 2],
])('resumes a session by %s', (_, earlier, session) => {
  const { sessions, who, shows } = book();
  shows(...earlier);
  expect([sessions.resume(who(1), 1, tunnel, 20), sessions.withId(who(1), 1)]).toEqual([session, session]);
  const { session: owner, teid } = sessions.tunnels.columns;
  const last = sessions.tunnels.size - 1;
  expect([owner[last], teid[last]]).toEqual([session, 5]);
});

it('notes a downlink that moves to the same TEID at another gNB, and none for no session', () => {
  const { sessions, shows } = book();
  const session = shows('n2', 1, {});
  sessions.downlink(0, tunnel, 10);
  for (const [at, address] of ['10.0.1.1', '10.0.1.1', '10.0.1.2'].entries())
    sessions.downlink(session, { address, teid: 5 }, 11 + at);
  expect([...sessions.tunnels.columns.time.subarray(1, sessions.tunnels.size)]).toEqual([11, 13]);
});

it('knows an address for a phone only while its session lives, which ends once', () => {
  const { sessions, shows } = book();
  const session = shows('n4', 0, { address: 77 });
  expect(['0.0.0.77', '0.0.0.78', '::77'].map((each) => sessions.hasAddress(each))).toEqual([true, false, false]);
  for (const time of [20, 30]) sessions.end(session, time);
  expect([sessions.hasAddress('0.0.0.77'), sessions.rows.columns.end[session]]).toEqual([false, 20]);
});

it("ends all of a subscriber's sessions, whichever came last, and nobody else's", () => {
  const { sessions, who, shows } = book();
  for (const [number, id] of [
    [1, 9],
    [1, 2],
    [2, 2],
  ])
    shows('n2', number, { id });
  sessions.endAll(who(1), 20);
  expect([...sessions.rows.columns.end.subarray(1, 4)]).toEqual([20, 20, 0]);
});
