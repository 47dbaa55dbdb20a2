import { expect, it } from 'vitest';
import { imsi, range } from '../../e2e/support/scenario';
import { ADDRESSES, nas, proceduresIn, resource, Wire } from '../../e2e/support/wire';
import { MM, SM } from '../protocols/nas/names';
import { NGAP } from '../protocols/ngap/procedures';
import { PFCP } from '../protocols/pfcp/names';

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
