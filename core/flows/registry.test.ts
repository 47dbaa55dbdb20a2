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

it.each([
  [34, []],
  [36, [`udm ${UDM} heartbeats-stopped`]],
])('gives an instance up after two and a half heartbeats: at %i s', (seconds, happenings) => {
  expect(happeningsAfter((wire) => beats(wire.at(seconds), PCF, 'PCF'))).toEqual(happenings);
});

it('takes no pace from two updates in one second', () => {
  expect(happeningsAfter((wire) => [beats(wire.at(10.5), UDM, 'UDM'), beats(wire.at(20), PCF, 'PCF')])).toEqual([]);
});

it("takes no heartbeat from another NF's look at the profile", () => {
  const looks = (wire) =>
    wire
      .at(39)
      .sbi(PCF, NRF, `GET ${resourceOf('UDM')}`)
      .answer(200);
  expect(happeningsAfter((wire) => [looks(wire), beats(wire.at(40), PCF, 'PCF')])).toEqual([
    `udm ${UDM} heartbeats-stopped`,
  ]);
});

it('takes no heartbeats to another NRF for a sign that its own still gets any', () => {
  const elsewhere = (wire) =>
    wire
      .at(40)
      .sbi(PCF, '10.0.0.99', `PATCH ${resourceOf('PCF')}`)
      .answer(204);
  expect(happeningsAfter(elsewhere)).toEqual([]);
});

const leaves = (wire, id = 'UDM') => wire.sbi(UDM, NRF, `DELETE ${resourceOf(id)}`).answer(204);

it.each([
  ['leaves twice over', (wire) => [leaves(wire), leaves(wire), beats(wire.at(40), PCF, 'PCF')], ['left-nrf']],
  [
    'leaves, comes back and leaves',
    (wire) => [leaves(wire), registers(wire, UDM, 'UDM'), leaves(wire)],
    ['left-nrf', 'left-nrf'],
  ],
  [
    'starts anew twice',
    (wire) => ['second', 'third'].map((id) => registers(wire, UDM, 'UDM', id)),
    ['registered-anew', 'registered-anew'],
  ],
  [
    'starts anew, and registers that again',
    (wire) => [1, 2].map(() => registers(wire, UDM, 'UDM', 'second')),
    ['registered-anew'],
  ],
  [
    'starts anew, and so sends no more under its old id',
    (wire) => [registers(wire, UDM, 'UDM', 'second'), beats(wire.at(40), PCF, 'PCF')],
    ['registered-anew'],
  ],
])('follows an NF that %s', (_, steps, kinds) => {
  expect(happeningsAfter(steps)).toEqual(kinds.map((kind) => `udm ${UDM} ${kind}`));
});

function happeningsIn(steps) {
  const wire = new Wire();
  steps(wire);
  return Array.from(wire.flows().happenings.values(), ({ kind, nf, address }) => `${nf} ${address} ${kind}`);
}
const found = (wire, profile) =>
  wire.sbi(PCF, NRF, 'GET /nnrf-disc/v1/nf-instances').answer(200, { json: { nfInstances: [profile] } });

it.each([
  [
    'its User-Agent',
    (wire) => wire.sbi(UDM, NRF, `DELETE ${resourceOf('1')}`, { userAgent: 'UDM' }),
    [`udm ${UDM} left-nrf`],
  ],
  [
    'its profile, where an SCP speaks for it',
    (wire) => [
      wire.sbi('10.0.0.200', NRF, `PATCH ${resourceOf('1')}`, { userAgent: 'SCP' }),
      found(wire, { nfInstanceId: '1', nfType: 'UDM', ipv4Addresses: [UDM, 7] }),
      wire.sbi('10.0.0.200', NRF, `DELETE ${resourceOf('1')}`, { userAgent: 'SCP' }),
    ],
    [`udm ${UDM} left-nrf`],
  ],
  [
    'nothing, where only an SCP speaks',
    (wire) => wire.sbi(UDM, NRF, `DELETE ${resourceOf('1')}`, { userAgent: 'SCP' }),
    [`undefined ${UDM} left-nrf`],
  ],
  [
    'what registers in its place',
    (wire) => [beats(wire, UDM, '1'), registers(wire, UDM, 'UDM', '2')],
    [`udm ${UDM} registered-anew`],
  ],
])('knows an instance whose registration it missed by %s', (_, steps, happenings) => {
  expect(happeningsIn(steps)).toEqual(happenings);
});

it.each([
  [
    'on the address that all NFs of one host share',
    (wire) => ['1', '2'].map((id) => registers(wire, '127.0.0.1', 'UDM', id)),
  ],
  [
    'where the old one was only in a search result',
    (wire) => [
      found(wire, { nfInstanceId: '1', nfType: 'UDM', ipv4Addresses: [UDM] }),
      registers(wire, UDM, 'UDM', '2'),
    ],
  ],
])('takes a second instance for no restart %s', (_, steps) => expect(happeningsIn(steps)).toEqual([]));

it.each([
  ['has no id', { nfType: 'BSF' }],
  ['has no type', { nfInstanceId: '1' }],
  ['has a type that is no name', { nfInstanceId: '1', nfType: 'B S F' }],
])('learns nothing from a profile that %s', (_, profile) => {
  const wire = new Wire();
  found(wire, { ...profile, ipv4Addresses: ['10.0.0.15'] });
  expect(wire.flows().peers.roleAt('10.0.0.15')).toBe(new Wire().flows().peers.roleAt('10.0.0.15'));
});
