import { expect, it } from 'vitest';
import { Wire } from '../../e2e/support/wire';

const [UDM, PCF, NRF] = ['10.0.0.12', '10.0.0.13', '10.0.0.10'];
const resourceOf = (id) => `/nnrf-nfm/v1/nf-instances/${id}`;
const registers = (wire, from, nfType, id = nfType) =>
  wire.sbi(from, NRF, `PUT ${resourceOf(id)}`, { json: { nfInstanceId: id, nfType } }).answer(201);
const beats = (wire, from, id) => wire.sbi(from, NRF, `PATCH ${resourceOf(id)}`).answer(204);
const notice = (wire) =>
  wire.sbi(NRF, PCF, 'POST /nnrf-nfm/v1/nf-status-notify', {
    json: { event: 'NF_DEREGISTERED', nfInstanceUri: resourceOf('UDM') },
  });

/** Both NFs have sent a heartbeat after ten seconds. */
function happeningsAfter(steps) {
  const wire = new Wire();
  registers(wire, UDM, 'UDM');
  registers(wire, PCF, 'PCF');
  beats(wire.at(10), UDM, 'UDM');
  beats(wire, PCF, 'PCF');
  steps(wire);
  return Array.from(wire.flows().happenings.values(), ({ kind, nf, address }) => `${nf} ${address} ${kind}`);
}

it.each([
  ['heartbeats-stopped', (wire) => beats(wire.at(40), PCF, 'PCF')],
  ['dropped-by-nrf', (wire) => [notice(wire), notice(wire), beats(wire.at(40), PCF, 'PCF')]],
  ['left-nrf', (wire) => [wire.sbi(UDM, NRF, `DELETE ${resourceOf('UDM')}`), notice(wire)]],
  ['registered-anew', (wire) => [registers(wire, UDM, 'UDM', 'another'), notice(wire)]],
])('tells of %s, once', (kind, steps) => {
  expect(happeningsAfter(steps)).toEqual([`udm ${UDM} ${kind}`]);
});

it.each([
  ['one heartbeat is missed', (wire) => beats(wire.at(30), PCF, 'PCF')],
  ['all stop at once', (wire) => wire.until(100)],
  [
    'the capture drops packets',
    (wire) =>
      wire
        .at(40)
        .sbi(PCF, NRF, `PATCH ${resourceOf('PCF')}`)
        .abort('unseen'),
  ],
  ['a second instance registers from elsewhere', (wire) => registers(wire, '10.0.0.14', 'UDM', 'another')],
  ['another NF registers from the same host', (wire) => registers(wire, UDM, 'UDR')],
  ['the same instance registers again', (wire) => registers(wire, UDM, 'UDM')],
])('tells of nothing when %s', (_, steps) => {
  expect(happeningsAfter(steps)).toEqual([]);
});

it('learns from a search result who listens where, before anyone calls there', () => {
  const wire = new Wire();
  const nfServices = [{ ipEndPoints: [{ ipv4Address: UDM, port: 8000 }] }];
  const nfInstances = [
    { nfInstanceId: '1', nfType: 'UDM', nfServices },
    { nfInstanceId: '2', nfType: 'BSF', ipv4Addresses: ['10.0.0.15'] },
  ];
  wire.sbi(PCF, NRF, 'GET /nnrf-disc/v1/nf-instances').answer(200, { json: { nfInstances } });
  const { peers } = wire.flows();
  expect([peers.find('sbi', { address: UDM, port: 8000 }).declared, peers.roleAt('10.0.0.15')]).toEqual(['udm', 'bsf']);
});

it('notes when the NRF last accepted each NF', () => {
  const wire = new Wire();
  registers(wire, UDM, 'UDM');
  beats(wire.at(10), UDM, 'UDM');
  wire
    .at(20)
    .sbi(PCF, NRF, `GET ${resourceOf('UDM')}`)
    .answer(200);
  expect(Array.from(wire.flows().registered, ([name, { frame }]) => [name, frame])).toEqual([
    ['udm', 4],
    [`udm ${UDM}`, 4],
  ]);
});
