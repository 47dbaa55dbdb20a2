import { expect, it } from 'vitest';
import { Instances } from './instances';
import { Peers } from './peers';

/** Each is an address, a port, and the NFs whose services were asked of it. */
function peersServing(...servers) {
  const peers = new Peers();
  for (const [address, port, ...nfs] of servers)
    for (const nf of nfs) peers.at('sbi', { address, port }).served.add(nf);
  peers.settle();
  return peers;
}

const rolesOf = (...servers) =>
  peersServing(...servers)
    .all()
    .map(({ declared }) => declared);

it("takes a server of others' services for an SCP, and one with a callback for its own", () => {
  expect(
    rolesOf(['a', 1, 'udm'], ['b', 1, 'udm', 'nrf'], ['c', 1, 'udm', 'pcf', 'smf'], ['d', 1, 'amf', 'udm']),
  ).toEqual(['udm', 'scp', 'scp', 'amf']);
  expect(rolesOf(['a', 1, 'ausf'], ['b', 1, 'udm', 'pcf', 'smf'])).toEqual(['ausf', undefined]);
});

it('names an address only where one NF is there', () => {
  const peers = peersServing(
    ['10.0.0.1', 1, 'udm'],
    ['10.0.0.2', 1, 'udm'],
    ['10.0.0.2', 2, 'udr'],
    ['127.0.0.1', 1, 'pcf'],
    ['10.0.0.3', 1, 'udm', 'nrf'],
  );
  for (const address of ['10.0.0.3', '10.0.0.4']) peers.claim(address, 'amf');
  const addresses = ['10.0.0.1', '10.0.0.2', '127.0.0.1', '10.0.0.3', '10.0.0.4'];
  expect(addresses.map((address) => peers.roleAt(address))).toEqual(['udm', undefined, undefined, 'scp', 'amf']);
});

it('makes one instance of an NF that listens and calls at one address, alive from its first word to its last', () => {
  const peers = peersServing(['10.0.0.1', 1, 'udm'], ['10.0.0.2', 1, 'udm'], ['10.0.0.3', 1, 'udm', 'nrf']);
  for (const time of [20, 30]) peers.all()[0].heard(time);
  for (const time of [10, 25]) peers.party('10.0.0.1', undefined).heard(time);
  peers.party('10.0.0.3', 'amf');
  expect(new Instances(peers).all).toEqual([
    { nf: 'udm', addresses: ['10.0.0.1'], alive: { start: 10, end: 30 } },
    { nf: 'udm', addresses: ['10.0.0.2'] },
    { nf: 'scp', addresses: ['10.0.0.3'], relays: true },
  ]);
});
